"""Running one check so that its failure does not stop the others."""

from collections.abc import Callable, Iterable, Iterator

from tfrepro.errors import HarnessError, Unavailable, explain
from tfrepro.features.doctor.result import Finding


def attempt(
    topic: str, check: Callable[[], Iterable[Finding]], *, needed: bool = True
) -> Iterator[Finding]:
    """Yield a check's findings. An error becomes one more: a problem if `needed`, else a note."""
    try:
        yield from check()
    except (HarnessError, OSError) as error:
        text = error.reason if isinstance(error, Unavailable) else explain(error)
        yield Finding(topic, "problem" if needed else "note", text)
