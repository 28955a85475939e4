"""The report of `tfrepro reduce`, as text and for `--json`."""

from collections.abc import Iterator
from os.path import relpath

from tfrepro.console import Terminal, count
from tfrepro.features.reduce.confirming import Confirmation
from tfrepro.features.reduce.edits.redacting import REDACTED
from tfrepro.features.reduce.job import Reduced
from tfrepro.project.catalogue.repro import id_of

_STOPS = {
    "budget": "The budget ran out; the same command with a larger one carries on from here.",
    "interrupted": "Interrupted; the same command carries on from here.",
    "unsteady": "Smaller scripts did not hold in fresh processes, so this is the last that did.",
    "broken": (
        "No cut could be tried: even with nothing cut, the script behaves differently once"
        " tfrepro has rewritten it. Please report this as a fault of tfrepro."
    ),
}
_NEEDS = {
    "files": "the files beside the original",
    "arguments": "its arguments",
    "variables": "its environment variables",
    "secrets": f"the original's passwords or tokens in the place of {REDACTED}",
}


def show(out: Terminal, result: Reduced) -> None:
    """Print the script, and then what is known of it."""
    out.say(result.source)
    for sentence in _sentences(result):
        out.say(sentence)


def as_object(result: Reduced) -> dict[str, object]:
    """Describe the result."""
    found = result.confirmation
    return {
        "out": str(result.out.absolute()),
        "lines_before": result.lines_before,
        "lines_after": result.lines_after,
        "trials": result.trials,
        "reused": result.reused,
        "seconds": result.seconds,
        "bad": result.bad,
        "good": result.good,
        "also_failing": list(result.also_failing),
        "unusable": list(result.unusable),
        "detail": result.detail,
        "stop": result.stop,
        "confirmed": bool(found and found.ever_holds),
        "fresh": found,
        "draft": result.draft and str(result.draft.absolute()),
        "summary": "\n".join(_sentences(result)),
    }


def _sentences(result: Reduced) -> Iterator[str]:
    reused = f" and {result.reused} from the cache" if result.reused else ""
    left = count(result.lines_after, "line")
    effort = f"{result.seconds:.0f} s, with {count(result.trials, 'trial')}{reused}"
    if result.lines_after < result.lines_before:
        yield f"Cut from {result.lines_before} to {left} in {effort}: {result.out}"
    else:
        yield f"Still {left} after {effort}: {result.out}"
    yield from _confirmed(result, result.confirmation)
    if not result.good:
        yield from _without_a_good_release(result)
    if result.kept_computation:
        yield (
            "The script finds the failure itself, so all that its check may depend on is kept;"
            " with --good, that is cut too."
        )
    if result.stop in _STOPS:
        yield _STOPS[result.stop]
    if result.draft:
        command = f"tfrepro run {id_of(result.draft)} --tf {result.bad}"
        yield f"Wrote {relpath(result.draft)}. Fill in its TODOs, then try `{command}`."


def _without_a_good_release(result: Reduced) -> Iterator[str]:
    if result.also_failing:
        tried = ", ".join(result.also_failing)
        yield f"No good release was found: the original does not pass on {tried} either."
    if result.unusable:
        yield f"It could not be tried on {', '.join(result.unusable)}."
    yield (
        "Without a good release, the result may show a mistake of the script and no bug of"
        f" {result.bad}. If you know a release on which the original passes, name it with --good."
    )


def _confirmed(result: Reduced, found: Confirmation | None) -> Iterator[str]:
    if found is None:
        yield "It has not been confirmed in a fresh process."
        return
    failed = f"failed {found.failed} of {found.runs} times on {result.bad}"
    if found.passed is None:
        yield f"In fresh processes it {failed}."
    else:
        passed = f"passed {found.passed} of {found.runs} on {result.good}"
        yield f"In fresh processes it {failed}, and {passed}."
    if not found.ever_holds:
        yield "So it is not confirmed; if it fails only sometimes, give --trials."
    elif found.needs:
        yield f"It still needs {' and '.join(_NEEDS[need] for need in found.needs)}."
