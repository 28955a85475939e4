"""`diagnose`'s answers about a GPU, a driver or a platform, as the box shows them."""

from tfrepro.features.diagnose.look_ups import machines
from tfrepro.features.diagnose.result import LoggedVersions
from tfrepro.features.diagnose.rules import Rule, Test
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.site.box.regexes import for_script

# What to do about these depends on the numbers in the log, which only the terminal reads.
TERMINAL_ONLY = ("cuda library", "new card")


def rules(table: RuleTable) -> list[Rule]:
    """List the rules for lines, each with its pattern written for a browser."""
    found = []
    for rule in table.for_machines:
        if rule.line and rule.topic not in TERMINAL_ONLY:
            view, comparison, pattern, expected = rule.line
            source, _ = for_script(pattern)
            found.append(rule._replace(line=Test(view, comparison, source, expected)))
    return found


def answers(table: RuleTable) -> dict[str, object]:
    """Give each cause the answer that the terminal gives to a log that shows no versions."""
    found: dict[str, object] = {}
    for cause in dict.fromkeys(rule.topic for rule in rules(table)):
        if fact := machines.answer(cause, {}, table.record, LoggedVersions()):
            found[cause] = {
                "kind": fact["kind"],
                "subject": cause,
                "title": fact["headline"],
                "badge": fact["basis"],
                "order": fact["order"],
                "lines": [fact["action"], *fact["details"]],
                "link": "",
                "fixes": [],
            }
    return found
