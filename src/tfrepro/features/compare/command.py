"""`tfrepro compare`."""

from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.command_line.output import OUT
from tfrepro.features.compare import result, upgrade
from tfrepro.features.compare.text import show as show_upgrade
from tfrepro.project.suite import Suite

commands = Commands()


@commands.add(ASK)
def compare(
    old: Annotated[str, Positional("The release you have, such as 2.12.", "OLD")],
    new: Annotated[str, Positional("The release you want.", "NEW")],
    device: options.Device = "cpu",
    variants: Annotated[bool, Flag("List variants' rows too.", names=("--variants",))] = False,
    names: Annotated[bool, Flag("List every name removed or added.", names=("--names",))] = False,
    json: options.Json = False,
) -> None:
    """Show what an upgrade breaks and heals, with what will hurt most first."""

    found = upgrade.between(Suite.find(), old, new, device, variants)
    if json:
        output.print_json(result.of_compare(found))
    else:
        show_upgrade(OUT, found, all_names=names)
