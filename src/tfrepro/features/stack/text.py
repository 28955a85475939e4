"""What `tfrepro stack` prints: a requirements file, a list of releases, or why there is no set."""

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.features.stack.machines import NAMES
from tfrepro.features.stack.result import StackResult
from tfrepro.record.surveys.packages import words


def show(out: Terminal, errors: Terminal, result: StackResult) -> None:
    """Print the set. All else goes to `errors`, since `out` may be a requirements file."""
    if result.requirements:
        out.say(_as_requirements_file(result))
        errors.say(
            "Next: save this with `> requirements.txt`, and run `python -m pip install -r"
            f" requirements.txt` in a new environment of Python {result.python}."
        )
    elif result.releases:
        _show_releases(out, result)
    else:
        errors.say("\n".join(result.notices))
        errors.say(f"Next: {_step_without_a_set(result)}")


def _step_without_a_set(result: StackResult) -> str:
    if result.nearest:
        return f"run the same command for {versions.minor(result.nearest)}."
    return "ask for less, or let `tfrepro repair SCRIPT` try versions that were not surveyed."


def _show_releases(out: Terminal, result: StackResult) -> None:
    out.say("\n".join(result.notices), "\n")
    rows = [[each.tf, words.pythons(each.pythons)] for each in result.releases]
    out.table(["TensorFlow", "Python"], rows)
    command = f"tfrepro stack {versions.minor(result.tf)}"
    if result.python:
        command += f" --python {result.python}"
    system = result.platform.partition("-")[0]
    out.say(f"\nNext: name a release for its requirements: `{command} --platform {system}`.")


def _as_requirements_file(result: StackResult) -> str:
    lines = [
        f"# TensorFlow {result.tf} for Python {result.python} on {NAMES[result.platform]}.",
        "# Install it in a new environment: over tensorflow-cpu, it adds a second TensorFlow.",
    ]
    lines += [f"# {heading}: {text}" for heading, text in result.about.items()]
    lines += [f"# Note: {notice}" for notice in result.notices]
    lines.append("")

    named = result.requirements[: len(result.packages)]
    width = max(map(len, named))
    for requirement, package in zip(named, result.packages, strict=True):
        comment = package.detail
        lines.append(f"{requirement:{width}}  # {comment}" if comment else requirement)
    lines += ["", "# What these bring in, as it was measured on Linux."]
    lines += result.requirements[len(named) :]
    lines += _silent_faults(result)
    return "\n".join(lines)


def _silent_faults(result: StackResult) -> list[str]:
    lines = []
    repros = [fault for fault in result.silent_faults if fault.is_repro]
    if repros:
        lines += ["", "# Known silent faults of this Keras. `tfrepro show ID` gives a workaround."]
        lines += [f"#   {fault.id}: {fault.title}" for fault in repros]
    if others := [fault for fault in result.silent_faults if not fault.is_repro]:
        lines += ["", "# With this Keras, these give other values than before it and after it."]
        lines += [f"#   {fault.title}" for fault in others]
    return lines
