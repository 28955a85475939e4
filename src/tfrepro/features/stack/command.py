"""`tfrepro stack`."""

import sys
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Flag
from tfrepro.command_line.output import OUT
from tfrepro.errors import Exit
from tfrepro.features.stack import text as render
from tfrepro.features.stack.choosing import stack_for
from tfrepro.project.suite import Suite

commands = Commands()


@commands.add(ASK)
def stack(
    tf: options.Release,
    wanted: Annotated[
        list[str] | None,
        Flag("Add a package, such as tensorflow-probability.", names=("--with",), metavar="REQ"),
    ] = None,
    python: Annotated[str | None, Flag("The Python to install for.", metavar="X.Y")] = None,
    json: options.Json = False,
) -> None:
    """Print requirements that were seen to work with a release.

    Exits 1 when there is no such set.
    """

    found = stack_for(Suite.find(), tf, wanted or (), python)
    if json:
        output.print_json(render.as_object(found))
    elif found.exists:
        OUT.say(render.as_requirements(found))
    else:
        # Not on standard output, which may be on its way into a requirements file.
        output.ERRORS.say("\n".join(render.why_none(found)))
    sys.exit(Exit.OK if found.exists else Exit.CHANGED)
