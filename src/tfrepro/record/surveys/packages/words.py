"""The package survey's measurements in words."""

from collections.abc import Iterable, Sequence

from tfrepro import versions
from tfrepro.record.surveys.packages.pairs import Measured, Span, State
from tfrepro.record.surveys.packages.sheet import Attempt

STATES: dict[State, str] = {
    "works": "works",
    "keras-2": "works with TF_USE_LEGACY_KERAS=1",
    "undeclared": "runs, but pip refuses it",
    "fails": "fails",
    "conflict": "cannot be installed",
    "other": "no verdict",
}
USABLE: tuple[State, ...] = ("works", "keras-2")


def span(found: Span) -> str:
    """Write a run of versions by its ends, saying so if some between them were not run."""
    first, last = found.pairings[0].version, found.pairings[-1].version
    sampled = f" ({found.gaps} of the minor versions in between not tested)" if found.gaps else ""
    return first if first == last else f"{first} to {last}{sampled}"


def ranges(measured: Measured, states: Iterable[State] = STATES) -> str:
    """Write what came of a package's versions, as in `works: 1.23.5 to 1.26.4; fails: 2.0.2`."""
    spans = measured.spans
    found = ((state, ", ".join(span(s) for s in spans if s.state == state)) for state in states)
    return "; ".join(f"{STATES[state]}: {text}" for state, text in found if text)


def working(measured: Measured) -> str:
    """Write the versions that can be used, or that none was seen to work."""
    if not measured.pairings:
        return f"no version has a wheel for Python {measured.sheet.python}"
    return (
        ranges(measured, USABLE) or ranges(measured, ["undeclared"]) or "none that was tried works"
    )


def releases(chosen: Iterable[str], known: Sequence[str]) -> str:
    """Write some of the known releases by their minors, as in `2.8, 2.16 to 2.19`."""
    runs = (versions.ReleaseSet(chosen) & set(known)).runs(among=known)
    return ", ".join(between(versions.minor(run[0]), versions.minor(run[-1])) for run in runs)


def pythons(listed: Sequence[str]) -> str:
    """Write Python versions as a range, or as a list if there is a hole in it."""
    minors = [int(python.split(".")[1]) for python in listed]
    is_whole = bool(listed) and minors[-1] - minors[0] == len(minors) - 1
    return between(listed[0], listed[-1]) if is_whole else ", ".join(listed) or "none"


def between(first: str, last: str) -> str:
    """Write a range by its ends."""
    return first if first == last else f"{first} to {last}"


def error_of(attempt: Attempt) -> str:
    """Give an attempt's first error on one line."""
    return attempt.errors[0].partition("\n")[0] if attempt.errors else ""


def about_tensorflow(measured: Measured) -> dict[str, str]:
    """Describe a release from its own sheet: each heading, with its text."""
    sheet, cuda = measured.sheet, measured.sheet.cuda
    found = {"Python": pythons(sheet.attempts[0].pythons)}
    if cuda:
        facts = []
        if cuda.cuda:
            facts.append(f"built for CUDA {cuda.cuda} and cuDNN {cuda.cudnn}")
        if cuda.declared:
            facts.append(f"its and-cuda extra asks for {' and '.join(cuda.declared)}")
        found["GPU"] = "; ".join(facts) or "the wheel names no CUDA version"
    for plain in (attempt for attempt in sheet.attempts if attempt.unpinned):
        outcome = "worked" if plain.verdict == "pass" else "did not work"
        cause = f": {error_of(plain)}" if plain.verdict != "pass" else ""
        found["Plain install"] = f"tensorflow=={sheet.tf} alone {outcome} on {sheet.date}{cause}"
    return found
