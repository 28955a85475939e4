"""What `tfrepro repair` prints."""

import os
import shlex

from tfrepro.console import Terminal, count
from tfrepro.features.repair.result import Change, Newest, RepairResult


def show(out: Terminal, result: RepairResult) -> None:
    """Print the answer, its reasons, and last of all what to do."""
    out.say((_headline(result), "bold"))
    if result.error_before and result.error_before != result.detail:
        out.paragraph(f"Before: {result.error_before}")
    has_run = result.verdict in ("repaired", "runs as it is")
    out.paragraph(f"It {result.detail}." if has_run else f"{_furthest(result)}: {result.detail}")
    if result.changes:
        out.heading("Changes" if has_run else "It came that far with")
    for change in result.changes:
        out.say("  ", (change.package, "bold"), f" {_movement(change)}")
        out.paragraph(change.reason, indent="    ")
    if result.newest:
        out.say()
        out.paragraph(_newest(result.newest), indent="")
    if result.notices:
        out.say()
    for notice in result.notices:
        out.say((f"note: {notice}", "yellow"))
    if has_run:
        _show_how_to_use(out, result)
    if result.next_step:
        out.say()
        out.paragraph(result.next_step, indent="")
    elif result.verdict == "runs as it is":
        out.say("Next: if it fails for you, give it your arguments after `--`, and add --whole.")


def _headline(result: RepairResult) -> str:
    where = f"TensorFlow {result.tf} and Python {result.python}"
    if result.verdict == "runs as it is":
        return f"Nothing to repair for {result.script}."
    if result.verdict == "repaired" and result.changes:
        return f"Repaired {result.script} with {count(len(result.changes), 'change')}, on {where}."
    if result.verdict == "repaired":
        return f"Got {result.script} to run on {where}."
    if result.verdict == "needs input":
        return f"Could not check {result.script}: it stops for a reason that no version changes."
    tries = f"{len(result.tries)} {'try' if len(result.tries) == 1 else 'tries'}"
    if result.verdict == "out of time":
        return f"The budget was spent after {tries} of {result.script}."
    return f"No version helped {result.script}, in {tries}."


def _furthest(result: RepairResult) -> str:
    return f"On TensorFlow {result.tf}" if result.tf else "It failed"


def _movement(change: Change) -> str:
    if change.before is None:
        return f"{change.after} is added"
    if change.after is None:
        return f"{change.before} is removed"
    if change.before == change.after:
        return f"{change.after} is installed again"
    return f"{change.before} to {change.after}"


def _newest(newest: Newest) -> str:
    text = f"The newest release on which it was seen to run is {newest.tf}."
    if newest.fails_on:
        text += f" On {newest.fails_on}: {newest.error}."
    if not newest.is_complete:
        text += " The search for a newer one did not finish; run the command again to go on."
    return text


def _show_how_to_use(out: Terminal, result: RepairResult) -> None:
    if result.undo:
        out.heading("Your environment was changed, and the code ran in it. To undo that:")
        out.say(f"  sh {shlex.quote(result.undo)}")
    elif result.command:
        out.heading("This command was run in a copy. Run it, or add --apply:")
        is_in_a_shell = result.command[:2] == ("sh", "-c")
        out.say(f"  {result.command[2] if is_in_a_shell else shlex.join(result.command)}")
    if result.venv:
        out.heading("The code ran in the new environment, which also holds its requirements.txt:")
        out.say(f"  source {shlex.quote(os.path.relpath(result.venv))}/bin/activate")
    elif result.requirements_file:
        out.heading("Add --venv DIR to make this environment, or install it yourself:")
        path = shlex.quote(result.requirements_file)
        out.say(f"  python{result.python} -m venv .venv")
        out.say("  .venv/bin/python -m pip install --upgrade pip")
        out.say(f"  .venv/bin/python -m pip install --no-deps -r {path}")
    if result.variables:
        out.heading("The code runs only with:")
    for name, value in result.variables.items():
        out.say(f"  export {name}={shlex.quote(value)}")
