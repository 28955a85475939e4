"""`tfrepro.compare`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from tfrepro import versions
from tfrepro.command_line import options
from tfrepro.command_line.declaring import Flag, Positional, public
from tfrepro.features.compare import effects, indexed, ranking, story, usage
from tfrepro.features.compare.result import CompareResult
from tfrepro.formats import Device
from tfrepro.project.matrix.selection import only_one
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.risks import UpgradeRisk, worst_first
from tfrepro.record.surveys.behaviour import indexed as behaviour
from tfrepro.record.surveys.behaviour.upgrades import with_later_keras
from tfrepro.record.surveys.registry import SURVEYS
from tfrepro.record.surveys.rewrites import fixes


@public
def compare(
    old: Annotated[str, Positional("The release you have, such as 2.12.", "OLD")],
    new: Annotated[str, Positional("The release you want.", "NEW")],
    *,
    device: options.Device = "cpu",
    variants: Annotated[bool, Flag("List variants' rows too.")] = False,
) -> CompareResult:
    """Show what an upgrade breaks and heals, with what hurts the most projects first."""
    record = Record(Suite.find())
    old = versions.column(only_one(record.matrix, old))
    new = versions.column(only_one(record.matrix, new))
    return compare_in(record, old, new, device=device, variants=variants)


def compare_in(
    record: Record, old: str, new: str, *, device: Device = "cpu", variants: bool = False
) -> CompareResult:
    """Compare two exact releases in a record that is already open."""
    sides = {tf: indexed.rows_on(record, tf, device) for tf in (old, new)}
    failures, repro_risks = effects.compare_rows(
        sides[old].rows, sides[new].rows, variants=variants
    )
    surveyed = {}
    survey_risks: list[UpgradeRisk] = []
    unrecorded = [tf for tf, side in sides.items() if not side.is_recorded]
    notes = list(_notes(record, list(sides), unrecorded, device))
    for survey in SURVEYS:
        changes = survey.changes(record, old, new)
        surveyed[survey.name] = changes.details
        survey_risks += changes.risks
        # No changes must not be taken for good news if the survey had nothing to compare.
        if not changes.details and not unrecorded:
            missing = [tf for tf in sides if tf not in survey.releases(record)]
            if missing:
                lacking = " or ".join(missing)
                notes.append(f"the {survey.name} survey is left out: it was not run on {lacking}")

    counted = usage.load()
    about = {
        "old": old,
        "new": new,
        "old_label": versions.label(old, record.matrix.columns),
        "new_label": versions.label(new, record.matrix.columns),
        "is_recorded": not unrecorded,
        "notes": notes,
        "hurts": worst_first([*survey_risks, *repro_risks]),
        "story": story.between(old, new),
        "sample": len(counted.projects),
    }
    result = CompareResult.model_validate(about | failures | surveyed | _keras(record, old, new))
    if not result.is_recorded:
        return result
    common = ranking.most_hurt_first(result, fixes.all_fixes(record), counted)
    return result.model_copy(update={"common": tuple(common)})


def _keras(record: Record, old: str, new: str) -> dict[str, object]:
    """Say which Keras the comparison is for, and what a later Keras adds to it."""
    overview = behaviour.overview(record)
    before, after = overview.setup(old), overview.setup(new)
    later = with_later_keras(overview, partial(behaviour.details, record), old, new)
    return {
        "old_keras": before.keras if before else None,
        "new_keras": after.keras if after else None,
        "later_keras_behaviour": later,
    }


def _notes(
    record: Record, releases: list[str], unrecorded: list[str], device: Device
) -> Iterator[str]:
    """Say what the comparison leaves out, or differs in besides TensorFlow."""
    suite, matrix = record.suite, record.matrix
    # A clone of tfrepro has the bundled repros too, so nothing is missing there.
    if not suite.is_bundled and set(record.repro_ids).isdisjoint(record.layers[0].repro_ids):
        yield f"the failures are those of {suite.root}; outside it, you get the bundled ones"
    for tf in unrecorded:
        device_flag = " --device gpu" if device == "gpu" else ""
        note = f"{tf} has no results; measure it with `tfrepro run --tf {tf}{device_flag}`"
        if not suite.writable:
            note += " in a clone"
        same_minor = [each for each in matrix.columns if versions.minor(each) == versions.minor(tf)]
        if same_minor and tf not in same_minor:
            note += f", or compare {same_minor[0]}"
        yield note
    if device == "gpu":
        yield "packages, names, models, behaviour, speed and rewrites were measured on a CPU"
    pythons = {tf: matrix.release(tf).python for tf in releases if tf in matrix.columns}
    if len(set(pythons.values())) > 1:
        both = " and ".join(f"{tf} on Python {python}" for tf, python in pythons.items())
        yield f"this compares {both}, so a change may be Python's"
