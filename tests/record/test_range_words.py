import ast
from pathlib import Path

import pytest

from tests.record.test_ranges import COLUMNS, row
from tests.support.records import DAY
from tfrepro.project.catalogue.metadata import Settings
from tfrepro.project.catalogue.repro import Repro
from tfrepro.record.format import CellRecord
from tfrepro.record.table import Entry, TableRow
from tfrepro.record.text.ranges import appeared, fixed


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("ppppp", [("–", "–")]),
        ("pFFpp", [("2.9", "2.11")]),
        ("FFppp", [("≤ 2.8", "2.10")]),
        ("ssFpp", [("≤ 2.10", "2.11")]),
        ("pkFFF", [("2.9", "not fixed as of 2.12")]),
        ("pFFoo", [("2.9", "not fixed: another error after 2.10")]),
        ("pFFss", [("2.9", "not fixed as of 2.10")]),
        ("pFosp", [("2.9", "after 2.9, by 2.12")]),
        ("p.F.p", [("after 2.8, by 2.10", "after 2.10, by 2.12")]),
        ("FoFpp", [("≤ 2.8", "2.11")]),
        ("FpFpF", [("≤ 2.8", "2.9"), ("2.10", "2.11"), ("2.12", "not fixed as of 2.12")]),
    ],
)
def test_appeared_and_fixed(letters, expected):
    cells = {
        tf: CellRecord(repro="a", tf=tf, verdict=verdict, script="", backend="local", date=DAY)
        for tf, verdict in row(letters).items()
    }
    repro = Repro("a", Path("a.py"), "", ast.parse(""), Settings(title="It fails"))
    entry = Entry(repro, [TableRow(repro, None, COLUMNS, cells)])
    found = (words(entry, entry.rows[0]).split("; ") for words in (appeared, fixed))
    assert list(zip(*found, strict=True)) == expected
