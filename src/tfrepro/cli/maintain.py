"""Commands for those who keep a suite: `new`, `lock`, `table` and `lint`."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.environments.locks.store import Locks
from tfrepro.environments.releases import find_releases
from tfrepro.errors import Exit, HarnessError, InputError, explain
from tfrepro.results.store import Store

if TYPE_CHECKING:
    from tfrepro.project.suite import Suite

commands = typer.Typer()
Check = Annotated[bool, Option("--check", help="Write nothing; exit 1 if it is out of date.")]


@commands.command()
def new(
    repro_id: Annotated[str, Argument(metavar="ID")],
    library: Annotated[str, Option(help="The folder under repros/.")] = "core",
) -> None:
    """Start a repro from a template. Outside a suite, this starts a suite here."""
    from tfrepro import files
    from tfrepro.project.catalogue.loader import script_paths
    from tfrepro.project.catalogue.repro import id_of
    from tfrepro.project.catalogue.template import TEMPLATE
    from tfrepro.project.suite import Suite

    for name in (repro_id, library):
        if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 100:
            example = "-".join(re.findall(r"[a-z][a-z0-9]*", name.lower()))[:60] or "lost-weights"
            raise InputError(f"{name!r} cannot be a name; use lower case, like '{example}'")
    suite = Suite.find()
    folder = (suite.root if suite.writable else Path.cwd()) / "repros"
    path = folder / library / f"{repro_id.replace('-', '_')}.py"
    if taken := [other for other in script_paths(folder) if id_of(other) == id_of(path)]:
        raise InputError(f"{taken[0]}: already has the id '{id_of(path)}'; choose another")
    files.write_text(path, TEMPLATE)
    print(f"Wrote {os.path.relpath(path)}. Fill in its TODOs, then try it:")
    print(f"  tfrepro run {id_of(path)} --check")


@commands.command()
def lock(tf: options.Releases = None, check: Check = False) -> None:
    """Resolve the locks that are missing or out of date; without --tf, for every release."""
    from tfrepro import files
    from tfrepro.workflows import locking

    suite = own_suite()
    releases, locks = find_releases(suite, tf or "all"), Locks(suite)
    if check:
        wanted = locking.wanted_locks(suite, releases)
        stale = [path for path in wanted if not locking.is_current(suite, path, wanted[path])]
        stale += [] if tf else locking.unwanted_locks(suite, wanted)
        _report([f"{os.path.relpath(path)}: out of date; run `tfrepro lock`" for path in stale])
        return

    failures = 0
    for path, spec in locking.wanted_locks(suite, releases).items():
        if not locking.is_current(suite, path, spec):
            try:
                files.write_text(path, locks.get(spec).render())
                print(f"locked {spec.label}")
            except HarnessError as error:
                failures += 1
                print(f"error: {explain(error)}", file=sys.stderr)
    if failures:
        raise typer.Exit(Exit.ERROR)
    if not tf:
        for path in locking.unwanted_locks(suite, locking.wanted_locks(suite, releases)):
            path.unlink()
            print(f"removed {os.path.relpath(path)}")
    print("The locks are up to date.")


@commands.command()
def table(
    check: Check = False,
    prune: Annotated[
        bool, Option("--prune", help="First forget the rows that are no longer in the catalogue.")
    ] = False,
) -> None:
    """Write the Markdown table and the schemas again from results/."""
    from tfrepro.planning.cells import row_keys, row_name
    from tfrepro.render import generated

    suite = own_suite()
    if prune and not check:
        generated.validate_inputs(suite)
        stores = (Store(suite, generated.table_platform(suite), on) for on in ("cpu", "gpu"))
        gone = {row for store in stores for row in store.keep_only(row_keys(suite.repros))}
        print(f"Forgot {', '.join(sorted(map(row_name, gone))) or 'nothing'}.")
    outdated = [os.path.relpath(path) for path in generated.outdated(suite)]
    if check:
        _report([f"{path}: out of date; run `tfrepro table`" for path in outdated])
    else:
        generated.refresh(suite)
        print(f"Wrote {', '.join(outdated)}." if outdated else "The table is up to date.")


@commands.command()
def lint() -> None:
    """Check that every repro is fit to publish, and recorded on every release."""
    from tfrepro.answers.gaps import gaps
    from tfrepro.project.catalogue.lint import problems
    from tfrepro.project.suite import Suite
    from tfrepro.render.generated import table_platform
    from tfrepro.results.sources import recorded_table

    suite = Suite.find()
    entries = recorded_table(suite, platform=table_platform(suite)).entries
    _report(
        [
            f"{os.path.relpath(entry.repro.path)}: {problem}"
            for entry in entries
            for problem in (*problems(entry.repro), *gaps(entry))
        ]
    )
    print(f"All {len(entries)} repros are in order.")


def own_suite() -> "Suite":
    from tfrepro.project.suite import Suite

    suite = Suite.find()
    if not suite.writable:
        raise InputError("there is no repros/ folder here; start a suite with `tfrepro new ID`")
    return suite


def _report(problems: list[str]) -> None:
    if problems:
        print("\n".join(problems))
        raise typer.Exit(Exit.CHANGED)
