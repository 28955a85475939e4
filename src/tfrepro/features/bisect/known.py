"""Which known failures the errors of a search are, so that nobody reports one again."""

from tfrepro.features.bisect.result import BisectResult, KnownFailure


def known_failures(result: BisectResult) -> tuple[KnownFailure, ...]:
    """Ask `diagnose` about the error on the failing side of each change."""
    from tfrepro.features.diagnose.function import diagnose  # Slow to import.

    found = {}
    for change in result.changes:
        if change.step or change.diff:
            continue
        for match in diagnose(change.excerpt).matches:
            # A message that a plain mistake gives too is no explanation.
            if match.confidence == "likely" and match.title != result.title:
                found[match.repro] = KnownFailure(
                    repro=match.repro, title=match.title, status_text=match.status_text
                )
    return tuple(found.values())
