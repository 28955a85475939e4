"""Running the script for a search, and remembering every trial so that a search can resume."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from tfrepro import cache, files
from tfrepro.environments import resolver
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import Unavailable, Unresolvable, explain
from tfrepro.execution.health import Unhealthy
from tfrepro.execution.session import Lab
from tfrepro.hashing import digest
from tfrepro.planning.cells import Cell
from tfrepro.results.store import Store
from tfrepro.verdicts.evidence import fingerprint
from tfrepro.verdicts.judge import Judgement, Verdict, combine
from tfrepro.workflows.bisect.hybrids import HybridEnvironment, describe
from tfrepro.workflows.run.trials import Trials

PASSES = "passes"
_UNTRIED = Judgement(Verdict.SKIP)
_SAVED = TypeAdapter(Judgement)


@dataclass(frozen=True)
class Probe:
    """What the script does in one environment."""

    cell: Cell
    judgement: Judgement = _UNTRIED
    lock: Lock | None = None
    is_hybrid: bool = False
    is_unresolvable: bool = False

    @property
    def state(self) -> str | None:
        """Passing, failing in one particular way, or unknown."""
        if not self.judgement.verdict.shows_bug:
            return PASSES if self.judgement.verdict is Verdict.PASS else None
        # With no signature to go by, a different error is a different bug.
        return "fails" if self.cell.signatures else f"fails: {fingerprint(self.judgement.detail)}"

    @property
    def hybrid(self) -> HybridEnvironment:
        assert self.lock
        return HybridEnvironment.of(self.lock.python, self.lock.versions, self.cell.env)


class Prober:
    def __init__(self, lab: Lab, store: Store, notify: Callable[[str], None]) -> None:
        # Raised once the bug proves intermittent: how many trials it takes to believe a pass.
        self.trials_for_a_pass = 1
        self._lab = lab
        self._store = store
        self._notify = notify
        self._unknown: dict[Cell | HybridEnvironment, Probe] = {}
        self._locks: dict[HybridEnvironment, Lock] = {}
        self._mixed: list[Lock] = []

    def release(self, cell: Cell, trials: int = 1) -> Probe:
        if cell.skip:
            return Probe(cell, Judgement(Verdict.SKIP, cell.skip))
        get_lock = partial(self._lab.lock, cell.spec)
        probe = self._guarded(cell, Probe(cell), get_lock, trials, cell.spec.label)
        if probe.lock:
            self._locks[probe.hybrid] = probe.lock
        return probe

    def hybrid(self, hybrid: HybridEnvironment, old: Probe, new: Probe, trials: int = 1) -> Probe:
        for end in (old, new):
            if hybrid == end.hybrid:
                return self.release(end.cell, trials)
        probe = Probe(new.cell.with_env(dict(hybrid.env)), is_hybrid=True)
        label = describe(hybrid, old.hybrid, new.hybrid)
        return self._guarded(hybrid, probe, partial(self._mix, hybrid, old, new), trials, label)

    def drop_hybrids(self) -> None:
        for lock in self._mixed:
            self._lab.backend.drop(lock)

    def _guarded(
        self,
        key: Cell | HybridEnvironment,
        probe: Probe,
        get_lock: Callable[[], Lock],
        trials: int,
        label: str,
    ) -> Probe:
        """An environment that cannot exist, or does not work, is an unknown; a fault is not."""
        if key not in self._unknown:
            try:
                return self._measure(replace(probe, lock=get_lock()), trials, label)
            except (Unresolvable, Unavailable, Unhealthy) as error:
                self._notify(f"unknown {label}")
                unknown = Probe(probe.cell, Judgement(Verdict.SKIP, explain(error)))
                self._unknown[key] = replace(unknown, is_unresolvable=type(error) is Unresolvable)
        return self._unknown[key]

    def _measure(self, probe: Probe, trials: int, label: str) -> Probe:
        cell, path = probe.cell, self._path(probe)
        result = self._remembered(probe, path)

        def wanted() -> int:
            for_a_pass = self.trials_for_a_pass if result.verdict is Verdict.PASS else 0
            return max(trials, cell.trials, for_a_pass)

        if result.trials >= wanted():
            return replace(probe, judgement=result)
        with (
            self._lab.open(cell.spec, probe.lock if probe.is_hybrid else None) as environment,
            environment.worker() as worker,
        ):
            # A conflict breaks the import on purpose, so there the check would hide the bug.
            if not probe.is_hybrid:
                self._lab.health(environment, worker, fork=False)
            elif cell.repro.kind != "conflict":
                self._lab.own_health(environment, worker, fork=False)
            while result.trials < wanted():
                trial = Trials(cell, worker).once(cell.repro.entry, fork=False)
                result = combine([result, trial]) if result.trials else trial
                files.write_text(path, _SAVED.dump_json(result).decode())
        self._notify(
            f"{result.verdict.value:<7} {label} ({result.failed} of {result.trials} failed)"
        )
        return replace(probe, judgement=result)

    def _path(self, probe: Probe) -> Path:
        cell = probe.cell
        assert probe.lock
        conditions = (
            cell.options.match,
            sorted(cell.env.items()),
            cell.timeout,
            cell.options.memory_mb,
        )
        name = digest(cell.repro.digest, probe.lock.digest, self._lab.backend.name, str(conditions))
        return cache.root() / "probes" / f"{name}.json"

    def _remembered(self, probe: Probe, path: Path) -> Judgement:
        """Earlier trials of this very script and lock: a search's, or else the record's."""
        with suppress(OSError, ValueError):
            return _SAVED.validate_json(path.read_bytes())
        cell = probe.cell
        if cell.is_recordable and probe.lock and not probe.is_hybrid:
            for seen in self._store.read(cell.tf).cells:
                if (seen.row, seen.script, seen.lock) == (
                    cell.row,
                    cell.repro.digest,
                    probe.lock.digest,
                ):
                    return Judgement(
                        seen.verdict, seen.detail, seen.excerpt, seen.failed, seen.trials
                    )
        return _UNTRIED

    def _mix(self, hybrid: HybridEnvironment, *ends: Probe) -> Lock:
        if hybrid not in self._locks:
            locks = [end.lock for end in ends if end.lock]
            # Hashes are of one Python's wheels, so only pins for the same Python carry over.
            known = {
                (p.name, p.version): p for e in locks if e.python == hybrid.python for p in e.pins
            }
            pins = [known[package] for package in hybrid.packages if package in known]
            if missing := dict(hybrid.packages - known.keys()):
                pins += resolver.wheels_of(missing, hybrid.python, self._lab.backend.platform)
            lock = Lock(hybrid.python, tuple(sorted(pins)), locks[0].build)
            if all(lock.digest != other.digest for other in self._locks.values()):
                self._mixed.append(lock)
            self._locks[hybrid] = lock
        return self._locks[hybrid]
