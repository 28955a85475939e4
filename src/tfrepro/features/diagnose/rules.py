"""Collect what to look for in a log, for each repro."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tfrepro.features.diagnose.patterns import Pattern, for_python, loosened
from tfrepro.project.catalogue.repro import Repro


@dataclass(frozen=True)
class Wording:
    """One message that a failure may print."""

    pattern: Pattern
    # One of the repro's own signatures, rather than a wider pattern for `diagnose`.
    is_signature: bool
    # The exception's name.
    raises: Pattern | None
    # Other failures say the same, or it is not whole, so that without a clue it proves little.
    is_common: bool
    # Without a clue it proves nothing at all.
    needs_clue: bool = False


@dataclass(frozen=True)
class Rule:
    """A failure's messages, and the clues that confirm them."""

    repro: str
    wordings: tuple[Wording, ...]
    clues: tuple[Pattern, ...]
    # A logged line is seldom what stopped the program, so it is listed after what may have.
    is_log: bool


def rules_for(
    repros: Iterable[Repro],
    notify: Callable[[str], None],
    rewrite: Callable[[str], Pattern | None] = for_python,
) -> list[Rule]:
    """Make each repro's rule. If `rewrite` refuses a pattern, leave it out and tell `notify`."""
    rules = (_rule(repro, notify, rewrite) for repro in repros)
    return [rule for rule in rules if rule.wordings]


def _rule(
    repro: Repro, notify: Callable[[str], None], rewrite: Callable[[str], Pattern | None]
) -> Rule:
    def usable(text: str) -> Pattern | None:
        if not (pattern := rewrite(text)):
            notify(
                f"{repro.path}: the site leaves out {text!r}, which a browser may read differently;"
                " `tfrepro diagnose` still uses it"
            )
        return pattern

    extra = repro.settings.diagnose
    sources = [(s.pattern, s.raises, True) for s in repro.signatures if s.pattern or s.raises]
    sources += [(pattern, None, False) for pattern in extra.patterns]
    wordings, partial = [], []
    for message, raises, is_signature in sources:
        name = re.escape(raises.rpartition(".")[2]) if raises else None
        if pattern := usable(message or rf"\b{name}\b"):
            is_common = bool(extra.clues) or not message
            named = usable(name) if name else None
            needs_clue = bool(extra.clues) and not is_signature
            wordings.append(Wording(pattern, is_signature, named, is_common, needs_clue))
            if message and (loose := loosened(message, rewrite)):
                partial.append(Wording(loose, False, named, True, bool(extra.clues)))
    clues = tuple(filter(None, map(usable, extra.clues)))
    return Rule(repro.id, (*wordings, *partial), clues, is_log=repro.kind == "log")
