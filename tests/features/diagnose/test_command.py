import json

import pytest

from tests.features.diagnose.cases import LOGS, UNTRACKED, read
from tests.support.records import DAY, add_recorded, record
from tests.support.secrets import SECRET_FORMS
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.suite import Suite
from tfrepro.record.format import Cause, Edge, RowEdges
from tfrepro.record.store import Store


@pytest.fixture
def tfrepro(cold):
    return cold


def ids(result):
    return [match["repro"] for match in result.json["matches"]]


def test_a_private_suite_knows_its_own_failures_and_the_bundled_ones(tfrepro):
    add_recorded(tfrepro.root, "boom", "pffp")
    result = tfrepro("diagnose", "--json", stdin=f"ValueError: boom\n{read('untracked-2.6')}")
    assert ids(result) == ["boom", *UNTRACKED]
    own, bundled, *_ = result.json["matches"]
    assert own["range"] == ["fails on 2.9–2.10; fixed in 2.11"]
    assert own["workarounds"][0]["works_on"] == "2.9–2.10 with Python 3.9"
    assert bundled["range"][0].startswith("fails on 2.6")
    assert bundled["shares_with"] == list(UNTRACKED)[1:]


def test_an_edited_repro_is_not_said_never_to_have_failed(tfrepro):
    path = add_recorded(tfrepro.root, "boom", "pffp")
    path.write_text(path.read_text().replace("def reproduce", "EDITED = 1\ndef reproduce"))
    (match,) = tfrepro("diagnose", "--json", stdin="ValueError: boom").json["matches"]
    assert match["range"] == ["unknown: the script or its lock has changed since it was recorded"]


def test_causes_that_share_a_message_are_all_shown_with_how_to_tell_them_apart(tfrepro, tmp_path):
    shown = tfrepro("diagnose", LOGS / "untracked-2.8.txt", cwd=tmp_path).stdout
    assert "4 known causes share this message" in shown
    for label in ("(likely)", "Tell by:", "Cause:"):
        assert shown.count(label) == 4
    assert "Range: fails on" in shown
    assert "Workaround:" in shown
    assert "bisect" not in shown


def test_no_match_suggests_bisect(tfrepro):
    result = tfrepro("diagnose", "-", stdin=read("unrelated-matmul-2.13"))
    assert result.status == 0
    assert "No known failure matches" in result.stdout
    assert "tfrepro bisect" in result.stdout


def test_a_notebook_is_searched_in_its_outputs_and_not_in_its_source(tfrepro):
    cell = {
        "cell_type": "code",
        "source": [read("untracked-2.6")],
        "outputs": [{"traceback": read("notebook-2.13").split("\n")}, {"text": None}],
    }
    path = tfrepro.write("a.ipynb", json.dumps({"cells": [cell]}))
    assert ids(tfrepro("diagnose", path, "--json")) == ["optimizer-partial-shape"]


@pytest.mark.parametrize("name", ["absent.log", "repros", "broken.ipynb"])
def test_a_file_that_cannot_be_read_gets_one_line(tfrepro, name):
    tfrepro.write("broken.ipynb", "[1]")
    result = tfrepro("diagnose", name)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert name in result.stderr


def test_a_pattern_that_a_browser_cannot_run_works_here_and_is_named_by_site(tfrepro):
    tfrepro.add("odd", "pass", "title = 't'\nraises = 'E'\nmatch = '(a)?boom\\1'")
    tfrepro.add("plain", "pass")
    result = tfrepro("diagnose", "--json", stdin="aboomaa")
    assert (ids(result), result.stderr) == (["odd", "plain"], "")
    built = tfrepro("site", tfrepro.root / "out")
    assert built.status == 0
    assert "odd.py: the site leaves out" in built.stderr


def test_a_variant_that_a_package_cures_names_that_release(tfrepro):
    variants = "".join(f"[[tool.tfrepro.variants]]\nname = '{name}'\n" for name in ("old", "odd"))
    path = add_recorded(tfrepro.root, "boom", "pppp", variants)
    record(tfrepro.root, path, "ffff", variant="old")
    record(tfrepro.root, path, "..ff", variant="odd")
    cause = Cause(package="keras-tuner", before="1.0.4", after="1.1.0")
    edge = Edge(kind="fixed", before="2.8.1", after="2.8.1", against_default=True, cause=cause)
    edges = RowEdges(variant="old", script=read_script(path).digest, date=DAY, edges=(edge,))
    Store(Suite(tfrepro.root, writable=True)).write_edges("boom", edges)
    assert tfrepro("diagnose", "--json", stdin="boom").json["matches"][0]["range"] == [
        "fails on 2.8–2.11 with old; fixed in keras-tuner 1.1.0",
        "fails on 2.10–2.11 with odd; not fixed as of 2.11",
    ]


PASSWORD, TOKEN = "Zq8madeup77", "ghp_" + "a1" * 18
ADDRESS = f"https://bob:{PASSWORD}@127.0.0.1/simple"
KNOWN = next(line for line in read("untracked-2.6").splitlines() if "Tried to export" in line)


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize(
    "log",
    [
        f"ConnectionError: could not reach {ADDRESS} with {TOKEN}",
        f"ConnectionError: {'x' * 260} {ADDRESS}",
        f"ModuleNotFoundError: No module named 'tensorflow.contrib' ({ADDRESS}, {TOKEN})",
        f"{ADDRESS} {'x ' * 43}{KNOWN}",
    ],
    ids=["unexplained", "at the end of the quote", "a fact", "at the start of the quote"],
)
def test_a_password_in_the_log_is_not_repeated(tfrepro, log, flags):
    shown = tfrepro("diagnose", *flags, stdin=log).stdout
    assert "rror: " in shown
    for secret in (PASSWORD[:5], PASSWORD[-5:], TOKEN):
        assert secret not in shown


@pytest.mark.parametrize("form", SECRET_FORMS)
@pytest.mark.parametrize(
    "place", ["ConnectionError: failed with {}", f"{KNOWN} {{}}", f"{{}} {KNOWN}"], ids=range(3)
)
def test_no_form_of_secret_is_repeated(diagnose, place, form):
    shown = diagnose(place.replace("{}", form)).model_dump_json()
    assert "rror: " in shown
    assert PASSWORD[:5] not in shown and PASSWORD[-5:] not in shown
