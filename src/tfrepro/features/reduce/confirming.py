"""Confirming a result in fresh processes, exactly as it is written to disk."""

from dataclasses import replace
from functools import partial

from tfrepro.features.reduce.formatting import formatted, published
from tfrepro.features.reduce.questions import Candidate, Questions
from tfrepro.features.reduce.result import Confirmation, Need
from tfrepro.features.reduce.sides import Side
from tfrepro.features.reduce.start import with_source
from tfrepro.worker.protocol import Script, Trial

RUNS = 2
RUNS_IF_INTERMITTENT = 10


def confirm(candidate: Candidate, questions: Questions) -> Confirmation:
    """Run a script in fresh processes, with as few of the original's inputs as it needs.

    It first gets no files, arguments, variables or secrets. If the failure is then gone, it gets
    all of them, and each kind is taken away in turn to see whether it matters.
    """
    runs = RUNS if questions.chances == 1 else max(RUNS_IF_INTERMITTENT, 2 * questions.chances)
    found = _run(candidate, questions, (), runs)
    available = _available_inputs(candidate, questions.bad)
    if not found.ever_holds and available:
        found = _run(candidate, questions, available, runs)
        for need in available:
            fewer = tuple(each for each in found.needs if each != need)
            if found.ever_holds and fewer:
                without = _run(candidate, questions, fewer, runs)
                if without.ever_holds:
                    found = without
    is_intermittent = 0 < found.failed < runs
    if is_intermittent and runs < RUNS_IF_INTERMITTENT:
        return _run(candidate, questions, found.needs, RUNS_IF_INTERMITTENT)
    return found


def _available_inputs(candidate: Candidate, bad: Side) -> tuple[Need, ...]:
    inputs: dict[Need, object] = {
        "files": bad.original.files,
        "arguments": bad.script.arguments,
        "variables": bad.cell.env,
        "secrets": bad.privacy.redacted(candidate.source) != candidate.source,
    }
    return tuple(need for need, given in inputs.items() if given)


def _run(
    candidate: Candidate, questions: Questions, needs: tuple[Need, ...], runs: int
) -> Confirmation:
    if "secrets" in needs:
        candidate = candidate._replace(source=formatted(candidate.source))
    else:
        candidate = candidate._replace(source=published(candidate.source, questions.bad.privacy))

    def count(side: Side) -> int:
        seen = side.session.map(partial(side.observe, _trial(side, candidate, needs)), range(runs))
        return sum(questions.ended_as_required(side, each, candidate) for each in seen)

    failed = count(questions.bad)
    passed = count(questions.good) if questions.good and failed else None
    return Confirmation(runs=runs, failed=failed, passed=passed, needs=needs)


def _trial(side: Side, candidate: Candidate, needs: tuple[Need, ...]) -> Trial:
    trial = with_source(side, candidate.source)
    assert isinstance(trial.program, Script)
    if "arguments" not in needs:
        trial = replace(trial, program=replace(trial.program, arguments=[]))
    if "variables" not in needs:
        env = {name: value for name, value in trial.env.items() if name not in side.cell.env}
        trial = replace(trial, env=env)
    if "files" not in needs:
        trial = replace(trial, files={}, incomplete_folders=[], links={}, modes={})
    return trial
