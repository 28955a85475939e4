"""`tfrepro list` and `tfrepro show`."""

from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Positional
from tfrepro.command_line.output import OUT
from tfrepro.features.catalogue import result
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.text import terminal

commands = Commands()


@commands.add(ASK, "list")
def list_repros(json: options.Json = False) -> None:
    """List the repros."""

    repros = (suite := Suite.find()).repros
    if json:
        statuses = Record(suite).statuses(repros)
        output.print_json({"repros": [result.of_repro(r, statuses[r.id]) for r in repros]})
    else:
        OUT.table(
            [""] * 4, ([r.id, r.library or "", r.kind, " ".join(r.title.split())] for r in repros)
        )


@commands.add(ASK)
def show(repro_id: Annotated[str, Positional("As `list` gives it.", "ID")]) -> None:
    """Show a repro's cause, recorded verdicts and workarounds."""

    # `diagnose` names bundled failures in any suite.
    suite = Suite.find().or_bundled(repro_id)
    for repro in suite.catalogue.select([repro_id]):
        (on_gpu,) = Record(suite).table([repro], device="gpu").entries
        terminal.show_repro(OUT, Record(suite).table([repro]), on_gpu)
