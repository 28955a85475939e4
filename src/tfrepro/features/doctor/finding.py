"""What one check found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tfrepro.errors import HarnessError, Unavailable, explain

# A `note` is for something absent that nothing asked for needs.
Status = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Finding:
    """One line of `tfrepro doctor`: what was checked, whether it is in order, and the details."""

    topic: str
    status: Status
    text: str


def attempt(
    topic: str, check: Callable[[], Iterable[Finding]], *, needed: bool = True
) -> Iterator[Finding]:
    """The check's findings, and its failure as one more, so that the other checks still run."""
    try:
        yield from check()
    except (HarnessError, OSError) as error:
        text = error.reason if isinstance(error, Unavailable) else explain(error)
        yield Finding(topic, "problem" if needed else "note", text)
