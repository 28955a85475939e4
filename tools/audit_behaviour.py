"""Check a random sample of the reported changes of behaviour, each side in a fresh process.

python tools/audit_behaviour.py [HOW_MANY]
"""

import random
import sys

from tfrepro.execution.session import Session
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.behaviour import measuring, outcomes
from tfrepro.record.surveys.behaviour.findings import Findings
from tfrepro.record.surveys.behaviour.grouping import Step
from tfrepro.worker.protocol import Script, Trial


def main(how_many: int) -> int:
    suite = Suite.find()
    findings = Findings.of(suite)
    steps = random.Random(0).sample([first for first, *_ in findings.confirmed], how_many)

    def agrees(step: Step) -> bool:
        trial = Trial(Script("case.py", step.case.script), keep_stdout=True)
        fresh = []
        for setup in (step.before, step.after):
            with session.environment(measuring.spec_of(setup, suite)) as environment:
                fresh.append(measuring.outcome_alone(environment.run(trial)))
        recorded = [findings.seen[step.case.id][setup] for setup in (step.before, step.after)]
        is_same = not any(map(outcomes.difference, recorded, fresh))
        print("agrees " if is_same else "DIFFERS", step.case.id, "on", step.after.label, flush=True)
        return is_same

    with Session(suite) as session:
        agreed = sum(session.map(agrees, steps))
    print(f"{agreed} of {how_many} agree with the record.")
    return 0 if agreed == how_many else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 30))
