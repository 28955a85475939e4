"""From what a worker observed to a verdict. Pure: the same observation always gets the same one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts import breakage, evidence, setup
from tfrepro.verdicts.problems import ProblemCode, SetUpProblem, advice_for
from tfrepro.worker.protocol import Ending, Observation, Raised


class Verdict(str, Enum):
    """The result of running a script.

    `fail` is the known failure, and `flaky` is that failure in only some trials. `other` is a
    different failure, `skip` was not run, and `error` is a fault in tfrepro or the machine.
    """

    PASS = "pass"
    FAIL = "fail"
    FLAKY = "flaky"
    OTHER = "other"
    SKIP = "skip"
    ERROR = "error"

    def __str__(self) -> str:
        return self.value

    @property
    def shows_bug(self) -> bool:
        """Whether the known failure occurred in at least one trial."""
        return self in (Verdict.FAIL, Verdict.FLAKY)

    @property
    def is_conclusive(self) -> bool:
        """Whether this says that the bug is present or that it is absent."""
        return self.shows_bug or self is Verdict.PASS

    def differs_from(self, other: "Verdict") -> bool:
        """Say whether two verdicts disagree. `fail` and `flaky` differ only by chance, so agree."""
        return self is not other and not (self.shows_bug and other.shows_bug)


@dataclass(frozen=True)
class Judgement:
    """A verdict with its evidence, and how many of the trials failed."""

    verdict: Verdict
    # What happened, in one line and without advice.
    symptom: str = ""
    excerpt: str = ""
    failed: int = 0
    trials: int = 0
    notices: tuple[str, ...] = ()
    log: str | None = None
    # Set if the script's set-up, and not the release, is the cause.
    problem: SetUpProblem | None = None

    @property
    def detail(self) -> str:
        """The symptom and any advice, as `run` shows and stores them."""
        return self.describe(can_run_in_place=True)

    def describe(self, *, can_run_in_place: bool) -> str:
        """Write the symptom, and then advice that suits the command which shows it."""
        if self.problem is None:
            return self.symptom
        return f"{self.symptom}; {advice_for(self.problem, can_run_in_place=can_run_in_place)}"


def judge(
    seen: Observation,
    signatures: Sequence[Signature],
    *,
    plain: bool,
    clues: Sequence[str] = (),
    under_pytest: bool = False,
    idle: str | None = None,
    incomplete: Sequence[str] = (),
    find_own: setup.FindOwn = lambda _: None,
) -> Judgement:
    """Judge one trial.

    With signatures, only a match is `fail`, and any other error is `other`. Without signatures, any
    error is `fail` unless it is a set-up problem.

    `idle` and `incomplete` come from the `Repro`. They say why reaching the end of the script would
    prove nothing: it calls nothing, or a part of it could not be run.
    """

    def judged(
        verdict: Verdict, shown: tuple[str, str] = ("", ""), problem: SetUpProblem | None = None
    ) -> Judgement:
        failed = 1 if verdict is Verdict.FAIL else 0
        notices = tuple(breakage.notices(seen))
        return Judgement(verdict, *shown, failed, 1, notices, seen.log, problem)

    if seen.slow_pattern:
        slow = f"the pattern {seen.slow_pattern!r} was still searching when the time was up"
        return judged(Verdict.OTHER, (f"{slow}; simplify it", ""))
    if not _never_started(seen, plain):
        for signature in signatures:
            if occurrence := _occurrence(signature, seen, clues):
                return judged(Verdict.FAIL, occurrence)
    if folder := seen.listed_incomplete_folder:
        symptom = f"it lists the folder '{folder}', which is too large to be copied"
        return judged(Verdict.OTHER, (symptom, ""), SetUpProblem(ProblemCode.FOLDER_NOT_COPIED))
    if broke := breakage.find(seen, under_pytest, find_own):
        verdict = Verdict.FAIL if broke.is_failure and not signatures else Verdict.OTHER
        return judged(verdict, broke.evidence, broke.problem)
    if idle and not seen.tests:
        return judged(Verdict.OTHER, (f"no check ran: {idle}", ""))
    if incomplete:
        return judged(Verdict.OTHER, (f"it ended well, but {incomplete[0]}", ""))
    if seen.in_threads:
        detail, excerpt = evidence.of_exception(seen.in_threads[0])
        # Python still exits with 0. But the thread may have died before it reached the code that
        # shows a signature's failure, so with signatures this is not a pass.
        verdict = Verdict.OTHER if signatures else Verdict.PASS
        return judged(verdict, (f"a thread died of {detail}", excerpt))
    return judged(Verdict.PASS)


def combine(trials: Sequence[Judgement]) -> Judgement:
    """Make one verdict of several trials, or of several earlier combinations of trials."""
    verdicts = {trial.verdict for trial in trials}
    failed, total = sum(t.failed for t in trials), sum(t.trials for t in trials)
    if failed:
        verdict = Verdict.FLAKY if verdicts & {Verdict.PASS, Verdict.FLAKY} else Verdict.FAIL
        example = next(trial for trial in trials if trial.failed)
    else:
        verdict = Verdict.OTHER if Verdict.OTHER in verdicts else Verdict.PASS
        example = next(trial for trial in trials if trial.verdict is verdict)
    return replace(example, verdict=verdict, failed=failed, trials=total)


def _occurrence(
    signature: Signature, seen: Observation, clues: Sequence[str]
) -> evidence.Evidence | None:
    """Return the evidence that the signature occurred, or None if it did not."""
    if signature.kind == "exception":
        for raised in seen.all_raised:
            if _is_match(signature, raised):
                return evidence.of_exception(raised, signature.match, clues)
        return None
    line = seen.matches.get(signature.pattern) if signature.pattern else ""
    if line is None:
        return None
    if signature.output:
        return evidence.of_line(line)
    if signature.signal:
        return evidence.of_ending(seen, line) if seen.signal == signature.signal else None
    return evidence.of_ending(seen, line) if seen.ending is Ending.TIMED_OUT else None


def _is_match(signature: Signature, raised: Raised) -> bool:
    if signature.raises:
        # Compare without the module: TensorFlow defines its errors in one module and exports them
        # from another.
        wanted = signature.raises.rpartition(".")[2]
        if not any(name.rpartition(".")[2] == wanted for name in raised.types):
            return False
    return not signature.match or bool(re.search(signature.match, raised.message, re.MULTILINE))


def _never_started(seen: Observation, plain: bool) -> bool:
    """Say whether a syntax error or a missing module stopped the script before its work began.

    The traceback then quotes the script's source, which a signature could match by accident.
    """
    if not seen.exceptions:
        return False
    lacks_a_module = seen.exceptions[0].in_script and setup.missing_module(seen.exceptions)
    return setup.is_syntax_error(seen.exceptions[0]) or bool(plain and lacks_a_module)
