"""What an upgrade harms, in words, for `compare` and the site."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from tfrepro.console import Terminal, count
from tfrepro.features.compare.risks import Harm, LostModels, LostNames, Severity
from tfrepro.features.compare.upgrade import PackageEffect, PackageMove
from tfrepro.formats import Model
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.packages import words as packages

Kind = Literal["package", "api", "model", "repro"]
SEVERITIES: dict[Severity, str] = {
    "silent": "Wrong results, with no error",
    "blocked": "Stops, and no way out was seen to work",
    "work": "Stops until you change something",
    "leak": "Runs, but leaks",
}
PACKAGE_EFFECTS: dict[PackageEffect, str] = {
    "lost": "no longer works",
    "keras-2": "needs Keras 2",
    "moves": "needs another version",
    "gained": "starts to work",
    "keeps": "has a version for both",
}
# Of one kind and severity, so that no table crowds out the others.
MOST_OF_A_KIND = 3
_MOST_MODULES = 3


class Hurt(Model):
    """One thing that an upgrade makes worse."""

    severity: Severity
    kind: Kind
    subject: str
    summary: str


def tell(harm: Harm) -> Hurt:
    """Put a harm into words."""
    severity, what = harm
    if isinstance(what, PackageMove):
        text = f"It {PACKAGE_EFFECTS[what.effect]} ({packages.working(what.new)})."
        return Hurt(severity=severity, kind="package", subject=what.package, summary=text)
    if isinstance(what, LostNames):
        return Hurt(severity=severity, kind="api", subject="Public names", summary=_of_names(what))
    if isinstance(what, LostModels):
        subject = words.title(what.crossing)
        return Hurt(severity=severity, kind="model", subject=subject, summary=_of_models(what))
    return Hurt(
        severity=severity, kind="repro", subject=what.row.name, summary=what.row.repro.title
    )


def show(out: Terminal, harms: Sequence[Harm]) -> None:
    """Print the first few of each kind under each severity, and name the rest."""
    for severity, group in groupby(map(tell, harms), key=lambda hurt: hurt.severity):
        out.say("  ", (SEVERITIES[severity], "bold red" if severity == "silent" else "bold"))
        for _, of_a_kind in groupby(group, key=lambda hurt: hurt.kind):
            found = list(of_a_kind)
            for hurt in found[:MOST_OF_A_KIND]:
                out.say("    ", (hurt.subject, "bold"), f": {hurt.summary}")
            if rest := found[MOST_OF_A_KIND:]:
                out.say(f"    Also: {'; '.join(hurt.subject for hurt in rest)}")


def _of_names(lost: LostNames) -> str:
    modules = lost.by_size
    first = ", ".join(f"{module} ({number})" for module, number in modules[:_MOST_MODULES])
    where = "The largest losses are in" if len(modules) > 1 else "See"
    return f"{len(lost.names):,} removed. {where} {first}."


def _of_models(lost: LostModels) -> str:
    by_verdict = Counter(each.verdict for each in lost.obstacles for _ in each.models)
    counts = (f"{by_verdict[v]} {word}" for v, word in words.FAILURES.items() if by_verdict[v])
    total = lost.crossing.total
    already = total - len(lost.crossing.same) - by_verdict.total()
    besides = f", besides {already} that failed already" * bool(already)
    tally = f"Of {count(total, 'saved model')}, {' and '.join(counts)}{besides}."
    if stuck := sum(len(each.models) for each in lost.obstacles if not each.ways_out):
        return f"{tally} For {stuck}, no way out that was tried works."
    first, *others = (each.ways_out for each in lost.obstacles)
    if shared := [way for way in first if all(way in each for each in others)]:
        return f"{tally} {words.ways_out(lost.crossing, shared)}"
    for each in lost.obstacles:
        if all(way in lost.crossing.misleading for way in each.ways_out):
            return f"{tally} Each has a way out, but some of those gave others wrong outputs."
    return f"{tally} Each has a way out."
