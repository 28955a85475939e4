"""Options that several commands share, and the two streams that they print to."""

import json
import logging
import sys
from typing import Annotated, Any

from pydantic_core import to_jsonable_python
from typer import Argument, Option

from tfrepro import formats
from tfrepro.render.progress import Progress
from tfrepro.render.terminal import Terminal

log = logging.getLogger("tfrepro")
OUT, PROGRESS = Terminal(sys.stdout), Progress()

# The groups in `--help`: of commands, and of options.
RUN, ASK, KEEP, MACHINE = "Run things", "Ask the record", "Keep a suite", "This machine"
WHAT, WHERE, LIMITS, OUTPUT = "What to run", "Where", "Trials and limits", "Results"


def option(group: str, text: str, *names: str, **more: Any) -> Any:
    """Declare an option, with its group in `--help` and its description."""
    return Option(*names, help=text, rich_help_panel=group, **more)


def print_json(data: object) -> None:
    """Print models and dataclasses as one JSON object."""
    print(json.dumps(to_jsonable_python(data), indent=1))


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
    str | None, option(WHAT, "Fail when, and only when, the output has this.", metavar="REGEX")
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
Json = Annotated[bool, option(OUTPUT, "Print one JSON object.", "--json")]
Quiet = Annotated[bool, option(OUTPUT, "Show no progress.", "--quiet", "-q", callback=_quieter)]
Verbose = Annotated[
    bool, option(OUTPUT, "Show each trial, with its log.", "--verbose", "-v", callback=_louder)
]
