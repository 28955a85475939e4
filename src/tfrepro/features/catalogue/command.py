"""`tfrepro list` and `tfrepro show`."""

from collections.abc import Callable

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.features.catalogue import function, text
from tfrepro.features.catalogue.result import ListResult, ShowResult

commands = Commands()


@commands.add(ASK, "list", calls=function.list_repros)
def list_repros(call: Callable[[], ListResult], json: options.Json = False) -> None:
    """In a suite of your own, they are yours and not the bundled ones."""
    if json:
        output.print_json(call())
    else:
        text.show_list(output.OUT, call())


@commands.add(ASK, calls=function.show)
def show(call: Callable[[], ShowResult], json: options.Json = False) -> None:
    """A bundled repro is found in a suite of your own too."""
    if json:
        output.print_json(call())
    else:
        text.show(output.OUT, call())
