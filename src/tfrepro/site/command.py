"""`tfrepro site`."""

import re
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
    manual: Annotated[bool, Flag("Link to the manual, which you put in OUT/manual.")] = False,
    repository: Annotated[
        str,
        Flag(
            "tfrepro's git repository, from which the pages say to install it.", metavar="ADDRESS"
        ),
    ] = "",
) -> None:
    """Build the static site from the results saved in results/."""

    from tfrepro.site import pages  # Slow to import, and `--help` loads every command.

    for flag, address in (("--url", url), ("--repository", repository)):
        if address and not address.startswith(("https://", "http://")):
            raise InputError(f"{flag}: '{address}' is not an address; begin it with https://")
        if re.match(r"https?://[^/]*@", address):
            problem = f"{flag}: the address has a login, which the site would publish"
            raise InputError(problem, "leave out all from // to @")
    publication = pages.Publication(f"{url.rstrip('/')}/" if url else "", manual, repository)
    with output.working("Building the site"):
        written = pages.render_site(Suite.find(), publication, output.log.warning)
        folder.write_folder(out, written)
    print(f"Wrote {len(written)} files; open {out / 'index.html'}")
