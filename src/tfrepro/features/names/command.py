"""`tfrepro api`."""

from typing import Annotated

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import ASK, Commands
from tfrepro.command_line.declaring import Positional
from tfrepro.command_line.output import OUT
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.api import words as render
from tfrepro.record.surveys.api.answer import ask

commands = Commands()


@commands.add(ASK)
def api(
    words: Annotated[
        list[str],
        Positional("tf.estimator, an import line, or 'Model.fit(workers)'.", "NAME"),
    ],
    json: options.Json = False,
) -> None:
    """Show which releases have a name or an argument, and what to use instead."""

    names = Record(Suite.find()).names
    answers = ask(names, " ".join(words))
    if json:
        output.print_json(render.as_object(names, answers))
    else:
        render.show(OUT, names, answers)
