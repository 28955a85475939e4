"""Rules for pip's errors."""

from tfrepro.features.diagnose.look_ups.pip import CONFLICT
from tfrepro.features.diagnose.rules import Rule, Rules, Test, look_up

_NOT_FOUND = (
    r"^(?:Could not find a version that satisfies the requirement"
    r"|No matching distribution found for)"
    r"\s+(?P<wanted>[^\s;(]+)(?:[^\n]*?\(from versions:(?P<offered>[^)]*)(?P<closed>\))?)?"
)
# pip says the same when it cannot reach the index.
_INDEX_NOT_REACHED = r"Retrying \(Retry|Could not fetch URL|SSL module|--no-index"


def add_rules(table: Rules) -> None:
    """Add the rules for a requirement that has no wheel, and for a conflict."""
    no_wheel = [
        [Test("message", "begins", start) for start in ("Could not find", "No matching")],
        [Test("message", "matches", _NOT_FOUND)],
        [Test("earlier", "matches", _INDEX_NOT_REACHED, expected=False)],
    ]
    table.rules.append(Rule("no wheel", table.key_of(look_up("no wheel")), no_wheel))
    verbs = (" requires ", " has requirement ", " depends on ")
    conflict = [
        [Test("message", "contains", verb) for verb in verbs],
        [Test("message", "matches", CONFLICT)],
    ]
    table.rules.append(Rule("conflict", table.key_of(look_up("conflict")), conflict))
