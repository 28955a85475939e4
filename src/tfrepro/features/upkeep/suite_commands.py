"""The commands for those who keep a suite: `lock`, `table` and `lint`."""

import sys
from os.path import relpath
from pathlib import Path
from typing import Annotated

from tfrepro.command_line import options
from tfrepro.command_line.commands import KEEP, Commands
from tfrepro.command_line.declaring import Flag
from tfrepro.errors import Exit
from tfrepro.features.upkeep import forgetting, linting, locking
from tfrepro.planning.cells import row_name
from tfrepro.project.suite import Suite
from tfrepro.record.tables import forget_deleted
from tfrepro.record.text import generated

commands = Commands()
Check = Annotated[bool, Flag("Write nothing; exit 1 if it is out of date.", names=("--check",))]


@commands.add(KEEP)
def lock(tf: options.Releases = None, check: Check = False) -> None:
    """Resolve the locks that are missing or out of date."""

    suite = Suite.own()
    if check:
        stale = locking.outdated(suite, tf)
        _exit_if_any([f"{relpath(path)}: out of date; run `tfrepro lock`" for path in stale])
        return
    for done in locking.update(suite, tf):
        print(f"removed {relpath(done)}" if isinstance(done, Path) else f"locked {done.label}")
    print("The locks are up to date.")


@commands.add(KEEP)
def table(
    check: Check = False,
    prune: Annotated[
        bool, Flag("First forget deleted repros' results.", names=("--prune",))
    ] = False,
    forget: Annotated[
        str | None,
        Flag("First remove the results of a release that has left the matrix.", metavar="RELEASE"),
    ] = None,
) -> None:
    """Write the Markdown table and the schemas again from results/."""

    suite = Suite.own()
    outdated = list(map(relpath, generated.outdated(suite)))
    if check:
        _exit_if_any([f"{path}: out of date; run `tfrepro table`" for path in outdated])
        return
    if prune:
        print(f"Forgot {', '.join(sorted(map(row_name, forget_deleted(suite)))) or 'nothing'}.")
    if forget:
        forgetting.forget_release(suite, forget)
        print(f"Forgot the results of {forget}.")
    generated.refresh(suite)
    print(f"Wrote {', '.join(outdated)}." if outdated else "The table is up to date.")


@commands.add(KEEP)
def lint() -> None:
    """Check that every repro is fit to publish, and fully recorded."""
    suite = Suite.find()
    by_repro = linting.lint(suite)
    lines = []
    for path, problems in by_repro.items():
        lines += [f"{relpath(path)}: {problem}" for problem in problems]
    _exit_if_any(lines)
    print(f"All {len(by_repro)} {'' if suite.writable else 'bundled '}repros are in order.")


def _exit_if_any(found: list[str]) -> None:
    if found:
        print("\n".join(found))
        sys.exit(Exit.CHANGED)
