"""`tfrepro site`."""

from pathlib import Path
from typing import Annotated

from tfrepro.command_line import output
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag, Positional
from tfrepro.errors import InputError
from tfrepro.project.suite import Suite
from tfrepro.site import folder

commands = Commands()


@commands.add(KEEP)
def site(
    out: Annotated[Path, Positional("The folder to write.", "OUT")],
    url: Annotated[str, Flag("Where it will be served.", metavar="ADDRESS")] = "",
) -> None:
    """Build the static site from the results saved in results/."""

    from tfrepro.site import pages  # Slow to import, and `--help` loads every command.

    if url and not url.startswith(("https://", "http://")):
        raise InputError(f"--url: '{url}' is not an address; begin it with https://")
    written = pages.render_site(Suite.find(), url, output.log.warning)
    folder.write_folder(out, written)
    print(f"Wrote {len(written)} files; open {out / 'index.html'}")
