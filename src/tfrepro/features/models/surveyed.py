"""Which part of the models survey a question is about."""

from tfrepro import versions
from tfrepro.errors import InputError
from tfrepro.project.matrix.selection import expand
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.models.crossings import ModelRecord


def surveyed(suite: Suite, record: ModelRecord, spec: str | None) -> list[str]:
    """List the surveyed releases of the minors that `spec` names, or all. Raises `InputError`."""
    by_minor = {versions.minor(tf): tf for tf in record.releases}
    wanted = expand(suite.matrix, spec) if spec else record.releases
    for tf in wanted:
        if versions.minor(tf) not in by_minor:
            raise InputError(
                f"the survey has no models of {tf}", "name a model of your own to try it there"
            )
    return list(dict.fromkeys(by_minor[versions.minor(tf)] for tf in wanted))
