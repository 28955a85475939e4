"""From what a worker observed to a verdict. Pure: the same observation always gets the same one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts import evidence
from tfrepro.worker.protocol import Ending, Observation, Raised

_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "yaml": "pyyaml",
    "pkg_resources": "'setuptools<82'",
}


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


def output_patterns(signatures: Sequence[Signature]) -> list[str]:
    """What the worker must watch the output for."""
    return [s.pattern for s in signatures if s.pattern and s.kind != "exception"]


def judge(
    seen: Observation, signatures: Sequence[Signature], *, plain: bool, clues: Sequence[str] = ()
) -> Judgement:
    """Judge one trial. With no signatures, any non-zero exit is the failure."""
    if seen.syntax_error or (plain and seen.missing_in_script):
        return _broke(Verdict.OTHER, seen)
    for signature in signatures:
        if occurrence := _occurrence(signature, seen, clues):
            return Judgement(Verdict.FAIL, *occurrence, failed=1, trials=1)
    if seen.ending is Ending.FINISHED:
        return Judgement(Verdict.PASS, trials=1)
    exited_badly = seen.ending is Ending.SIGNALLED or bool(seen.status)
    if not signatures and exited_badly and not seen.missing_module:
        return _broke(Verdict.FAIL, seen)
    return _broke(Verdict.OTHER, seen)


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
        for raised in seen.exceptions:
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


def _broke(verdict: Verdict, seen: Observation) -> Judgement:
    detail, excerpt = evidence.of_observation(seen)
    if module := seen.missing_module:
        detail += f"; add --with {_DISTRIBUTIONS.get(module, module.replace('_', '-'))}"
    return Judgement(verdict, detail, excerpt, failed=int(verdict is Verdict.FAIL), trials=1)
