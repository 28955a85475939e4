"""`tfrepro.api`."""

from typing import Annotated

from tfrepro.command_line.declaring import Positional, public
from tfrepro.features.names.asking import ask
from tfrepro.features.names.result import ApiResult, of_names
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.description import describe, keras_by_release


@public
def api(
    *words: Annotated[
        str, Positional("tf.estimator, an import line, or 'Model.fit(workers)'.", "NAME")
    ],
) -> ApiResult:
    """Show which releases have a name or an argument, and what to use instead.

    Several words are read as one line of code if they make one, so an import needs no quotes in a
    shell. Otherwise each is a name of its own.
    """
    names = Record(Suite.find()).names
    described = [describe(names, answer) for answer in ask(names, *words)]
    return of_names(described, keras_by_release(names))
