"""Which known failures the errors of a search are, so that nobody reports one again."""

from tfrepro.features.bisect.result import BisectResult, KnownFailure


def known_failures(result: BisectResult) -> tuple[KnownFailure, ...]:
    """Ask `diagnose` about the error on the failing side of each change."""
    from tfrepro.features.diagnose.function import diagnose  # Slow to import.

    found = {}
    for change in result.changes:
        if change.step or change.diff:
            continue
        diagnosis = diagnose(change.excerpt)
        for match in diagnosis.matches:
            # A message that a plain mistake gives too is no explanation.
            if match.confidence == "likely" and match.title != result.title:
                summary = f"{match.title}. Its status: {match.status_text}."
                found[match.repro] = KnownFailure(
                    kind="repro", subject=match.repro, summary=summary
                )
        for fact in diagnosis.facts:
            if fact.kind == "api":
                found[fact.subject] = KnownFailure(
                    kind="api", subject=fact.subject, summary=fact.cause
                )
    return tuple(found.values())
