"""A user's data replaces the bundled item of the same name, and hides nothing else."""

import datetime

from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.sheet import ApiSheet
from tfrepro.record.surveys.api.survey import ApiSurvey
from tfrepro.record.surveys.packages.wheels import WheelsRecord, write_wheels

DAY = datetime.date(2026, 3, 1)


def test_one_api_sheet_replaces_its_own_release_and_hides_no_other(suite):
    sheet = ApiSheet(
        probe="names",
        tf="2.15.1",
        python="3.11",
        script="a",
        lock="b",
        backend="local",
        date=DAY,
        tables={"imports": {"tensorflow": ("tf",)}, "members": {"tf": (".", "ours=:")}},
    )
    ApiSurvey().files(suite.results).write(sheet.tf, [sheet])

    names, bundled = Record(suite).names, Record(Suite(bundled_root())).names

    def having(survey, name):
        return survey.release_set(survey.lookup(name).present)

    assert names.releases == bundled.releases
    assert having(names, "tensorflow.ours") == {"2.15.1"}
    assert having(names, "tensorflow.estimator") == (
        having(bundled, "tensorflow.estimator") - {"2.15.1"}
    )


def test_a_list_of_wheels_replaces_only_its_own_packages(suite):
    ours = {"tensorflow-cpu": {"9.0.0": {"linux-x86_64": "3.11"}}}
    write_wheels(suite.results, WheelsRecord(format=1, date=DAY, packages=ours))
    bundled = Record(Suite(bundled_root())).wheels.packages
    assert Record(suite).wheels.packages == bundled | ours


def test_a_repro_replaces_only_the_bundled_repro_of_its_id(tfrepro, suite):
    tfrepro.add("untracked_slots", "pass")
    record = Record(suite)
    assert record.holding("untracked-slots").suite == suite
    assert record.holding("predict-list-refused").suite.is_bundled
