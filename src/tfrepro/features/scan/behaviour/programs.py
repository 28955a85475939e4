"""Which files run together. A folder of unrelated scripts is not one program."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path


class Programs:
    """A program is a file with all that it imports, directly or not."""

    def __init__(self, imports: Iterable[tuple[Path, Path]]) -> None:
        self._imported_by: dict[Path, set[Path]] = defaultdict(set)
        self._importers_of: dict[Path, set[Path]] = defaultdict(set)
        for importer, imported in imports:
            self._imported_by[importer].add(imported)
            self._importers_of[imported].add(importer)

    def files_beside(self, groups: Iterable[set[Path]]) -> set[Path]:
        """Find the files of the programs that have a file of each group. There must be a group."""
        starts = set.intersection(*(_reached(group, self._importers_of) for group in groups))
        return _reached(starts, self._imported_by)


def _reached(starts: set[Path], edges: Mapping[Path, set[Path]]) -> set[Path]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        for path in edges.get(waiting.pop(), set()) - reached:
            reached.add(path)
            waiting.append(path)
    return reached
