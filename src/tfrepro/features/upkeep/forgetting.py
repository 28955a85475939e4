"""Removing the results of a release that the matrix no longer lists."""

from tfrepro.errors import InputError
from tfrepro.project.matrix.model import EXACT_RELEASE
from tfrepro.project.suite import Suite
from tfrepro.record.store import Store
from tfrepro.record.surveys.registry import SURVEYS
from tfrepro.record.tables import table_platform


def forget_release(suite: Suite, tf: str) -> None:
    """Remove a release's verdicts and its surveys' sheets. Raises `InputError`.

    Edges stay, because they name exact releases whether or not the matrix has them.
    """
    if not EXACT_RELEASE.fullmatch(tf):
        raise InputError(f"--forget: '{tf}' is not an exact release", "write it like 2.22.0")
    if tf in suite.matrix.columns:
        raise InputError(f"--forget: {tf} is in matrix.yaml", "remove or replace its entry first")
    platform = table_platform(suite)
    removed = [Store(suite, platform, "cpu").forget(tf), Store(suite, platform, "gpu").forget(tf)]
    for survey in SURVEYS:
        removed.append(survey.files(suite.results, platform).forget(tf))
    if not any(removed):
        raise InputError(f"--forget: results/ holds nothing of {tf}")
