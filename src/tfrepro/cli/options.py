"""Options that several commands share, and the two streams that they print to."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic_core import to_jsonable_python
from typer import Argument, Exit, Option
from typer.core import TyperCommand

from tfrepro import errors, formats
from tfrepro.cli import reports
from tfrepro.planning.options import Comparison
from tfrepro.render.console import Terminal

log = logging.getLogger("tfrepro")
OUT, ERRORS = Terminal(sys.stdout), Terminal(sys.stderr)

# The groups in `--help`: of commands, and of options.
RUN, ASK, KEEP, MACHINE = "Run things", "Ask the record", "Keep a suite", "This machine"
WHAT, WHERE, LIMITS, OUTPUT = "What to run", "Where", "Trials and limits", "Results"


class PassingArguments(TyperCommand):
    """A command that hands on all that follows `--`, through `context.args`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse the command's own arguments, and set the rest aside."""
        split = self._end_of_own(ctx, args)
        super().parse_args(ctx, args[:split])
        ctx.args = args[split + 1 :]
        return []

    def _end_of_own(self, ctx: Any, args: list[str]) -> int:
        return args.index("--") if "--" in args else len(args)


class WithArguments(PassingArguments):
    """Hands what follows `--` to the script, unless no script is named before it."""

    def _end_of_own(self, ctx: Any, args: list[str]) -> int:
        split = super()._end_of_own(ctx, args)
        parsed = self.make_parser(ctx).parse_args(args[:split])[0]
        named = parsed.get("targets") or parsed.get("target")
        return split if isinstance(named, str | tuple) else len(args)


def option(group: str, text: str, *names: str, **more: Any) -> Any:
    """Declare an option, with its group in `--help` and its description."""
    return Option(*names, help=text, rich_help_panel=group, **more)


@contextmanager
def interruptible(advice: str) -> Iterator[None]:
    """Turn Ctrl-C into one line of advice, and its exit status."""
    try:
        yield
    except KeyboardInterrupt:
        log.warning("interrupted; %s", advice)
        raise Exit(errors.Exit.INTERRUPTED) from None


def print_json(data: object) -> None:
    """Print models and dataclasses as one JSON object."""
    # GitHub Actions would obey `##[error]`, wherever it stands in a line.
    print(json.dumps(to_jsonable_python(data), indent=1).replace("##[", r"##\u005b"))


def _report_file(text: str) -> Any:
    return option(OUTPUT, text, metavar="FILE", dir_okay=False, callback=reports.check)


def _quieter(wanted: bool) -> None:
    log.setLevel(logging.WARNING if wanted else log.level)


def _louder(wanted: bool) -> None:
    log.setLevel(logging.DEBUG if wanted else log.level)


_SPEC = "Releases: 2.8, 2.8.0, 2.8-2.12, '>=2.16', latest, nightly or all, with commas between."
Releases = Annotated[str | None, option(WHERE, _SPEC, "--tf", metavar="SPEC")]
Release = Annotated[str, Argument(metavar="RELEASE", help="Such as 2.8 or 2.8.0.")]
Backend = Annotated[formats.BackendName, option(WHERE, "Where scripts run.")]
Device = Annotated[formats.Device, option(WHERE, "What they run on.")]
With = Annotated[
    list[str] | None,
    option(WHERE, "Add or force a package, such as numpy==1.24.4.", "--with", metavar="REQ"),
]
DropEnvs = Annotated[
    bool, option(WHERE, "Delete each environment when done, for small disks.", "--drop-envs")
]
Match = Annotated[
    str | None,
    option(WHAT, "Fail when, and only when, the output has this text or pattern.", metavar="REGEX"),
]
Compare = Annotated[
    Comparison | None, option(WHAT, "Compare what the script prints on each release.")
]
Env = Annotated[
    list[str] | None, option(WHERE, "Set a variable for the script.", "--env", metavar="NAME=VALUE")
]
Requirements = Annotated[
    list[Path] | None,
    option(
        WHERE, "Add the packages of a requirements file.", "--requirement", "-r", metavar="FILE"
    ),
]
InPlace = Annotated[
    bool, option(WHERE, "Run in your own folder, one trial at a time, not in a copy.", "--in-place")
]
Variant = Annotated[
    str | None, option(WHAT, "Only this variant; 'default' is the plain row.", metavar="NAME")
]
Trials = Annotated[int | None, option(LIMITS, "Trials for each script.", metavar="N", min=1)]
Timeout = Annotated[
    float | None, option(LIMITS, "Seconds for one trial.", metavar="S", min=0.1, max=1e6)
]
Memory = Annotated[
    int, option(LIMITS, "Memory for a script and its children.", metavar="MB", min=64)
]
Jobs = Annotated[
    int | None,
    option(
        LIMITS, "Scripts at a time; by default, all that fit.", "--jobs", "-j", metavar="N", min=1
    ),
]
Shard = Annotated[str | None, option(WHAT, "Only part I of N, from 1.", metavar="I/N")]
Resume = Annotated[bool, option(WHAT, "Carry on where it was stopped.", "--resume")]
Check = Annotated[bool, option(OUTPUT, "Write nothing to the record.", "--check")]
_PYTHON = "A Python for each release, or an interpreter whose environment to use as it is."
Python = Annotated[str | None, option(WHERE, _PYTHON, metavar="X.Y | EXE")]
PythonVersion = Annotated[str | None, option(WHERE, "A Python for each release.", metavar="X.Y")]
JUnit = Annotated[Path | None, _report_file("Also write JUnit XML.")]
Markdown = Annotated[Path | None, _report_file("Also write a summary in Markdown.")]
# Writes the file that either of those two options names.
save = reports.save
Json = Annotated[bool, option(OUTPUT, "Print one JSON object.", "--json")]
Quiet = Annotated[bool, option(OUTPUT, "Show no progress.", "--quiet", "-q", callback=_quieter)]
Verbose = Annotated[
    bool, option(OUTPUT, "Show each trial, with its log.", "--verbose", "-v", callback=_louder)
]
