"""Making a script that runs by itself, from a few lines and the helpers that they use."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

_SHARED_MODULES = ("showing", "observing")


@dataclass(frozen=True)
class _Definition:
    """A function, class, constant or import at the top level of a file."""

    source: str
    is_import: bool = False
    needs: frozenset[str] = frozenset()


class Helpers:
    """The top-level names of one Python file, with those that it imports from the shared files."""

    def __init__(self, source: str, shared: Mapping[str, "Helpers"]) -> None:
        self.tree = ast.parse(source)
        self._definitions: dict[str, _Definition] = {}
        self._borrowed: dict[str, Helpers] = {}
        self._preamble = cache(self._write_preamble)
        lines = source.splitlines()
        for statement in self.tree.body:
            if isinstance(statement, ast.ImportFrom) and statement.module in _SHARED_MODULES:
                module = shared[statement.module]
                names = [alias.name for alias in statement.names]
                for name in module._definitions if names == ["*"] else names:
                    self._borrowed[name] = module
            else:
                self._definitions.update(_definitions_in(statement, lines))

    def script(self, title: str, code: str) -> str:
        """Put the imports and helpers that `code` needs above it."""
        heading = "".join(f"# {line}\n" for line in title.splitlines())
        return f"{heading}{self._preamble(_names_in(ast.parse(code)))}\n\n\n{code}\n"

    def _write_preamble(self, names: frozenset[str]) -> str:
        found: dict[_Definition, None] = {}
        self._collect(names, found, set())
        imports = sorted(each.source for each in found if each.is_import)
        imports.sort(key=lambda line: line.startswith("from"))
        definitions = [each.source for each in found if not each.is_import]
        return "\n\n\n".join(["\n".join(imports), *definitions])

    def _collect(
        self, names: frozenset[str], found: dict[_Definition, None], seen: set[_Definition]
    ) -> None:
        """Add each name's definition to `found`, after the definitions that it needs itself."""
        for name in sorted(names):
            if name in self._borrowed:
                self._borrowed[name]._collect(frozenset([name]), found, seen)
            elif (definition := self._definitions.get(name)) and definition not in seen:
                seen.add(definition)
                self._collect(definition.needs, found, seen)
                found[definition] = None


def _definitions_in(statement: ast.stmt, lines: list[str]) -> Iterator[tuple[str, _Definition]]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        start = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
        for alias in statement.names:
            name = alias.asname or alias.name.partition(".")[0]
            yield name, _Definition(f"{start}import {ast.unparse(alias)}", is_import=True)
        return
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        names = frozenset([statement.name])
        first_line = min(each.lineno for each in [statement, *statement.decorator_list])
    elif isinstance(statement, ast.Assign):
        names = _names_in(statement.targets[0])
        first_line = statement.lineno
    else:
        return
    source = "\n".join(lines[first_line - 1 : statement.end_lineno])
    for name in names:
        yield name, _Definition(source, needs=_names_in(statement))


def _names_in(tree: ast.AST) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
