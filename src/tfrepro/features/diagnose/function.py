"""`tfrepro.diagnose`."""

from collections.abc import Iterable

from tfrepro.command_line.declaring import public
from tfrepro.features.diagnose.diagnosis import diagnose_log
from tfrepro.features.diagnose.reading import unpack
from tfrepro.features.diagnose.result import DiagnoseResult
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record

# The table that was used last, by the state of the files that it was made from.
_last_table: dict[tuple[Suite, str], RuleTable] = {}


@public
def diagnose(text: str | Iterable[str]) -> DiagnoseResult:
    """Explain the errors in a log or a traceback. A long log may be given in pieces.

    Of a notebook's JSON, only the outputs are read, and of JUnit XML only the text.
    """
    pieces = [text] if isinstance(text, str) else text
    return diagnose_log(unpack(pieces), _current_table())


def _current_table() -> RuleTable:
    """Open the table of the suite around the working directory, unless it is open already."""
    record = Record(Suite.find())
    if record.index.state is None:
        return RuleTable(record)
    key = (record.suite, record.index.state)
    table = _last_table.get(key) or RuleTable(record)
    _last_table.clear()
    _last_table[key] = table
    return table
