"""Spans of releases in a stored file, such as `2.6.5-2.9.3 2.12.1`, which run along its sheets."""

from collections.abc import Sequence

from tfrepro import versions
from tfrepro.errors import InputError


def read_spans(text: str, columns: Sequence[str]) -> list[str]:
    """List the releases of a row's key."""
    try:
        ends = [[columns.index(end) for end in span.split("-")] for span in text.split()]
    except ValueError:
        problem = f"a survey has a row for {text}, and no sheet for it"
        raise InputError(problem, "restore it from version control") from None
    return [tf for span in ends for tf in columns[span[0] : span[-1] + 1]]


def write_spans(chosen: versions.ReleaseSet, columns: Sequence[str]) -> str:
    """Write the key of a row that holds for some releases."""
    runs = chosen.runs(among=columns)
    return " ".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
