"""Statuses and headlines."""

import re

import pytest

from tests.support.records import KERAS_2, VARIANT, add_recorded, entry_of, record, record_with
from tfrepro.features.compare.function import compare
from tfrepro.project.suite import Suite
from tfrepro.record.advice import advice_for
from tfrepro.record.format import EnvironmentRecord, WorkaroundRecord
from tfrepro.record.status import status_of
from tfrepro.record.tables import recorded_table
from tfrepro.record.text import generated, markdown
from tfrepro.record.text.ranges import appeared, fixed, status

GPU = "[[tool.tfrepro.only]]\ndevice = 'gpu'\nreason = 'It needs one'"
ADDRESS = "https://example.org/notes#keras"
STATED = f"upstream-statement = '{ADDRESS}'\n"


@pytest.mark.parametrize(
    ("default", "variant", "settings", "expected"),
    [
        ("ppff", None, "", ("open", "2.10", "not fixed as of 2.11")),
        ("pfpp", None, "", ("fixed", "2.9", "2.10")),
        ("ffoo", None, "", ("open", "≤ 2.8", "not fixed: another error after 2.9")),
        ("fppo", None, "", ("open", "≤ 2.8", "2.9; another error after 2.10")),
        ("ppff", None, "upstream = 'intended'", ("intended", "2.10", "still so on 2.11")),
        ("ffff", None, "upstream = 'usage'", ("usage", "≤ 2.8", "still so on 2.11")),
        ("ppff", None, "upstream = 'unknown'", ("changed", "2.10", "still so on 2.11")),
        ("pffp", None, "upstream = 'unknown'", ("fixed", "2.9", "2.11")),
        ("ffpp", None, "upstream = 'intended'", ("fixed", "≤ 2.8", "2.10")),
        ("ffpp", None, "kind = 'conflict'", ("conflict", "≤ 2.8", "gone in 2.10")),
        ("ffpp", None, "refusal = 'No.'", ("fixed", "≤ 2.8", "refused clearly in 2.10")),
        ("....", None, "", ("unmeasured", "–", "–")),
        ("****", None, "", ("unmeasured", "–", "–")),
        ("ffpp", "ffff", KERAS_2, ("open", "≤ 2.8", "2.10; not fixed as of 2.11 with v")),
        ("ffoo", "ffff", VARIANT, ("open", "≤ 2.8", "not fixed as of 2.11 with v")),
        ("fppp", "ffss", VARIANT + "tf = '<2.10'", ("fixed", "≤ 2.8", "2.9")),
        ("pppp", "pffp", VARIANT, ("fixed", "2.9 with v", "2.11 with v")),
    ],
)
def test_status_and_headline(made_up, default, variant, settings, expected):
    entry = entry_of(made_up, default, variant, settings)
    row = entry.rows[0]
    assert (status_of(entry), appeared(entry, row), fixed(entry, row)) == expected


@pytest.mark.parametrize(
    ("default", "variant", "settings", "expected"),
    [
        ("ppff", None, "upstream = 'bug'", "still fails"),
        ("ppff", None, "upstream = 'usage'", "still fails"),
        ("ppff", None, "upstream = 'intended'", "changed"),
        ("ppff", None, STATED + "upstream = 'bug'", f"acknowledged bug ({ADDRESS})"),
        ("ppff", None, STATED + "upstream = 'usage'", f"unsupported use ({ADDRESS})"),
        ("ppff", None, STATED + "upstream = 'intended'", f"changed on purpose ({ADDRESS})"),
        ("ppff", None, STATED + "upstream = 'unknown'", "changed, no report found"),
        ("ppff", None, STATED, "still fails"),
        ("ffpp", None, STATED + "upstream = 'bug'", "fixed"),
        ("ffpp", "ffff", KERAS_2, "still fails, only with tf-keras"),
        ("ffoo", "ffff", KERAS_2, "still fails"),
        ("ffpp", "ffff", VARIANT, "still fails"),
    ],
)
def test_a_status_speaks_for_upstream_only_with_its_statement(
    made_up, default, variant, settings, expected
):
    assert status(entry_of(made_up, default, variant, settings)) == expected


def test_a_variant_that_gets_past_another_error_is_not_blamed(made_up):
    entry = entry_of(made_up, "ffoo", "ffff", VARIANT + "with = ['setuptools==80.9.0']")
    expected = "not fixed as of 2.11; after 2.9 another error comes first, which v avoids"
    assert fixed(entry, entry.rows[0]) == expected


def test_upstreams_words_come_with_their_link_everywhere(cold):
    add_recorded(cold.root, "it", "ppff", STATED + "upstream = 'intended'")
    assert cold("list", "--json").json["repros"][0]["upstream_statement"] == ADDRESS
    (cold.root / "log.txt").write_text("ValueError: boom")
    for command in (["show", "it"], ["diagnose", "log.txt"]):
        assert f"changed on purpose ({ADDRESS})" in " ".join(cold(*command).stdout.split())
    cold("table")
    table = (cold.root / "results" / "README.md").read_text()
    assert f"[changed on purpose]({ADDRESS})" in table
    cold("site", "site")
    page = (cold.root / "site" / "failures" / "it.html").read_text()
    assert re.search(f'<a [^>]*href="{ADDRESS}"[^>]*>changed on purpose</a>', page)
    index = (cold.root / "site" / "index.html").read_text()
    assert "changed on purpose" not in index
    # The labels of a user's own suite are the user's.
    assert "model-labelled" not in table + page + index


def test_the_status_is_in_list_and_show(cold):
    add_recorded(cold.root, "it", "ppff", "upstream = 'intended'")
    assert cold("list", "--json").json["repros"][0]["status"] == "intended"
    assert re.search("Status: +changed\n", cold("show", "it").stdout)


def test_a_change_with_no_report_is_credited_to_the_survey_and_not_called_a_bug(cold):
    add_recorded(cold.root, "it", "ppff", "behaviour = 'fit: a_case'\nupstream = 'unknown'")
    (listed,) = cold("list", "--json").json["repros"]
    assert listed["behaviour"] == "fit: a_case"
    assert (listed["status"], listed["source"]) == ("changed", None)
    (cold.root / "log.txt").write_text("ValueError: boom")
    for command in (["show", "it"], ["diagnose", "log.txt"]):
        text = " ".join(cold(*command).stdout.split())
        assert "Status: changed, no report found" in text
        assert 'Found by: the behaviour survey, in "fit: a_case"' in text
        assert "not fixed" not in text
    cold("table")
    table = (cold.root / "results" / "README.md").read_text()
    assert "no report found; the behaviour survey found it" in table
    cold("site", "site")
    page = (cold.root / "site" / "failures" / "it.html").read_text()
    assert "<code>fit: a_case</code>" in page and "<dd>no report found</dd>" in page


def marks(made_up):
    table = recorded_table(Suite(made_up))
    lines = markdown.verdict_grid(table, table.entries, made_up).split("\n")[2:]
    return [[mark.strip() for mark in line.split("|")[-5:-1]] for line in lines]


def test_only_what_cannot_exist_reads_as_not_applying(made_up):
    entry_of(made_up, "sfff", "sfss", VARIANT + "tf = '<2.10'")
    assert marks(made_up) == [["–", "❌", "❌", "❌"], ["–", "❌", "", ""]]


def test_what_waits_for_a_gpu_reads_as_not_run(made_up):
    record(made_up, add_recorded(made_up, "it", "....", GPU), "ssss")
    (entry,) = recorded_table(Suite(made_up)).entries
    assert marks(made_up) == [[""] * 4]
    assert appeared(entry, entry.rows[0]) == "not run: it needs a GPU"
    assert status_of(entry) == "unmeasured"


def test_a_refusal_does_not_heal(made_up, monkeypatch):
    add_recorded(made_up, "it", "ffpp", "refusal = 'It says no.'")
    monkeypatch.chdir(made_up)
    result = compare("2.8", "2.11")
    assert (len(result.heals), len(result.differs)) == (0, 1)


def test_what_heals_names_the_variant_that_still_fails(cold):
    record(cold.root, add_recorded(cold.root, "it", "ffpp", KERAS_2), "ffff", variant="v")
    assert "It still fails with v." in cold("compare", "2.8", "2.11", "--all").stdout


def test_advice_says_on_which_python_it_was_seen_to_work(made_up):
    path = add_recorded(made_up, "it", "ffpp", VARIANT)
    newer = EnvironmentRecord(python="3.12.1", packages={})
    broke = {"workaround": WorkaroundRecord(verdict="other")}
    record_with(made_up, path, "f", 1, newer, variant="v", workarounds=broke)
    (advice,) = advice_for(*recorded_table(Suite(made_up)).entries)
    assert advice.status == "works on 2.8–2.9 with Python 3.9; not on 2.9 with Python 3.12"


def test_a_table_in_an_earlier_layout_is_out_of_date_and_is_written_again(made_up):
    add_recorded(made_up, "it", "ffpp")
    generated.refresh(Suite(made_up, writable=True))
    page = made_up / "results" / "README.md"
    page.write_text(page.read_text().replace("| Status |", "|").replace("| fixed |", "|"))
    assert generated.outdated(Suite(made_up)) == [page]
    generated.refresh(Suite(made_up, writable=True))
    assert generated.outdated(Suite(made_up)) == []
