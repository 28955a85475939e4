"""`tfrepro compare`."""

import sys
from collections.abc import Callable
from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Flag
from tfrepro.errors import Exit
from tfrepro.features.compare import function, summary, text
from tfrepro.features.compare.result import CompareResult

commands = Commands()


@commands.add(ASK, calls=function.compare)
def compare(
    call: Callable[[], CompareResult],
    everything: Annotated[bool, Flag("Print the whole report.", names=("--all",))] = False,
    names: Annotated[bool, Flag("As --all, with every name removed or added.")] = False,
    behaviour: Annotated[bool, Flag("As --all, with every change of behaviour.")] = False,
    json: options.Json = False,
) -> None:
    """It needs no TensorFlow and no network. Exits 2 when a release has no saved results."""
    with output.working("Comparing"):
        result = call()
    for note in result.notes:
        output.log.warning("note: %s", note)
    if json:
        output.print_json(result)
    else:
        summary.show_story(output.OUT, result)
        if everything or names or behaviour:
            text.show(output.OUT, result, all_names=names, all_behaviour=behaviour)
        else:
            summary.show_changes(output.OUT, result)
        output.OUT.say(f"Next: {summary.next_step(result)}")
    if not result.is_recorded:
        sys.exit(Exit.BAD_INPUT)
