"""The one screen that `tfrepro compare` prints unless it is asked for more."""

from collections.abc import Iterator

from tfrepro import versions
from tfrepro.console import Terminal, count
from tfrepro.features.compare import text
from tfrepro.features.compare.result import CommonChange, CompareResult
from tfrepro.record.risks import Severity

MOST_CHANGES = 10
_EFFECTS: dict[Severity, tuple[str, str]] = {
    "silent": ("silent", "bold red"),
    "blocked": ("stops", ""),
    "work": ("stops", ""),
    "slowdown": ("slower", ""),
    "memory": ("memory", ""),
    "leak": ("leaks", ""),
}


def show_story(out: Terminal, result: CompareResult) -> None:
    """Print the two releases, and the large events between them. Only the largest is explained."""
    heading = f"From TensorFlow {result.old} to {result.new}"
    if result.old_keras and result.new_keras:
        heading += f", and Keras {result.old_keras} to {result.new_keras}"
    out.say((heading, "bold"))
    if result.story:
        largest, *others = result.story
        out.say()
        out.paragraph(f"{largest.headline} {largest.explanation}", indent="")
        if others:
            out.paragraph(f"Also: {' '.join(event.headline for event in others)}", indent="")


def show_changes(out: Terminal, result: CompareResult) -> None:
    """Print the changes that hurt the most projects, and count the others."""
    if not result.is_recorded:
        out.say(f"\n{text.tally(result)}")
        return
    shown = result.common[:MOST_CHANGES]
    if shown:
        out.heading(f"What breaks, by how many of {result.sample} public projects have such code")
        out.table(["", "", ""], (_row(change) for change in shown))
    else:
        # An empty table is no good news: some failures may be unmeasured, or have another error.
        out.say(f"\nThere is no breakage to rank. {text.tally(result)}")
    out.say()
    out.paragraph(" ".join(_the_rest(result)), indent="")


def next_step(result: CompareResult) -> str:
    """Say what to do after reading the comparison."""
    if result.old == result.new:
        return "name two different releases."
    if not result.is_recorded and result.api:
        old, new = versions.minor(result.old), versions.minor(result.new)
        return (
            f"`tfrepro scan . --from {old} --tf {new}` finds the lost names in your code, and"
            " `tfrepro repair SCRIPT` finds versions that run it unchanged."
        )
    if not result.is_recorded:
        return "name two releases that have results; the note above says how."
    if result.rewrites:
        return f"`{next_command(result)}` finds your edits, and checks the result."
    return f"`{next_command(result)}` runs your own tests on both."


def next_command(result: CompareResult) -> str:
    """Choose the command that applies the comparison to the user's own code."""
    old, new = versions.minor(result.old), versions.minor(result.new)
    if result.rewrites:
        return f"tfrepro upgrade . --from {old} --tf {new}"
    return f"tfrepro test --tf {new} --baseline {old}"


def _row(change: CommonChange) -> list[str | tuple[str, str]]:
    projects = str(change.projects) if change.projects else "–"
    return [f"{projects:>4}", _EFFECTS[change.severity], change.summary]


def _the_rest(result: CompareResult) -> Iterator[str]:
    """Sum up all that the table leaves out, so that a short table is not taken for good news."""
    if any(not change.projects for change in result.common[:MOST_CHANGES]):
        yield "A dash: none has it, or reading cannot tell."
    unshown = result.common[MOST_CHANGES:]
    if unshown:
        silent = sum(change.severity == "silent" for change in unshown)
        yield f"More that break: {len(unshown)}, of which {silent or 'none'} silently."
    lost = [
        each.subject for each in unshown if each.kind == "package" and each.severity == "blocked"
    ]
    if lost:
        yield f"No longer working: {', '.join(lost)}."
    formats = [risk for risk in result.hurts if risk.kind == "model"]
    if any(risk.severity == "silent" for risk in formats):
        yield "Some saved models give other outputs; `tfrepro models` checks yours."
    elif formats:
        yield "Some saved models no longer load; `tfrepro models` checks yours."
    others = {
        "changed result": len(result.behaviour),
        "lost name": len(result.api.removed) if result.api else 0,
        "package update": sum(each.effect == "moves" for each in result.packages),
        "changed benchmark": len(result.speed),
        "fixed failure": len(result.heals),
    }
    for survey, changes in (result.model_extra or {}).items():
        others[f"{survey} change"] = len(changes)
    counted = [count(number, noun) for noun, number in others.items() if number]
    if counted:
        yield f"--all lists the rest, with {', '.join(counted)}."
    else:
        yield "--all lists the rest."
