"""`tfrepro diagnose`, `tfrepro compare` and `tfrepro site`: answers from the record alone."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.errors import InputError

commands = typer.Typer()


@commands.command()
def diagnose(
    file: Annotated[
        str, Argument(metavar="[FILE | -]", help="A log or a notebook.", show_default=False)
    ] = "-",
    json: options.Json = False,
) -> None:
    """List the known failures that match a log or a traceback, best first."""
    from tfrepro.answers.diagnose import findings
    from tfrepro.answers.diagnose.reading import read_log
    from tfrepro.project.suite import Suite
    from tfrepro.render import diagnose as report
    from tfrepro.render.terminal import Terminal

    notes = Terminal(sys.stderr)
    if file == "-" and sys.stdin.isatty():
        notes.say("Paste the error, then press Ctrl-D on a new line.")
    found = findings.diagnose(read_log(file), Suite.find(), notes.say)
    if json:
        options.print_json({"matches": list(map(findings.as_json, found))})
    else:
        report.show(Terminal(sys.stdout), found)


@commands.command()
def compare(
    old: Annotated[str, Argument(metavar="OLD", help="The release you have, such as 2.12.")],
    new: Annotated[str, Argument(metavar="NEW", help="The release you want.")],
    device: options.DeviceName = "cpu",
    variants: Annotated[bool, Option("--variants", help="List variants' rows too.")] = False,
    json: options.Json = False,
) -> None:
    """Show what breaks, heals and stays between two releases."""
    from tfrepro import versions
    from tfrepro.answers import upgrade
    from tfrepro.project.matrix.selection import expand
    from tfrepro.project.suite import Suite
    from tfrepro.render.generated import table_platform
    from tfrepro.render.terminal import Terminal
    from tfrepro.results.sources import recorded_table

    suite = Suite.find()

    def column(spec: str) -> str:
        first, *others = expand(suite.matrix, spec)
        if others:
            raise InputError(f"'{spec}' is several releases; name one, such as {first}")
        return versions.column(first)

    old, new = column(old), column(new)
    platform = table_platform(suite)
    table = recorded_table(suite, platform=platform, device=device, columns=[old, new])
    for tf, record in table.records.items():
        if not record.cells:
            nearest = [c for c in suite.matrix.columns if versions.minor(c) == versions.minor(tf)]
            advice = f", or compare {nearest[0]}" if nearest and tf not in nearest else ""
            command = f"tfrepro run --tf {tf}{' --device gpu' * (device == 'gpu')}"
            print(f"note: {tf} has no record; measure it with `{command}`{advice}", file=sys.stderr)
    found = upgrade.compare(table, old, new, variants=variants)
    if json:
        options.print_json(upgrade.as_json(found, old, new))
    else:
        upgrade.show(Terminal(sys.stdout), found, table, old, new)


@commands.command()
def site(
    out: Annotated[Path, Argument(metavar="OUT", help="The folder to write.")],
    url: Annotated[
        str, Option(metavar="ADDRESS", help="Where it will be served, for the feed's links.")
    ] = "",
) -> None:
    """Build the static site from the record."""
    from tfrepro.project.suite import Suite
    from tfrepro.render.site.folder import write_folder
    from tfrepro.render.site.pages import render_site
    from tfrepro.render.terminal import Terminal

    if url and not url.startswith(("https://", "http://")):
        raise InputError(f"--url: '{url}' is not an address; begin it with https://")
    pages = render_site(Suite.find(), url, Terminal(sys.stderr).say)
    write_folder(out, pages)
    print(f"Wrote {len(pages)} files; open {out / 'index.html'}")
