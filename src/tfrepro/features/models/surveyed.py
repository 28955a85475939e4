"""Answering from the models survey, when the user names no model."""

from collections.abc import Iterator

from tfrepro import versions
from tfrepro.errors import Exit, InputError
from tfrepro.features.models.result import ModelsResult, SurveyedLoad, SurveyPart
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.models.crossings import ModelRecord


def look_up(suite: Suite, saved_in: str | None, loaded_in: str | None) -> ModelsResult:
    """Give the survey's loads between some releases, by default all. Raises `InputError`."""
    survey = Record(suite).models
    saved = _surveyed_releases(suite, survey, saved_in)
    loaded = _surveyed_releases(suite, survey, loaded_in)
    results = [load for tf in loaded for load in _loads(survey, saved, tf)]
    routes = [route for old in saved for new in loaded for route in survey.between(old, new)]
    return ModelsResult(
        results=tuple(results),
        survey=SurveyPart(tuple(saved), tuple(loaded), tuple(routes)),
        exit_status=Exit.OK,
    )


def _loads(survey: ModelRecord, saved: list[str], tf: str) -> Iterator[SurveyedLoad]:
    for sheet in survey.sheets(tf).values():
        for entry in sheet.loads:
            for old in entry.saved.split():
                if old in saved:
                    yield SurveyedLoad(
                        model=sheet.probe,
                        format=entry.format,
                        saved=old,
                        tf=tf,
                        loader=entry.loader,
                        verdict=entry.verdict,
                        problem=entry.problem,
                        detail=entry.detail,
                        file=entry.file,
                    )


def _surveyed_releases(suite: Suite, survey: ModelRecord, spec: str | None) -> list[str]:
    """List the surveyed releases of the minors that `spec` names, or all. Raises `InputError`."""
    by_minor = {versions.minor(tf): tf for tf in survey.releases}
    wanted = expand(suite.matrix, spec) if spec else survey.releases
    for tf in wanted:
        if versions.minor(tf) not in by_minor:
            raise InputError(
                f"the survey has no models of {tf}", "name a model of your own to try it there"
            )
    # A suite may have surveyed another patch than the bundled one.
    found = [tf if tf in survey.releases else by_minor[versions.minor(tf)] for tf in wanted]
    return list(dict.fromkeys(found))
