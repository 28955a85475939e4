import datetime
import json
import shutil
from functools import reduce
from itertools import permutations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.records import DAY, ENVIRONMENT, LOCK, add_recorded, cell, record
from tfrepro.project.suite import Suite
from tfrepro.record.format import Edge, ReleaseRecord, RowEdges
from tfrepro.record.merge import merged_release
from tfrepro.record.store import Store
from tfrepro.record.update import updated_release

EMPTY = ReleaseRecord(format=1, release="2.8.1", platform="linux-x86_64", device="cpu")
RECORD = "results/linux-x86_64/cpu/2.8.1.json"

runs = st.dictionaries(st.sampled_from("abc"), st.sampled_from("pfo"))


def after_run(before, letters, days=0):
    date = DAY + datetime.timedelta(days)
    cells = [
        cell(SimpleNamespace(id=name, digest="now", workarounds={}), "2.8.1", letter, date=date)
        for name, letter in letters.items()
    ]
    return updated_release(before, cells, {LOCK: ENVIRONMENT}, date)


def merged(before, *parts):
    return merged_release(before, parts, lambda cell: cell.script == "now")


@given(runs, st.lists(st.tuples(runs, st.integers(0, 2), st.booleans()), max_size=3))
def test_a_merge_is_idempotent_independent_of_order_and_erases_nothing(first, jobs):
    base = after_run(EMPTY, first)
    parts = [after_run(base if had_record else EMPTY, run, day) for run, day, had_record in jobs]
    result = merged(base, *parts)
    assert all(merged(base, *order) == result for order in permutations(parts))
    assert merged(result, *parts) == result
    assert {c.row for c in result.cells} == {c.row for r in (base, *parts) for c in r.cells}


@given(runs, runs, st.integers(0, 1))
def test_shards_merged_one_by_one_give_what_a_single_run_records(first, second, days):
    base = after_run(EMPTY, first)
    shards = [after_run(base, {name: letter}, days) for name, letter in second.items()]
    for order in permutations(shards):
        assert reduce(merged, order, base).cells == after_run(base, second, days).cells


def test_a_job_that_had_no_record_still_leaves_its_change_in_the_history():
    earlier, later = after_run(EMPTY, {"a": "f"}), after_run(EMPTY, {"a": "p"}, days=1)
    for one, other in permutations([earlier, later]):
        [change] = merged(one, other).cells[0].history
        assert (change.before, change.after) == ("fail", "pass")


def test_within_one_day_the_cell_of_the_present_script_wins():
    stale, current = after_run(EMPTY, {"a": "*"}), after_run(EMPTY, {"a": "f"})
    assert merged(stale, current).cells == merged(current, stale).cells == current.cells


@pytest.fixture
def part(tfrepro, tmp_path):
    """A copy of the suite, in which a job has seen the bug fixed everywhere."""
    path = add_recorded(tfrepro.root, "boom", "ffff")
    copy = shutil.copytree(tfrepro.root, tmp_path / "part")
    record(copy, path, "pppp")
    return copy


def test_records_and_edges_are_merged_and_the_table_follows(tfrepro, part):
    row = RowEdges(script="x", date=DAY, edges=(Edge(kind="fixed", before="2.8.0", after="2.8.1"),))
    Store(Suite(part, writable=True)).write_edges("boom", row)
    assert tfrepro("merge", part / "results").status == 0
    assert tfrepro.recorded("2.11.0")["boom", None]["verdict"] == "pass"
    assert Store(Suite(tfrepro.root, writable=True)).read_edges("boom").rows == (row,)
    assert tfrepro("table", "--check").status == 0
    before = tfrepro.snapshot()
    assert "Files changed: 0" in tfrepro("merge", part).stdout
    assert tfrepro.snapshot() == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: text.replace('"pass"', '"error"'),
        lambda text: json.dumps(json.loads(text) | {"format": 2}),
        lambda text: json.dumps(json.loads(text) | {"platform": "../elsewhere"}),
        lambda text: json.dumps(json.loads(text) | {"release": "2.9.4"}),
    ],
)
def test_a_corrupt_or_missing_part_is_named_and_costs_only_itself(tfrepro, part, spoil):
    (part / RECORD).write_text(spoil((part / RECORD).read_text()))
    before = (tfrepro.root / RECORD).read_bytes()
    result = tfrepro("merge", "absent", part)
    assert result.status == 2
    missing, corrupt = result.stderr.splitlines()
    assert "absent: no such file" in missing
    assert "2.8.1.json" in corrupt
    assert (tfrepro.root / RECORD).read_bytes() == before
    assert tfrepro.recorded("2.9.4")["boom", None]["verdict"] == "pass"
    assert not (tfrepro.root / "elsewhere").exists()
