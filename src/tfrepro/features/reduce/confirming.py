"""Running a result in fresh processes, as it is written to disk, and finding what it needs."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from tfrepro.features.reduce.formatting import formatted, published
from tfrepro.features.reduce.questions import Candidate, Questions
from tfrepro.features.reduce.sides import Side
from tfrepro.features.reduce.start import with_source
from tfrepro.worker.protocol import Script, Trial

RUNS = 2
RUNS_IF_INTERMITTENT = 10

# "secrets" are those of the original source, which are redacted in what is written.
Need = Literal["files", "arguments", "variables", "secrets"]


@dataclass(frozen=True)
class Confirmation:
    """What fresh processes made of a script."""

    runs: int
    failed: int
    # Of as many runs on the good release; None if it was not run there.
    passed: int | None
    # What it had to be given.
    needs: tuple[Need, ...]

    @property
    def always_holds(self) -> bool:
        """Whether it failed every time, and passed every time."""
        return self.failed == self.runs and self.ever_holds

    @property
    def ever_holds(self) -> bool:
        """Whether it failed at least once, and passed every time."""
        return self.failed > 0 and self.passed in (None, self.runs)


def confirm(candidate: Candidate, questions: Questions) -> Confirmation:
    """Confirm a script with as little as it needs of what the original was given."""
    runs = RUNS if questions.chances == 1 else max(RUNS_IF_INTERMITTENT, 2 * questions.chances)
    found = _run(candidate, questions, (), runs)
    if not found.ever_holds and (offered := _offered(candidate, questions.bad)):
        found = _run(candidate, questions, offered, runs)
        for need in offered:
            fewer = tuple(each for each in found.needs if each != need)
            if found.ever_holds and fewer:
                without = _run(candidate, questions, fewer, runs)
                found = without if without.ever_holds else found
    if 0 < found.failed < runs < RUNS_IF_INTERMITTENT:
        return _run(candidate, questions, found.needs, RUNS_IF_INTERMITTENT)
    return found


def _offered(candidate: Candidate, bad: Side) -> tuple[Need, ...]:
    offers: dict[Need, object] = {
        "files": bad.original.files,
        "arguments": bad.script.arguments,
        "variables": bad.cell.env,
        "secrets": bad.privacy.redacted(candidate.source) != candidate.source,
    }
    return tuple(need for need, offer in offers.items() if offer)


def _run(
    candidate: Candidate, questions: Questions, needs: tuple[Need, ...], runs: int
) -> Confirmation:
    if "secrets" in needs:
        candidate = candidate._replace(source=formatted(candidate.source))
    else:
        candidate = candidate._replace(source=published(candidate.source, questions.bad.privacy))

    def count(side: Side) -> int:
        seen = side.session.map(partial(side.observe, _trial(side, candidate, needs)), range(runs))
        return sum(questions.is_right(side, each, candidate) for each in seen)

    failed = count(questions.bad)
    passed = count(questions.good) if questions.good and failed else None
    return Confirmation(runs, failed, passed, needs)


def _trial(side: Side, candidate: Candidate, needs: tuple[Need, ...]) -> Trial:
    trial = with_source(side, candidate.source)
    assert isinstance(trial.program, Script)
    if "arguments" not in needs:
        trial = replace(trial, program=replace(trial.program, arguments=[]))
    if "variables" not in needs:
        env = {name: value for name, value in trial.env.items() if name not in side.cell.env}
        trial = replace(trial, env=env)
    if "files" not in needs:
        trial = replace(trial, files={}, hollow=[], links={}, modes={})
    return trial
