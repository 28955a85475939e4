"""The index: data derived from a suite's files, kept so that a question need not read them all.

    rules = Record(suite).index.get("diagnose rules", build_rules, list[Rule])

`build_rules(suite)` runs only if the index has no such entry for the present state of the suite's
files and of tfrepro's code. Each state has a folder of its own, in the cache or in the wheel, and
each entry is a file there that is written in one step and never changed. So an entry cannot go
stale, and processes need not wait for each other. Where nothing can be kept, `build` answers.

`tfrepro.ci.prebuilt` lists the entries that the wheel comes with. Those are of the bundled suite,
so derive data from each of `Record.layers` apart where you can, and keep absolute paths out of it.
"""

import json
import os
import shutil
import sqlite3
import time
import uuid
from collections.abc import Callable, ItemsView, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from tfrepro import cache
from tfrepro.hashing import digest
from tfrepro.project.suite import Suite
from tfrepro.record import fingerprint

ValueT = TypeVar("ValueT")
# By the table's name and then by a row's key. A row is plain JSON data.
Tables = Mapping[str, Mapping[str, Any]]

IN_THE_WHEEL = Path(__file__).resolve().parents[1] / "bundled" / "index"
_UNUSED_AFTER_SECONDS = 30 * 24 * 3600


class Index:
    """The derived data of one suite, as its files were when this object was first asked."""

    def __init__(self, suite: Suite) -> None:
        # A new object, since the caller's may hold files that it read before they changed.
        self._suite = Suite(suite.root, suite.writable)
        self._loaded: dict[str, Any] = {}

    def get(self, key: str, build: Callable[[Suite], ValueT], kind: Any = None) -> ValueT:
        """Get an entry, building it if need be. `build` may read only the suite that it is given.

        The value is kept as JSON. Give its type as `kind` if it is more than lists, dictionaries,
        texts and numbers: dataclasses, models and `ReleaseSet` all work.
        """
        if key not in self._loaded:
            self._loaded[key] = self._load(key, build, kind)
        value: ValueT = self._loaded[key]
        return value

    def _load(self, key: str, build: Callable[[Suite], object], kind: Any) -> Any:
        adapter = TypeAdapter(kind) if kind else None

        def decode(text: str) -> Any:
            data = json.loads(text)
            return adapter.validate_python(data) if adapter else data

        name = f"{digest(key)}.json"
        for path in self._places(name):
            with suppress(OSError, ValueError):
                return decode(path.read_text(encoding="ascii"))
        value = build(self._suite)
        data = adapter.dump_python(value, mode="json", by_alias=True) if adapter else value
        text = json.dumps(data, separators=(",", ":"))
        self._keep(name, lambda path: path.write_text(text, encoding="ascii"))
        # Decoded, so that the first answer is the same as every later one.
        return decode(text)

    def tables(self, key: str, build: Callable[[Suite], Tables]) -> Tables:
        """Get an entry that is too large to load whole. Its rows are read as they are asked for."""
        if key not in self._loaded:
            self._loaded[key] = self._load_tables(key, build)
        tables: Tables = self._loaded[key]
        return tables

    def _load_tables(self, key: str, build: Callable[[Suite], Tables]) -> Tables:
        name = f"{digest(key)}.sqlite"
        for path in self._places(name):
            with suppress(sqlite3.Error):
                return _open_tables(path)
        tables = build(self._suite)
        self._keep(name, partial(_write_tables, tables))
        return tables

    @cached_property
    def state(self) -> str | None:
        """The fingerprint of the suite and the code. None if nothing may be kept or looked up."""
        return fingerprint.of(self._suite)

    @cached_property
    def folder(self) -> Path:
        """Where the cache has the entries of this state."""
        return cache.root() / "index" / f"{self._owner}-{self.state}"

    @property
    def _owner(self) -> str:
        # Two installations of tfrepro may share a cache and a suite.
        return digest(str(self._suite.root), __file__)

    def _places(self, name: str) -> Iterator[Path]:
        if self.state:
            yield IN_THE_WHEEL / self.state / name
            with suppress(OSError):
                yield self.folder / name

    def _keep(self, name: str, write: Callable[[Path], object]) -> None:
        """Store an entry, unless the files changed while it was built, or the cache refuses."""
        if not self.state or fingerprint.of(self._suite) != self.state:
            return
        with suppress(OSError, sqlite3.Error, UnicodeError):
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
                self._remove_outdated()
            unfinished = self.folder / f".{uuid.uuid4().hex}.partial"
            try:
                write(unfinished)
                with unfinished.open("rb+") as file:
                    os.fsync(file.fileno())
                unfinished.replace(self.folder / name)
            finally:
                unfinished.unlink(missing_ok=True)

    def _remove_outdated(self) -> None:
        """Remove this suite's earlier states, and those of suites that seem to be gone."""
        for folder in self.folder.parent.glob("*-*"):
            with suppress(OSError):
                is_old = time.time() - folder.stat().st_mtime > _UNUSED_AFTER_SECONDS
                if folder != self.folder and (is_old or folder.name.startswith(self._owner)):
                    shutil.rmtree(folder)


def _write_tables(tables: Tables, path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        # The file is not in use until it is whole.
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE names (name TEXT)")
        for number, (name, table) in enumerate(tables.items(), start=1):
            database.execute("INSERT INTO names VALUES (?)", [name])
            database.execute(f"CREATE TABLE table_{number} (key TEXT UNIQUE, value TEXT)")
            rows = ((key, json.dumps(value)) for key, value in table.items())
            database.executemany(f"INSERT INTO table_{number} VALUES (?, ?)", rows)


def _open_tables(path: Path) -> Tables:
    address = f"{path.as_uri()}?mode=ro&immutable=1"
    database = sqlite3.connect(address, uri=True, check_same_thread=False, factory=_Database)
    names = database.execute("SELECT rowid, name FROM names").fetchall()
    return {name: _StoredTable(database, f"table_{number}") for number, name in names}


class _Database(sqlite3.Connection):
    """A connection that closes when the last of its tables is gone."""

    def __del__(self) -> None:
        with suppress(sqlite3.Error):
            self.close()


class _StoredTable(Mapping[str, Any]):
    """The rows of one table, in the order in which they were built."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database = database
        self._name = name

    def __getitem__(self, key: str) -> Any:
        query = f"SELECT value FROM {self._name} WHERE key = ?"
        # No stored key has a lone surrogate, which a user's text may have.
        with suppress(UnicodeEncodeError):
            if row := self._database.execute(query, [key]).fetchone():
                return json.loads(row[0])
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        rows = self._database.execute(f"SELECT key FROM {self._name} ORDER BY rowid").fetchall()
        return (key for (key,) in rows)

    def __len__(self) -> int:
        return int(self._database.execute(f"SELECT count(*) FROM {self._name}").fetchone()[0])

    def items(self) -> ItemsView[str, Any]:
        """Read all rows with one query."""
        rows = self._database.execute(f"SELECT key, value FROM {self._name} ORDER BY rowid")
        return {key: json.loads(value) for key, value in rows}.items()
