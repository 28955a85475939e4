"""`stack` and `compare`, on the bundled survey."""

import pytest
from packaging.requirements import Requirement

import tfrepro as api
from tests.features.results import printed_from_json
from tfrepro.features.stack import text
from tfrepro.features.stack.choosing import assemble
from tfrepro.features.stack.function import stack
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.surveys.packages.pairs import PackageRecord


def versions_of(result):
    return {package["package"]: package["version"] for package in result.json["packages"]}


def test_a_set_is_a_requirements_file_with_the_measured_ranges(real):
    real.env["PIP_INDEX_URL"] = "http://127.0.0.1:9/nothing-listens"
    arguments = ("stack", "2.15", "--with", "Tensorflow_Probability", "--python", "3.11")
    shown, result = real(*arguments).stdout, real(*arguments, "--json")
    lines = [line.partition("#")[0].strip() for line in shown.splitlines()]
    assert list(filter(None, lines)) == result.json["requirements"]
    assert (result.json["tf"], result.json["python"]) == ("2.15.1", "3.11")
    assert result.json["requirements"][:2] == [
        "tensorflow==2.15.1",
        "tensorflow-probability==0.23.0",
    ]
    assert {package["verdict"] for package in result.json["packages"]} == {"pass"}
    assert "to 0.23.0; fails:" in shown
    assert "measured on Python 3.9" in shown


def test_where_there_is_no_set_it_names_the_nearest_release_that_has_one(real):
    result = real("stack", "2.16", "--with", "tensorflow-addons")
    assert (result.status, result.stdout) == (1, "")
    assert "The nearest older TensorFlow that meets these requirements is 2.15." in result.stderr
    found = real("stack", "2.16", "--with", "tensorflow-addons", "--json").json
    assert (found["requirements"], found["packages"][0]["verdict"]) == ([], "fail")
    assert (
        "newer TensorFlow that meets these requirements is 2.16"
        in real("stack", "2.15", "--python", "3.12").stderr
    )


def test_the_function_prints_nothing_and_its_json_has_all_that_the_text_says(real, capsys):
    result = stack("2.15", with_packages=["pandas"])
    assert capsys.readouterr().out == ""
    shown = printed_from_json(result, lambda out, read: text.show(out, out, read))
    printed = real("stack", "2.15", "--with", "pandas")
    assert shown.split() == (printed.stdout + printed.stderr).split()


def test_bounds_choose_among_what_was_seen_to_work(real):
    assert versions_of(real("stack", "2.19", "--with", "numpy<2", "--json"))["numpy"] == "1.26.4"
    assert real("stack", "2.15", "--with", "numpy>=2").status == 1
    # It runs, against TensorFlow's own requirement, so pip would refuse the set.
    assert real("stack", "2.15", "--with", "protobuf>=5").status == 1


def test_what_was_not_measured_is_marked_as_such(real):
    found = real("stack", "2.15.0", "--with", "xarray", "--json").json
    assert found["packages"][-1] == {
        "package": "xarray",
        "version": None,
        "verdict": "skip",
        "detail": "not surveyed",
    }
    assert "2.15.0 was not surveyed; this is for 2.15.1" in found["notices"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("1.14", "tfrepro survey packages --tf 1.14.0"),
        ("2.15 --with tensorflow-probabilty", "did you mean 'tensorflow-probability'"),
        ("2.15 --with tfp", "did you mean 'tensorflow-probability'"),
        ("2.15 --with numpy=1", "not a requirement"),
        ("2.15 --with tensorflow-cpu", "as the first argument"),
        ("2.15 --python three", "like 3.11"),
        ("2.12-2.15", "name one"),
    ],
)
def test_bad_input_gets_one_line(real, arguments, complaint):
    result = real("stack", *arguments.split())
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert complaint in result.stderr


def test_every_set_names_each_package_once_at_a_version_that_passed():
    record = PackageRecord(Suite(bundled_root()))
    for tf in record.releases:
        for name, measured in record.packages(tf).items():
            wanted = [] if name == "tensorflow" else [Requirement(name)]
            found = assemble(record.packages(tf), wanted)
            assert found.exists == bool(measured.usable)
            names = [Requirement(line).name for line in found.requirements]
            assert len(names) == len(set(names))
            assert all(m.pairing.is_usable for m in found.members if m.package == name)


def test_compare_leads_with_the_packages_that_an_upgrade_costs():
    moves = api.compare("2.15", "2.16").packages
    effects = {move.package: move.effect for move in moves}
    assert moves[0].effect == effects["tensorflow-addons"] == "lost"
    assert (effects["tensorflow-probability"], effects["tensorflow-text"]) == ("keras-2", "moves")
    assert effects["h5py"] == "keeps"


def test_a_version_that_was_not_run_gets_a_list_of_those_that_were(real):
    result = real("stack", "2.15", "--with", "numpy==1.24.3")
    assert result.status == 1
    assert "(works: 1.23.5, 1.24.4, 1.25.2, 1.26.4; fails: " in result.stderr
