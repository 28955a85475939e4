"""Check names drawn at random from the API survey, each in a process of its own.

python tools/audit_names.py 2.7,2.13,2.19 [COUNT] [SEED]
"""

import random
import sys
from collections import Counter
from functools import partial

from tfrepro.environments.releases import find_releases
from tfrepro.execution.session import Session
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.api_probes import load_api_probe
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.api.names import OPAQUE, Names
from tfrepro.record.surveys.api.public import PublicNames
from tfrepro.worker.protocol import Command, Ending, Trial


def draw(names, chance):
    """Yield lines of code with what the record says of each, by turns of four kinds."""
    public = PublicNames(names)
    modules, exported = sorted(names.subjects("imports")), sorted(public.modules)

    def name_in(owner):
        return chance.choice(sorted(names.names_in(owner)) or ["nothing"])

    def written_out(dotted):
        return f"import {dotted.partition('.')[0]}; {dotted}", names.by_attributes(dotted)

    while True:
        path = chance.choice(modules)
        yield f"import {path}", names.module(path)
        path = chance.choice(modules)
        name = name_in(names.module(path))
        yield f"from {path} import {name}", names.imported(path, name)
        path = chance.choice(exported)
        yield written_out(f"{path}.{name_in(public.modules[path])}")
        while not names.as_class(cls := names.by_attributes(path)).present:
            module = chance.choice(exported)
            path = f"{module}.{name_in(public.modules[module])}"
        code, found = written_out(f"{path}.{name_in(cls)}")
        # What only an instance has cannot be asked of the class.
        yield code, found.only(~found.nodes.get(OPAQUE, 0))


def runs(environment, code):
    seen = environment.run(Trial(Command(["python", "-c", code]), fork=False))
    return seen.ending is Ending.FINISHED


def main(spec, count="500", seed="1"):
    suite, tally = Suite.find(), Counter()
    names = Names.of(suite)
    (probe,) = load_api_probe(suite.surveys("api"), "names")
    with Session(suite) as session:
        releases = find_releases(suite, spec, session.platform)
        wanted = names.bits(release.tf for release in releases)
        drawn, lines = {}, draw(names, random.Random(seed))
        while len(drawn) < int(count):
            code, found = next(lines)
            # Measured on each of the releases, and present on one at least.
            if found.present & wanted and not wanted & ~found.present & ~found.absent:
                drawn[code] = found
        for release in releases:
            added = probe.settings.older.get(release.tf, ())
            with session.environment(EnvironmentSpec.plain(release).forcing(added)) as opened:
                results = session.map(partial(runs, opened), drawn)
            for (code, found), ran in zip(drawn.items(), results, strict=True):
                said = "present" if found.present & names.bits([release.tf]) else "absent"
                agrees = ran == (said == "present")
                tally[release.tf, said if agrees else "WRONG"] += 1
                if not agrees:
                    print(f"{release.tf}: recorded as {said}: {code}", flush=True)
    for (tf, outcome), number in sorted(tally.items()):
        print(tf, outcome, number)
    return int(any(outcome == "WRONG" for _, outcome in tally))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
