"""The index keeps derived data, and never gives a stale answer."""

import os
import subprocess
import sys

import pytest

from tfrepro.project.suite import Suite
from tfrepro.record import fingerprint
from tfrepro.record.index import Index
from tfrepro.versions import ReleaseSet


@pytest.fixture
def note(tmp_path, monkeypatch):
    """The one file of a suite, which counts as settled as soon as it is written."""
    monkeypatch.setenv("TFREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(fingerprint, "SETTLING_SECONDS", 0)
    path = tmp_path / "suite" / "repros" / "note.txt"
    path.parent.mkdir(parents=True)
    path.write_text("old")
    return path


class Reader:
    """Reads the suite's file through a new index each time, and counts the builds."""

    def __init__(self, note):
        self.note, self.builds = note, 0

    def build(self, suite):
        self.builds += 1
        return (suite.root / "repros" / self.note.name).read_text()

    def index(self):
        return Index(Suite(self.note.parents[1]))

    def read(self):
        return self.index().get("note", self.build)


def test_an_entry_is_built_once_and_nothing_is_written_in_the_suite(note):
    reader = Reader(note)
    assert [reader.read(), reader.read(), reader.builds] == ["old", "old", 1]
    assert sorted(note.parents[1].rglob("*")) == [note.parent, note]


def test_an_edit_is_seen_even_if_it_keeps_the_size_and_the_time(note, tmp_path):
    reader, before = Reader(note), note.stat()
    reader.read()
    while note.stat().st_ctime_ns == before.st_ctime_ns:
        note.write_text("new")
        os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert reader.read() == "new"
    assert len(list(tmp_path.glob("cache/*/index/*/"))) == 1, "the old state is removed"


def test_nothing_is_kept_of_a_file_that_may_change_again_within_the_same_tick(note, monkeypatch):
    monkeypatch.setattr(fingerprint, "SETTLING_SECONDS", 24 * 3600)
    reader = Reader(note)
    assert [reader.read(), reader.read(), reader.builds] == ["old", "old", 2]


def test_nothing_is_kept_if_a_file_changes_during_the_build(note):
    index = Reader(note).index()
    index.get("note", lambda suite: note.write_text("longer"))
    assert not index.folder.exists()


def test_a_change_to_the_code_makes_a_new_state(note, tmp_path, monkeypatch):
    module = tmp_path / "package" / "module.py"
    module.parent.mkdir()
    monkeypatch.setattr(fingerprint, "_PACKAGE", module.parent)
    reader = Reader(note)
    for source in ("first", "the second"):
        module.write_text(source)
        assert reader.index().state is None, "this process has loaded other code"
        loaded = fingerprint._stamp(fingerprint._list_code())
        monkeypatch.setattr(fingerprint, "_CODE_AS_LOADED", loaded)
        reader.read()
        reader.read()
    assert reader.builds == 2


def test_it_answers_when_the_cache_cannot_be_written(note, monkeypatch):
    monkeypatch.setenv("TFREPRO_CACHE", str(note / "below a file" / "tfrepro-cache"))
    reader = Reader(note)
    assert reader.read() == "old"
    assert reader.index().tables("rows", lambda suite: {"a": {"b": 1}})["a"]["b"] == 1


def test_a_damaged_entry_is_built_again(note):
    reader, tables = Reader(note), {"a": {"z": [1], "b": {"c": 2}}}
    reader.read()
    reader.index().tables("rows", lambda suite: tables)
    for path in reader.index().folder.iterdir():
        path.write_bytes(path.read_bytes()[:3])
    assert reader.read() == "old"
    reader.index().tables("rows", lambda suite: tables)
    stored = reader.index().tables("rows", pytest.fail)["a"]
    assert list(stored.items()) == list(tables["a"].items())
    assert (stored["z"], stored.get("y"), stored.get("\udc80"), len(stored)) == ([1], None, None, 2)


def test_an_entry_in_the_wheel_serves_only_the_state_that_it_was_built_from(note, monkeypatch):
    reader, wheel = Reader(note), note.parents[2] / "wheel"
    reader.read()
    wheel.mkdir()
    reader.index().folder.rename(wheel / reader.index().state)
    monkeypatch.setattr("tfrepro.record.index.IN_THE_WHEEL", wheel)
    assert [reader.read(), reader.builds] == ["old", 1]
    note.write_text("newer")
    assert reader.read() == "newer"


def test_a_value_keeps_its_type(note):
    value, kind = {"a": ReleaseSet(["2.10.1", "2.9.3"])}, dict[str, ReleaseSet]
    Reader(note).index().get("sets", lambda suite: value, kind)
    assert list(Reader(note).index().get("sets", pytest.fail, kind)["a"]) == ["2.9.3", "2.10.1"]


def test_several_processes_may_build_at_once(note, processes):
    program = (
        "import pathlib, sys\n"
        "from tfrepro.project.suite import Suite\n"
        "from tfrepro.record import fingerprint, index\n"
        "fingerprint.SETTLING_SECONDS = 0\n"
        "for number in range(10):\n"
        "    rows = {str(key): number for key in range(500)}\n"
        "    opened = index.Index(Suite(pathlib.Path(sys.argv[1])))\n"
        "    assert dict(opened.tables(str(number), lambda _: {'t': rows})['t'].items()) == rows\n"
    )
    command = [sys.executable, "-c", program, note.parents[1]]
    processes = [subprocess.Popen(command) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert len(list(Reader(note).index().folder.iterdir())) == 10
