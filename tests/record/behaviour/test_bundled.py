"""The bundled cases, and what is recorded of them."""

import ast

import pytest
from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from tfrepro import versions
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.surveys.behaviour import indexed, upgrades
from tfrepro.record.surveys.behaviour.measuring import SweepMeasurer
from tfrepro.record.surveys.behaviour.survey import BehaviourSurvey

SUITE = Suite(bundled_root())
pytestmark = pytest.mark.not_quick


@pytest.fixture(scope="module")
def probes():
    return SweepMeasurer().probes(SUITE)


@pytest.fixture(scope="module")
def overview():
    return indexed.overview(Record(SUITE))


def test_every_script_stands_alone(probes):
    for probe in probes:
        for case in probe.cases[:: 1 if probe.cases[0].is_scenario else 20]:
            messages = Checker(ast.parse(case.script)).messages
            assert not [each for each in messages if isinstance(each, UndefinedName)], case.id
            assert "from showing" not in case.script


def test_every_probe_is_recorded_as_it_is_now_on_every_set_up(probes):
    sheets = BehaviourSurvey().files(SUITE.results).everything()
    recorded = {(sheet.tf, sheet.probe): sheet.script for sheet in sheets}
    digests = {probe.family: probe.digest for probe in probes}
    for release in SUITE.matrix.releases:
        for probe in SweepMeasurer().probes_on(probes, release, SUITE):
            assert recorded.get((release.tf, probe.name)) == digests[probe.family], probe.name


def test_no_minor_of_keras_3_is_left_out(overview):
    minors = {versions.minor(setup.keras) for setup in overview.setups if setup.keras >= "3"}
    assert minors == {f"3.{number}" for number in range(len(minors))}
    assert len(minors) >= 17


@pytest.mark.parametrize(
    ("old", "new", "case"),
    [
        ("2.15", "2.19", "subclassing: dropout_without_training_argument"),
        ("2.15", "2.19", "subclassing: normalization_without_training_argument"),
        ("2.15", "2.16", "sequences: repeated_ids_with_adam"),
        ("2.15", "2.16", "several_inputs: order_of_results_for_two_outputs"),
        ("2.15", "2.16", "several_inputs: dict_for_list_of_inputs"),
        ("2.19", "2.22", "sequences: pooling_after_bidirectional"),
        ("2.15", "2.16", "weighting: class_weight_from_json"),
        ("2.19", "2.22", "weighting: class_weight_from_json"),
        ("2.15", "2.19", "evaluate: penalty_of_frozen_layer"),
        ("2.15", "2.19", "export: serving_output_names"),
    ],
)
def test_changes_that_were_first_found_by_other_means_are_found(overview, old, new, case):
    old, new = (next(tf for tf in SUITE.matrix.columns if tf.startswith(m)) for m in (old, new))
    record, found = Record(SUITE), []
    for change in upgrades.between(overview, old, new):
        if change.kind != "error":
            found += [each.id for each in indexed.details(record, change.id).cases]
    assert case in found
