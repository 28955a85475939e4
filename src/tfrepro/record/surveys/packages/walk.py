"""Which versions of a package to try with a release."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

FAILURES_IN_A_ROW = 2


def walk(versions: Sequence[str], start: str, every: int, works: Callable[[str], bool]) -> None:
    """Call `works` once for each version worth trying, going outward from `start`.

    Each direction ends after two failures in a row, and the newest is always tried. While
    versions work, only one in `every` is tried, but the first to fail is found exactly.
    If none works, it starts again from the last version of the major before.
    """
    results: dict[int, bool] = {}

    def passes(index: int) -> bool:
        if index not in results:
            results[index] = works(versions[index])
        return results[index]

    first = versions.index(start)
    _walk_from(first, len(versions), every, passes)
    majors = [version.partition(".")[0] for version in versions]
    before = majors.index(majors[first]) - 1
    passes(len(versions) - 1)
    if before >= 0 and not any(results.values()) and passes(before):
        _walk_from(before, len(versions), every, passes)


def _walk_from(first: int, count: int, every: int, passes: Callable[[int], bool]) -> None:
    passes(first)
    for ahead in (range(first + 1, count), range(first - 1, -1, -1)):
        here, failures = first, 0
        while ahead and failures < FAILURES_IN_A_ROW:
            step = _next_step(ahead, every, passes) if passes(here) else 0
            here, ahead = ahead[step], ahead[step + 1 :]
            failures = 0 if passes(here) else failures + 1


def _next_step(ahead: range, every: int, passes: Callable[[int], bool]) -> int:
    """Find the next sample's place in `ahead`, or if that fails, the first failure's before it."""
    # Samples are counted from the oldest version, so that releases share them.
    sample = next((i for i, index in enumerate(ahead) if index % every == 0), len(ahead) - 1)
    if passes(ahead[sample]):
        return sample
    return bisect_left(ahead, True, hi=sample, key=lambda index: not passes(index))
