"""The commands that answer from the record alone: `diagnose`, `compare`, `stack` and others."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tfrepro.cli import options
from tfrepro.cli.options import OUT
from tfrepro.errors import Exit, HarnessError

commands = typer.Typer()


@commands.command(rich_help_panel=options.ASK)
def diagnose(
    file: Annotated[
        str,
        Argument(
            metavar="FILE | ERROR | -", help="A log, a JUnit file, a notebook, or the error itself."
        ),
    ] = "-",
    json: options.Json = False,
) -> None:
    """Explain the errors in a log or a traceback."""
    from tfrepro.answers.diagnose import findings
    from tfrepro.answers.diagnose.reading import read_log
    from tfrepro.project.suite import Suite
    from tfrepro.render.diagnose import show as show_matches

    if file == "-" and sys.stdin.isatty():
        options.log.info("Paste the error, then press Ctrl-D on a new line.")
    found = findings.diagnose(read_log(file), Suite.find())
    if json:
        from tfrepro.render import objects

        options.print_json(objects.of_diagnose(found))
    else:
        show_matches(OUT, found)


@commands.command(rich_help_panel=options.ASK)
def api(
    words: Annotated[
        list[str],
        Argument(metavar="NAME", help="tf.estimator, an import line, or 'Model.fit(workers)'."),
    ],
    json: options.Json = False,
) -> None:
    """Show which releases have a name or an argument, and what to use instead."""
    from tfrepro.answers.names.answer import ask
    from tfrepro.project.suite import Suite
    from tfrepro.render import names as render
    from tfrepro.results.surveys.names import Names

    names = Names.of(Suite.find())
    answers = ask(names, " ".join(words))
    if json:
        options.print_json(render.as_object(names, answers))
    else:
        render.show(OUT, names, answers)


@commands.command(rich_help_panel=options.ASK)
def scan(
    paths: Annotated[
        list[Path], Argument(metavar="PATH", help="Python files, notebooks and folders.")
    ],
    tf: Annotated[str, Option(metavar="SPEC", help="The releases, such as 2.19 or 2.12-2.19.")],
    start: Annotated[
        str | None, Option("--from", metavar="TF", help="Report only what this release has.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Read code without running it, and report the names and arguments that a release lacks.

    Exits 1 when there is a finding, and otherwise 2 when some code could not be read.
    """
    from tfrepro.answers.scan import findings
    from tfrepro.project.suite import Suite
    from tfrepro.render import scan as render

    def scan_and_print() -> Exit:
        found = findings.scan(Suite.find(), paths, tf, start)
        if json:
            options.print_json(render.as_object(found))
        else:
            render.show(OUT, found)
        return found.status

    # Leaving the block lets go of what filled the memory, so that the error can be printed.
    with suppress(MemoryError):
        raise typer.Exit(scan_and_print())
    gc.collect()
    raise HarnessError("scan ran out of memory; give it more, or fewer folders at a time")


@commands.command(rich_help_panel=options.ASK)
def compare(
    old: Annotated[str, Argument(metavar="OLD", help="The release you have, such as 2.12.")],
    new: Annotated[str, Argument(metavar="NEW", help="The release you want.")],
    device: options.Device = "cpu",
    variants: Annotated[bool, Option("--variants", help="List variants' rows too.")] = False,
    names: Annotated[bool, Option("--names", help="List every name removed or added.")] = False,
    json: options.Json = False,
) -> None:
    """Show what an upgrade breaks and heals, with what will hurt most first."""
    from tfrepro.answers import upgrade
    from tfrepro.project.suite import Suite
    from tfrepro.render import objects
    from tfrepro.render.upgrade import show as show_upgrade

    found = upgrade.between(Suite.find(), old, new, device, variants)
    if json:
        options.print_json(objects.of_compare(found))
    else:
        show_upgrade(OUT, found, all_names=names)


@commands.command(rich_help_panel=options.ASK)
def stack(
    tf: options.Release,
    wanted: Annotated[
        list[str] | None,
        Option("--with", metavar="REQ", help="Add a package, such as tensorflow-probability."),
    ] = None,
    python: Annotated[str | None, Option(metavar="X.Y", help="The Python to install for.")] = None,
    json: options.Json = False,
) -> None:
    """Print requirements that were seen to work with a release.

    Exits 1 when there is no such set.
    """
    from tfrepro.answers.stack import stack_for
    from tfrepro.project.suite import Suite
    from tfrepro.render import stack as render

    found = stack_for(Suite.find(), tf, wanted or (), python)
    if json:
        options.print_json(render.as_object(found))
    elif found.exists:
        OUT.say(render.as_requirements(found))
    else:
        # Not on standard output, which may be on its way into a requirements file.
        options.ERRORS.say("\n".join(render.why_none(found)))
    raise typer.Exit(Exit.OK if found.exists else Exit.CHANGED)


@commands.command("list", rich_help_panel=options.ASK)
def list_repros(json: options.Json = False) -> None:
    """List the repros."""
    from tfrepro.project.suite import Suite

    repros = (suite := Suite.find()).repros
    if json:
        from tfrepro.render import objects
        from tfrepro.results.sources import recorded_statuses

        statuses = recorded_statuses(suite, repros)
        options.print_json({"repros": [objects.of_repro(r, statuses[r.id]) for r in repros]})
    else:
        OUT.table(
            [""] * 4, ([r.id, r.library or "", r.kind, " ".join(r.title.split())] for r in repros)
        )


@commands.command(rich_help_panel=options.ASK)
def show(repro_id: Annotated[str, Argument(metavar="ID", help="As `list` gives it.")]) -> None:
    """Show a repro's cause, recorded verdicts and workarounds."""
    from tfrepro.project.suite import Suite
    from tfrepro.render import terminal
    from tfrepro.results.sources import recorded_table

    # `diagnose` names bundled failures in any suite.
    suite = Suite.find().or_bundled(repro_id)
    for repro in suite.catalogue.select([repro_id]):
        (on_gpu,) = recorded_table(suite, [repro], device="gpu").entries
        terminal.show_repro(OUT, recorded_table(suite, [repro]), on_gpu)
