"""The commands for those who keep a suite: `lock`, `table`, `lint` and `site`."""

from os.path import relpath
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.errors import Exit, InputError

commands = typer.Typer()
Check = Annotated[bool, Option("--check", help="Write nothing; exit 1 if it is out of date.")]


@commands.command(rich_help_panel=options.KEEP)
def lock(tf: options.Releases = None, check: Check = False) -> None:
    """Resolve the locks that are missing or out of date."""
    from tfrepro.project.suite import Suite
    from tfrepro.workflows import locking

    suite = Suite.own()
    if check:
        stale = locking.outdated(suite, tf)
        _report([f"{relpath(path)}: out of date; run `tfrepro lock`" for path in stale])
        return
    for done in locking.update(suite, tf):
        print(f"removed {relpath(done)}" if isinstance(done, Path) else f"locked {done.label}")
    print("The locks are up to date.")


@commands.command(rich_help_panel=options.KEEP)
def table(
    check: Check = False,
    prune: Annotated[bool, Option("--prune", help="First forget deleted repros' cells.")] = False,
) -> None:
    """Write the Markdown table and the schemas again from results/."""
    from tfrepro.planning.cells import row_name
    from tfrepro.project.suite import Suite
    from tfrepro.render import generated
    from tfrepro.results.sources import forget_deleted

    suite = Suite.own()
    outdated = list(map(relpath, generated.outdated(suite)))
    if check:
        _report([f"{path}: out of date; run `tfrepro table`" for path in outdated])
        return
    if prune:
        print(f"Forgot {', '.join(sorted(map(row_name, forget_deleted(suite)))) or 'nothing'}.")
    generated.refresh(suite)
    print(f"Wrote {', '.join(outdated)}." if outdated else "The table is up to date.")


@commands.command(rich_help_panel=options.KEEP)
def lint() -> None:
    """Check that every repro is fit to publish, and fully recorded."""
    from tfrepro.answers.gaps import gaps
    from tfrepro.project.catalogue.lint import problems
    from tfrepro.project.probes import load_probes
    from tfrepro.project.suite import Suite
    from tfrepro.results.sources import recorded_table

    load_probes((suite := Suite.find()).surveys("packages"))
    entries = recorded_table(suite).entries
    found = ((e.repro.path, text) for e in entries for text in (*problems(e.repro), *gaps(e)))
    _report([f"{relpath(path)}: {text}" for path, text in found])
    print(f"All {len(entries)} {'' if suite.writable else 'bundled '}repros are in order.")


@commands.command(rich_help_panel=options.KEEP)
def site(
    out: Annotated[Path, Argument(metavar="OUT", help="The folder to write.")],
    url: Annotated[str, Option(metavar="ADDRESS", help="Where it will be served.")] = "",
) -> None:
    """Build the static site from the record."""
    from tfrepro.project.suite import Suite
    from tfrepro.render.site import folder, pages

    if url and not url.startswith(("https://", "http://")):
        raise InputError(f"--url: '{url}' is not an address; begin it with https://")
    written = pages.render_site(Suite.find(), url, options.log.warning)
    folder.write_folder(out, written)
    print(f"Wrote {len(written)} files; open {out / 'index.html'}")


def _report(found: list[str]) -> None:
    if found:
        print("\n".join(found))
        raise typer.Exit(Exit.CHANGED)
