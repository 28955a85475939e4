"""What went wrong in a trial where no signature occurred, and whether the release is to blame."""

import re
from collections import Counter
from dataclasses import dataclass

from tfrepro.verdicts import evidence, setup
from tfrepro.verdicts.evidence import Evidence
from tfrepro.worker.protocol import Ending, FailedCommand, Observation, Raised, Tested

# These only look around or tidy up, and often fail in a notebook that works.
_HARMLESS = re.compile(
    r"\s*(nvidia-smi|nvcc|ls|cat|head|which|rm|mkdir|free|df|lscpu|(\S*python\S* -m )?pip\S*)\s"
)
_RUNS_PYTHON = re.compile(r"\b(python[\d.]*|pytest)\s|\.py\b")
_PYTEST_FAILED = 1


@dataclass(frozen=True)
class Breakage:
    """Why a trial is no pass. `is_failure` is off where the check did not get to run."""

    evidence: Evidence
    is_failure: bool = False


def find(seen: Observation, under_pytest: bool, find_own: setup.FindOwn) -> Breakage | None:
    """Find the first thing that went wrong, if any did."""
    for command in seen.failed_commands:
        if not _is_harmless(command):
            return _of_command(command, seen, find_own)
    tests = _results(seen)
    if seen.ending in (Ending.FINISHED, Ending.EXITED) and (failed := _failed(tests)):
        return _of_tests(failed, len(tests), seen, find_own)
    if seen.ending is not Ending.FINISHED:
        return of_ending(seen, under_pytest, find_own)
    if tests and all(test.outcome == "skip" for test in tests):
        reason = evidence.of_line(tests[0].reason.removeprefix("Skipped: ")).detail
        return _because(f"no check ran: nothing was called, as every test was skipped ({reason})")
    if usage := re.search(r"^usage: .*(\.py|python).*", seen.output[-8000:], re.I | re.M):
        return _advising(evidence.of_line(usage[0]), setup.NEEDS_ARGUMENTS)
    return None


def of_ending(seen: Observation, under_pytest: bool, find_own: setup.FindOwn) -> Breakage:
    """Explain an exception, an exit, a crash or a stop."""
    if seen.ending is Ending.RAISED:
        return _of_raised(seen.exceptions, seen, find_own)
    ending = evidence.of_ending(seen)
    if seen.ending is not Ending.EXITED or not seen.status:
        return Breakage(ending, seen.ending is Ending.SIGNALLED)
    if printed := setup.raised_in(seen.output):
        return _advising(ending, setup.advice_for(printed, seen.created, find_own))
    if under_pytest and seen.status != _PYTEST_FAILED:
        said = re.findall(r"^.*\berror: .*", seen.output, re.IGNORECASE | re.MULTILINE)
        advice = "check pytest's arguments, and add the plugins that they need with --with"
        return _advising(evidence.of_ending(seen, said[-1] if said else ""), advice)
    return _advising(ending, setup.advice_for_exit(seen.output))


def notices(seen: Observation) -> list[str]:
    """List what a reader should know of a trial, whatever its verdict."""
    found = [
        f"`{evidence.of_line(command.line).detail}` failed with status {command.status}"
        for command in seen.failed_commands
        if _is_harmless(command)
    ]
    found += [f"a thread died of {evidence.of_exception(r).detail}" for r in seen.in_threads[:1]]
    counts = Counter(test.outcome for test in _results(seen))
    if 0 < counts["skip"] < counts.total():
        found.append(f"{counts['skip']} of {counts.total()} tests skipped")
    return found


def _is_harmless(command: FailedCommand) -> bool:
    return bool(_HARMLESS.match(f"{command.line} "))


def _results(seen: Observation) -> list[Tested]:
    """One result for each test: of its several reports, the one that says most."""
    by_name: dict[str, Tested] = {}
    for test in seen.tests:
        known = by_name.setdefault(test.name, test)
        if test.outcome == "fail" and not known.exceptions:
            by_name[test.name] = test
    # TensorFlow's `TestCase` has a helper of this name.
    return [
        t for t in by_name.values() if t.outcome == "fail" or not t.name.endswith("test_session")
    ]


def _failed(tests: list[Tested]) -> list[Tested]:
    return [test for test in tests if test.outcome == "fail"]


def _of_tests(
    failed: list[Tested], total: int, seen: Observation, find_own: setup.FindOwn
) -> Breakage:
    def explain(test: Tested) -> Breakage:
        if chain := test.exceptions or setup.raised_in(test.reason):
            return _of_raised(chain, seen, find_own)
        return Breakage(evidence.of_line(test.reason or "it was expected to fail"), True)

    explained = [(test, explain(test)) for test in failed]
    real = [pair for pair in explained if pair[1].is_failure]
    test, first = (real or explained)[0]
    # A file that cannot be imported has no tests to count.
    if not test.name:
        return first
    counts = {"failed": len(real), "could not run": len(explained) - len(real)}
    summary = " and ".join(f"{n} of {total} tests {how}" for how, n in counts.items() if n)
    names = "".join(f"\n{each.name}" for each, _ in explained[:20])
    detail, excerpt = first.evidence
    shown = Evidence(f"{summary}; {test.name}: {detail}", f"{excerpt}\n\n{summary}:{names}")
    return Breakage(shown, first.is_failure)


def _of_command(command: FailedCommand, seen: Observation, find_own: setup.FindOwn) -> Breakage:
    if printed := setup.raised_in(command.output):
        inner = _of_raised(printed, seen, find_own)
    else:
        ending = Observation(Ending.EXITED, command.status, output=command.output)
        inner = of_ending(ending, False, find_own)
        has_run = command.status not in (126, 127) and "can't open file" not in command.output
        if not (has_run and _RUNS_PYTHON.search(command.line)):
            inner = Breakage(inner.evidence)
    line = evidence.of_line(command.line[:100]).detail
    detail, excerpt = inner.evidence
    return Breakage(Evidence(f"`{line}` failed: {detail}", excerpt), inner.is_failure)


def _of_raised(chain: list[Raised], seen: Observation, find_own: setup.FindOwn) -> Breakage:
    advice = setup.advice_for(chain, seen.created, find_own)
    return _advising(evidence.of_exception(chain[0]), advice)


def _advising(shown: Evidence, advice: str | None) -> Breakage:
    """With advice, it is trouble with the set-up; without, a failure."""
    if advice is None:
        return Breakage(shown, is_failure=True)
    return Breakage(Evidence(f"{shown.detail}; {advice}", shown.excerpt))


def _because(reason: str) -> Breakage:
    return Breakage(Evidence(reason, ""))
