"""The API survey, cut into files so that a browser loads only those that a name leads through."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from tfrepro.record.record import Record
from tfrepro.record.surveys.api import aliases, changes, words
from tfrepro.record.surveys.api.answer import explain
from tfrepro.record.surveys.api.availability import look_up
from tfrepro.record.surveys.api.endings import distinct_paths
from tfrepro.record.surveys.api.names import Names, Releases, needs_another_package
from tfrepro.record.surveys.api.replacements import replacer_of
from tfrepro.versions import ReleaseSet

PARTS = 512
# A name is filed under this much of its last part.
LETTERS = 3
_TABLES = {
    "names": ("errors", "imports", "members", "parameters"),
    "arguments": ("arguments", "attributes", "errors"),
}


class NameFiles:
    """What static/survey.js and static/upgrade.js read."""

    def __init__(self, names: Names, groups: list[tuple[ReleaseSet, list[str]]]) -> None:
        self.releases = names.releases
        self.record = names
        # The public names, grouped by the releases that have them.
        self.groups = groups

    @classmethod
    def of(cls, record: Record) -> "NameFiles":
        """Open a suite's survey."""
        return cls(record.names, changes.name_groups(record).groups)

    def files(self) -> dict[str, str]:
        """Build each file's text, by path."""
        count = PARTS if self.releases else 0
        parts: list[dict[str, dict[str, str]]] = [defaultdict(dict) for _ in range(count)]
        for table, subject, releases, text in (*self._rows(), *self._advice(), *self._endings()):
            row = parts[part_of(subject)][f"{table} {subject}"]
            row[f"{releases:x}"] = "\n".join(filter(None, (row.get(f"{releases:x}"), text)))
        about = {
            "releases": self.releases,
            "parts": PARTS,
            "short": aliases.SHORT,
            "aliases": aliases.ALIASES,
            "letters": LETTERS,
        }
        return {
            "assets/names-about.js": f"const NAMES = {_compact(about)};\n",
            **{
                f"names/{n}.js": f"addPart({n},{_compact(part)});\n" for n, part in enumerate(parts)
            },
        }

    def for_upgrade(self) -> dict[str, object]:
        """Return the public names that some release lacks, by the releases that have them."""
        groups = {
            f"{self.record.bits(releases):x}": names
            for releases, names in self.groups
            if len(releases) < len(self.releases)
        }
        return {"releases": self.releases, "groups": groups}

    def _rows(self) -> Iterator[tuple[str, str, Releases, str]]:
        for probe, tables in _TABLES.items():
            for table in tables:
                for subject in self.record.subjects(table, probe):
                    for text, releases in self.record.row(table, subject, probe).items():
                        if not subject.startswith("import "):
                            yield table, subject, releases, text
                        elif needs_another_package(text):
                            yield "imports", subject.removeprefix("import "), releases, "?"

    def _advice(self) -> Iterator[tuple[str, str, Releases, str]]:
        """Yield the replacements for each public name that the newest release has lost."""
        replacer = replacer_of(self.record)
        lost = (names for releases, names in self.groups if self.releases[-1] not in releases)
        for name in sorted(chain.from_iterable(lost)):
            if ".contrib." not in name:
                answer = explain(replacer, replace(look_up(self.record, name), messages={}))
                for line in words.details(self.record, answer):
                    yield "advice", name, self.record.everywhere, line

    def _endings(self) -> Iterator[tuple[str, str, Releases, str]]:
        """Yield the paths that a bare word may mean, filed under its first letters."""
        paths = defaultdict(list)
        for path in distinct_paths(self.record) if self.releases else ():
            paths[path.rpartition(".")[2][:LETTERS].lower()].append(path)
        for letters, found in paths.items():
            yield "endings", letters, self.record.everywhere, " ".join(found)


def part_of(subject: str) -> int:
    """Choose a file by the last word of the module, which seldom changes between releases."""
    word = re.split(r"[./]", subject.partition(":")[0].removesuffix(".*").rstrip("/"))[-1]
    return sum(ord(letter) * (place + 1) ** 2 for place, letter in enumerate(word)) % PARTS


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))
