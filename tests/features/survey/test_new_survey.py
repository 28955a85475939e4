"""A new survey is one module and one entry in the list."""

import shutil
import sys

import pytest

from tests.features.survey.toy_survey import ToySurvey
from tests.support.sandbox import CHECKOUT
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record

# The command with the toy in its list. It also says which files it replaces.
WITH_THE_TOY = f"""\
import sys
sys.path.insert(0, {str(CHECKOUT)!r})
from tests.features.survey.toy_survey import ToySurvey
from tfrepro.cli import main
from tfrepro.record.surveys.registry import SURVEYS

def note_replacing(event, arguments):
    if event == "os.rename":
        print("replaced", arguments[1], file=sys.stderr)

SURVEYS.append(ToySurvey())
sys.addaudithook(note_replacing)
main()
"""


@pytest.fixture
def project(tfrepro):
    tfrepro.command = [sys.executable, "-c", WITH_THE_TOY]
    return tfrepro


def test_it_is_measured_stored_merged_compared_diagnosed_and_on_the_site(project, tmp_path):
    job = shutil.copytree(project.root, tmp_path / "job")
    measured = project("survey", "toy", "--tf", "2.8,2.9", cwd=job)
    assert measured.stdout == "6 of 6 probes ran. Verdicts of their checks: 4 pass, 2 fail.\n"

    assert project("merge", job / "results").status == 0
    assert (project.root / "results/schema/toy.schema.json").exists()

    compared = project("compare", "2.8", "2.9", "--json").json["toy"]
    assert [(each["summary"], each["before"], each["after"]) for each in compared] == [
        ("by-2 goes from pass to fail", "pass", "fail"),
        ("by-3 goes from fail to pass", "fail", "pass"),
    ]
    assert "by-2 goes from pass to fail" in project("compare", "2.8", "2.9", "--all").stdout

    errors = ToySurvey().known_errors(Record(Suite(project.root)))
    assert {(each.probe, each.message, *each.releases) for each in errors} == {
        ("by-3", "the toy does not fit this release", "2.8.1"),
        ("by-2", "the toy does not fit this release", "2.9.4"),
    }

    diagnosed = project("diagnose", "ValueError: the toy does not fit this release", "--json").json
    assert {(fact["kind"], fact["subject"], fact["headline"]) for fact in diagnosed["facts"]} == {
        ("toy", "by-3", "This error was seen on TensorFlow 2.8."),
        ("toy", "by-2", "This error was seen on TensorFlow 2.9."),
    }

    assert "surveys=packages api behaviour speed rewrites toy\n" in project("ci", "plan").stdout
    assert project("site", "out").status == 0
    assert '<a href="toy.html">Toys</a>' in (project.root / "out/index.html").read_text()
    assert "by-2: dividing" in (project.root / "out/toy.html").read_text()


def test_the_file_of_a_release_is_written_once_for_all_of_its_probes(project):
    result = project("survey", "toy", "--tf", "2.8")
    assert result.stdout.startswith("3 of 3 probes ran")
    assert result.stderr.count("toy/2.8.1.json") == 1
