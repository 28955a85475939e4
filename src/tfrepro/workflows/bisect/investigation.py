"""A whole search for one row: sweep, narrow, blame, and repeat trials until the answer holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from packaging.version import Version

from tfrepro.environments.request import distribution
from tfrepro.planning.cells import Cell, Options, plan_cell
from tfrepro.project.catalogue.metadata import Variant
from tfrepro.project.catalogue.repro import Repro
from tfrepro.project.matrix.model import Matrix
from tfrepro.results.model import Cause, Edge
from tfrepro.verdicts.judge import Verdict
from tfrepro.workflows.bisect import search
from tfrepro.workflows.bisect.blame import Blame, blame
from tfrepro.workflows.bisect.probes import PASSES, Probe, Prober


@dataclass(frozen=True)
class FoundEdge:
    """An edge, with what the script did on each side of it."""

    edge: Edge
    before: Probe
    after: Probe

    @property
    def failing(self) -> Probe:
        """The side of the edge on which the script fails."""
        return self.after if self.before.state == PASSES else self.before


@dataclass(frozen=True)
class RowReport:
    """What a search found for one row: the result on each release asked for, and the edges."""

    variant: Variant | None
    sweep: Sequence[Probe]
    findings: Sequence[FoundEdge]

    @property
    def name(self) -> str | None:
        """The variant's name; None for the default row."""
        return self.variant.name if self.variant else None

    @property
    def failing(self) -> list[Probe]:
        """The results in the sweep that show the bug."""
        return [probe for probe in self.sweep if probe.judgement.verdict.shows_bug]


class _Overturned(Exception):
    """More trials have changed an answer that the search had relied on."""


class Investigation:
    """A search for the releases and the packages at which one script's verdict changes."""

    def __init__(
        self,
        repro: Repro,
        releases: Sequence[str],
        matrix: Matrix,
        options: Options,
        prober: Prober,
    ) -> None:
        self._repro = repro
        self._releases = releases
        self._matrix = matrix
        self._options = options
        self._prober = prober

    def row(self, variant: Variant | None) -> RowReport:
        """Search one row, starting again whenever more trials overturn an earlier result."""
        # Every trial is remembered, so starting again costs only what is new.
        while True:
            try:
                return self._attempt(variant)
            except _Overturned:
                continue

    def _attempt(self, variant: Variant | None) -> RowReport:
        def probe(tf: str, trials: int = 1) -> Probe:
            return self._prober.release(self._cell(variant, tf), trials)

        sweep = self._prober.session.map(probe, self._releases)
        self._allow_for_intermittence(sweep)
        findings = []
        for gap in search.transitions(self._releases, lambda tf: probe(tf).state):
            if PASSES not in (probe(gap.before).state, probe(gap.after).state):
                continue
            # Narrowing an edge that was only luck would waste many environments. A catalogue
            # repro says whether it is intermittent.
            if self._repro.library is None or self._repro.settings.trials > 1:
                self._repeat_trials(partial(probe, gap.before), partial(probe, gap.after))
            patches, likely = self._patches(probe(gap.before).cell, gap.before, gap.after)
            exact = search.narrow(patches, lambda tf: probe(tf).state, first=likely)
            before, after = self._repeat_trials(
                partial(probe, exact.before), partial(probe, exact.after)
            )
            findings.append(_finding(before, after, self._blame(before, after), exact.unjudged))
        if variant and (variant.forced or variant.python):
            findings += self._against_default(sweep)
        return RowReport(variant, self._prober.session.map(probe, self._releases), findings)

    def _against_default(self, sweep: Sequence[Probe]) -> list[FoundEdge]:
        """The edge between a failing variant and the default row, on the first release with one."""
        for forced in (probe for probe in sweep if probe.judgement.verdict.shows_bug):
            default = partial(self._prober.release, self._cell(None, forced.cell.tf))
            if default().state == PASSES:
                bad, good = self._repeat_trials(partial(self._prober.release, forced.cell), default)
                found = self._blame(bad, good)
                if found.cause and _runs_backwards(found.cause):
                    cause = _reversed(found.cause)
                    return [_finding(good, bad, Blame(cause, found.note))]
                return [_finding(bad, good, found)]
        return []

    def _blame(self, old: Probe, new: Probe) -> Blame:
        from tfrepro.environments import index  # Slow to import.

        found = blame(
            old.hybrid,
            new.hybrid,
            ask=lambda hybrid: self._prober.hybrid(hybrid, old, new).state,
            releases_of=index.final_releases,
        )
        # TensorFlow's own releases have just had their extra trials.
        if found.cause and found.cause.package != "tensorflow":
            self._repeat_trials(
                *(partial(self._prober.hybrid, m, old, new) for m in found.witnesses)
            )
        return found

    def _repeat_trials(self, *sides: Callable[..., Probe]) -> list[Probe]:
        """Repeat the trials on both sides of an edge."""
        states = [side().state for side in sides]
        probes = [side(search.EDGE_TRIALS) for side in sides]
        self._allow_for_intermittence(probes)
        if states != [probe.state for probe in probes]:
            raise _Overturned
        return probes

    def _allow_for_intermittence(self, probes: Iterable[Probe]) -> None:
        flaky = [p.judgement for p in probes if p.judgement.verdict is Verdict.FLAKY]
        needed = max((search.trials_to_trust_a_pass(j.failed / j.trials) for j in flaky), default=0)
        if needed > self._prober.trials_for_a_pass:
            self._prober.trials_for_a_pass = needed
            raise _Overturned

    def _patches(self, cell: Cell, low: str, high: str) -> tuple[list[str], list[int]]:
        """Every release from `low` to `high`, and the positions of those to try first.

        Minors overlap in time: 2.7.0 is older than 2.6.5, and so are its companions. Starting
        with the first patch that is no older than `low` finds the change that lasted, rather
        than a step back to before a companion's bug.
        """
        from tfrepro.environments import index  # Slow to import.

        name = distribution(cell.spec, self._prober.session.platform)
        between = [
            v for v in index.final_releases(name) if Version(low) < Version(v) < Version(high)
        ]
        if not between:
            return [low, high], []
        start = index.cutoff_for(name, low)
        later = [i for i, v in enumerate(between, start=1) if index.cutoff_for(name, v) >= start]
        return [low, *between, high], later[:1]

    def _cell(self, variant: Variant | None, tf: str) -> Cell:
        release = self._matrix.release(tf)
        return plan_cell(self._repro, variant, release, self._matrix, self._options)


def _finding(before: Probe, after: Probe, found: Blame, unjudged: Sequence[str] = ()) -> FoundEdge:
    kind: Literal["appeared", "fixed"] = "appeared" if before.state == PASSES else "fixed"
    good, bad = (before, after) if kind == "appeared" else (after, before)
    sure = search.certainty(bad.judgement.failed, bad.judgement.trials, good.judgement.trials)
    edge = Edge(
        kind=kind,
        before=before.cell.tf,
        after=after.cell.tf,
        unjudged=tuple(unjudged),
        against_default=before.cell.row != after.cell.row,
        cause=found.cause,
        note=f"{sure} {found.note}".strip(),
    )
    return FoundEdge(edge, before, after)


def _runs_backwards(cause: Cause) -> bool:
    """A variant may force a newer version than the default's; then the bug appeared with it."""
    if cause.before is None or cause.after is None:
        return cause.after is None
    return Version(cause.before) > Version(cause.after)


def _reversed(cause: Cause) -> Cause:
    unjudged = cause.unjudged[::-1]
    return Cause(package=cause.package, before=cause.after, after=cause.before, unjudged=unjudged)
