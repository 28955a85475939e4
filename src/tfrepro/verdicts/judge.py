"""From what a worker observed to a verdict. Pure: the same observation always gets the same one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts import breakage, evidence, setup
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
    detail: str = ""
    excerpt: str = ""
    failed: int = 0
    trials: int = 0
    notices: tuple[str, ...] = ()
    log: str | None = None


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
    """Judge one trial. With no signatures, whatever breaks after a sound set-up is the failure.

    `idle` and `incomplete` are a `Repro`'s reasons why reaching the end would prove nothing.
    """

    def judged(verdict: Verdict, shown: tuple[str, str] = ("", "")) -> Judgement:
        failed, notices = int(verdict is Verdict.FAIL), tuple(breakage.notices(seen))
        return Judgement(verdict, *shown, failed, 1, notices, seen.log)

    if seen.slow_pattern:
        slow = f"the pattern {seen.slow_pattern!r} was still searching when the time was up"
        return judged(Verdict.OTHER, (f"{slow}; simplify it", ""))
    for signature in () if _never_started(seen, plain) else signatures:
        if occurrence := _occurrence(signature, seen, clues):
            return judged(Verdict.FAIL, occurrence)
    if seen.listed_hollow:
        problem = f"it lists the folder '{seen.listed_hollow}', which is too full to copy unasked"
        return judged(Verdict.OTHER, (f"{problem}; run it with --in-place", ""))
    if broke := breakage.find(seen, under_pytest, find_own):
        is_the_failure = broke.is_failure and not signatures
        return judged(Verdict.FAIL if is_the_failure else Verdict.OTHER, broke.evidence)
    if idle and not seen.tests:
        return judged(Verdict.OTHER, (f"no check ran: {idle}", ""))
    if incomplete:
        return judged(Verdict.OTHER, (f"it ended well, but {incomplete[0]}", ""))
    if seen.in_threads:
        detail, excerpt = evidence.of_exception(seen.in_threads[0])
        # Python exits with 0 all the same, but the work that a signature waits for was cut short.
        verdict = Verdict.OTHER if signatures else Verdict.PASS
        return judged(verdict, (f"a thread died of {detail}", excerpt))
    return judged(Verdict.PASS)


def combine(trials: Sequence[Judgement]) -> Judgement:
    """One verdict for several trials, or for several earlier combinations of them."""
    verdicts = {trial.verdict for trial in trials}
    failed, total = sum(t.failed for t in trials), sum(t.trials for t in trials)
    if failed:
        verdict = Verdict.FLAKY if verdicts & {Verdict.PASS, Verdict.FLAKY} else Verdict.FAIL
        witness = next(trial for trial in trials if trial.failed)
    else:
        verdict = Verdict.OTHER if Verdict.OTHER in verdicts else Verdict.PASS
        witness = next(trial for trial in trials if trial.verdict is verdict)
    return replace(witness, verdict=verdict, failed=failed, trials=total)


def _occurrence(
    signature: Signature, seen: Observation, clues: Sequence[str]
) -> evidence.Evidence | None:
    """The detail and the excerpt, if the signature occurred."""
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
    if signature.signal == seen.signal if signature.signal else seen.ending is Ending.TIMED_OUT:
        return evidence.of_ending(seen, line)
    return None


def _is_match(signature: Signature, raised: Raised) -> bool:
    if signature.raises:
        # By the class's own name, since TensorFlow's are defined far from where they are exported.
        wanted = signature.raises.rpartition(".")[2]
        if not any(name.rpartition(".")[2] == wanted for name in raised.types):
            return False
    return not signature.match or bool(re.search(signature.match, raised.message, re.MULTILINE))


def _never_started(seen: Observation, plain: bool) -> bool:
    """Then the output holds the script's own words, which a signature might match."""
    if not seen.exceptions:
        return False
    lacks_a_module = seen.exceptions[0].in_script and setup.missing_module(seen.exceptions)
    return setup.is_syntax_error(seen.exceptions[0]) or bool(plain and lacks_a_module)
