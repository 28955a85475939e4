"""`tfrepro list` and `tfrepro show`."""

import sys
from typing import Annotated

import typer
from typer import Argument

from tfrepro.cli import options

commands = typer.Typer()


@commands.command("list")
def list_repros(json: options.Json = False) -> None:
    """List the repros."""
    from tfrepro.project.suite import Suite

    repros = Suite.find().repros
    if json:
        described = [
            {
                "repro": repro.id,
                "title": repro.title,
                "source": repro.settings.source,
                "library": repro.library,
                "kind": repro.kind,
                "upstream": repro.settings.upstream,
                "variants": [variant.name for variant in repro.settings.variants],
            }
            for repro in repros
        ]
        options.print_json({"repros": described})
        return
    id_width = max((len(repro.id) for repro in repros), default=0)
    library_width = max((len(repro.library or "") for repro in repros), default=0)
    for repro in repros:
        title = "".join(c if c.isprintable() else " " for c in repro.title)
        print(f"{repro.id:{id_width}}  {repro.library:{library_width}}  {repro.kind:12}  {title}")


@commands.command()
def show(repro_id: Annotated[str, Argument(metavar="ID")]) -> None:
    """Show a repro's cause, recorded verdicts and workarounds."""
    from tfrepro.project.suite import Suite
    from tfrepro.render import terminal
    from tfrepro.render.generated import table_platform
    from tfrepro.results.sources import recorded_table
    from tfrepro.verdicts.judge import Verdict

    suite, out = Suite.find(), terminal.Terminal(sys.stdout)
    for repro in suite.catalogue.select([repro_id]):
        table = recorded_table(suite, [repro], platform=table_platform(suite))
        out.say((repro.id, "bold"), f": {repro.title}\n")
        out.paragraph(repro.cause)
        out.say()
        terminal.show_advice(out, table.entries[0])
        facts = {
            "Source": repro.settings.source,
            "Upstream": repro.settings.upstream,
            "Script": repro.path,
            "Runs": f"fresh, since {repro.needs_fresh}" if repro.needs_fresh else "forked",
        }
        out.say(*(f"\n  {name + ':':9} {value}" for name, value in facts.items() if value))
        terminal.show_grid(out, table)
        terminal.show_ranges(out, table)
        terminal.show_details(out, table.rows, set(Verdict) - {Verdict.PASS})
