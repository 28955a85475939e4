"""What to look for in a log, for each repro."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tfrepro.answers.diagnose import dialect
from tfrepro.project.catalogue.repro import Repro


@dataclass(frozen=True)
class Wording:
    pattern: str
    needles: tuple[str, ...]
    # One of the repro's own signatures, rather than a wider pattern for `diagnose`.
    is_signature: bool
    # The exception's name, as a pattern.
    raises: str | None
    # Other failures say the same, so that without a clue it proves little.
    is_common: bool


@dataclass(frozen=True)
class Rule:
    """Its patterns are in the shared dialect, and are for cleaned text."""

    repro: str
    wordings: tuple[Wording, ...]
    clues: tuple[str, ...]
    # A logged line is seldom what stopped the program, so it is listed after what may have.
    is_log: bool


def rules_for(repros: Iterable[Repro], notify: Callable[[str], None]) -> list[Rule]:
    """A pattern that a browser cannot run is left out on both sides, and `notify` is told."""
    rules = (_rule(repro, notify) for repro in repros)
    return [rule for rule in rules if rule.wordings]


def _rule(repro: Repro, notify: Callable[[str], None]) -> Rule:
    def portable(pattern: str) -> str | None:
        try:
            return dialect.translate(pattern, wrapped=True)
        except dialect.Unportable as error:
            notify(f"{repro.path}: diagnose leaves out {pattern!r}: {error}; write it without")
            return None

    extra = repro.settings.diagnose
    sources = [(s.pattern, s.raises, True) for s in repro.signatures if s.pattern or s.raises]
    sources += [(pattern, None, False) for pattern in extra.patterns]
    wordings = []
    for message, raises, is_signature in sources:
        name = re.escape(raises.rpartition(".")[2]) if raises else None
        pattern = message or rf"\b{name}\b"
        if translated := portable(pattern):
            is_common = bool(extra.clues) or not message
            needles, named = dialect.needles(pattern), name and portable(name)
            wordings.append(Wording(translated, needles, is_signature, named, is_common))
    clues = tuple(filter(None, map(portable, extra.clues)))
    return Rule(repro.id, tuple(wordings), clues, is_log=repro.kind == "log")
