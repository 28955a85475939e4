"""Reading all of a project's files, and following the imports between them."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tfrepro.features.scan.installed import Installed
from tfrepro.features.scan.statements import StatementReader
from tfrepro.features.scan.values import (
    CALL,
    UNKNOWN,
    Body,
    Instance,
    OwnClass,
    OwnFunction,
    OwnModule,
    Route,
    Scope,
    Step,
    Thing,
    Use,
    Value,
    depends_on_release,
    joined,
)
from tfrepro.project.sources import read_source
from tfrepro.record.surveys.api.names import ROOTS

SWITCH = "TF_USE_LEGACY_KERAS"
_SETS_SWITCH = re.compile(rf"""^[^#\n]*{SWITCH}['"]?(\] *=|[,:= ]) *['"]?(1|[Tt]rue)\b""", re.M)


class Project:
    """Finds the uses of TensorFlow in some files.

    A file is parsed when it is first needed, and its syntax tree is let go as it is read.
    """

    def __init__(self, paths: Sequence[Path], installed_for: Callable[[Path], Installed]) -> None:
        self.installed_for = installed_for
        self.uses: dict[Path, list[Use]] = defaultdict(list)
        # What the code supplies itself: on TensorFlow's modules, and on any object.
        self.patched: set[Route] = set()
        self.assigned: set[str] = set()
        self.with_lazy_annotations: set[Path] = set()
        self.too_deep: set[tuple[Path, int | None, int]] = set()
        # Why a file, or some of its cells, could not be read.
        self.problems: dict[Path, list[str]] = {}
        self.files_read = 0
        self.setting_switch: list[Path] = []
        self._routes: dict[frozenset[Route], frozenset[Route]] = {}
        self._neighbours: dict[Path, set[Path]] = defaultdict(set)
        self._sources = {_module_path(path): path for path in paths}
        self._packages = {folder for path in self._sources for folder in path.parents}
        self._scopes: dict[Path, Scope] = {}
        self._waiting: list[OwnFunction] = []
        for path in paths:
            self._scope(path, is_imported=False)
            while self._waiting:
                waiting, self._waiting = self._waiting, []
                for function in waiting:
                    self._returned_by(function)

    def shared(self, routes: frozenset[Route]) -> frozenset[Route]:
        """Give the one copy of some routes that all their uses share."""
        return self._routes.setdefault(routes, routes)

    def module(self, name: str, level: int, importer: Path) -> Value:
        """Find what an import statement names."""
        if not level and name.partition(".")[0] in ROOTS:
            return frozenset([(Step("import", name),)])
        above = importer.absolute().parents
        starts = above[level - 1 : level] if level else [*above, *(f / "src" for f in above)]
        paths = (start.joinpath(*name.split(".")) for start in starts)
        found = next((p for p in paths if p in self._sources or p in self._packages), None)
        if found in self._sources:
            self._neighbours[importer].add(self._sources[found])
            self._neighbours[self._sources[found]].add(importer)
        return frozenset([OwnModule(found)]) if found else UNKNOWN

    def connected_to(self, paths: Iterable[Path]) -> list[Path]:
        """List some files with all that import them or are imported by them, at any remove."""
        found = list(paths)
        for path in found:
            found += self._neighbours[path].difference(found)
        return found

    def member(self, thing: Thing, step: Step) -> Value:
        """Take one step from something."""
        name = step.name
        match thing:
            case tuple():
                return frozenset([(*thing, step)])
            case OwnModule(path):
                held = self.held_by(thing).ever
                return held[name] if name in held else self.module(name, 1, path / "__init__.py")
            case Instance(cls, False) if name in cls.members or cls.assignments[name]:
                # With several assignments, the one that counts may not have been read yet.
                return (cls.assignments[name] <= 1 and cls.members.get(name)) or UNKNOWN
            case Instance(cls):
                bases = (made for base in cls.bases for made in self.result_of(base))
                return joined(*(self.member(base, step) for base in bases)) or UNKNOWN
        return UNKNOWN

    def result_of(self, callee: Thing) -> Value:
        """Find what a call gives."""
        match callee:
            case tuple():
                return frozenset([(*callee, CALL)])
            case OwnFunction():
                return self._returned_by(callee)
            case OwnClass():
                return frozenset([Instance(callee)])
        return UNKNOWN

    def held_by(self, module: OwnModule) -> Scope:
        """Give the variables of one of the project's modules."""
        path = self._sources.get(module.path)
        return self._scope(path, is_imported=True) if path else Scope(module.path)

    def read_later(self, function: OwnFunction) -> None:
        """Note a function, whose body may use what is defined after it."""
        self._waiting.append(function)

    def _returned_by(self, function: OwnFunction) -> Value:
        """Read a function's body, once."""
        if function.returns is None:
            function.returns = UNKNOWN
            statements, parameters = function.body.take(), function.parameters
            function.parameters = {}
            returned = self._read(function, statements, parameters)
            if not function.is_async:
                function.returns = returned
            last = statements[-1]
            compares = isinstance(last, ast.Return) and isinstance(last.value, ast.Compare)
            if parameters and (compares or depends_on_release(returned)):
                function.helper_parameters = tuple(parameters)
                function.body = Body(statements)
                function.body.pack()
        return function.returns

    def result_of_helper(self, function: OwnFunction, arguments: Sequence[Value]) -> Value | None:
        """Work out a call of the project's own check of a version, such as `at_least("2.16")`."""
        is_of_version = any(map(depends_on_release, (self._returned_by(function), *arguments)))
        if not is_of_version or len(arguments) != len(function.helper_parameters):
            return None
        # The body is away while it is read, so a helper that calls itself is not followed.
        if not (statements := function.body.take()):
            return None
        uses = self.uses[function.scope.path]
        noted = len(uses)
        parameters = dict(zip(function.helper_parameters, arguments, strict=True))
        returned = self._read(function, statements, parameters)
        # They were noted when the body was first read.
        del uses[noted:]
        function.body = Body(statements)
        return returned if depends_on_release(returned) else None

    def _read(
        self, function: OwnFunction, statements: list[ast.stmt], parameters: dict[str, Value]
    ) -> Value:
        scope = Scope(function.scope.path, function.scope)
        for name, value in parameters.items():
            scope.bind(name, value)
        reader = StatementReader(self, scope, function.cell, function.guards, function.method_of)
        reader.block(statements)
        return reader.returned or UNKNOWN

    def _scope(self, path: Path, *, is_imported: bool) -> Scope:
        if path in self._scopes:
            return self._scopes[path]
        source = read_source(path)
        scope = self._scopes[path] = Scope(path)
        self.problems[path] = source.problems
        self.files_read += bool(source.trees)
        if SWITCH in source.text and _SETS_SWITCH.search(source.text):
            self.setting_switch.append(path)
        first_function = len(self._waiting)
        for cell, tree in source.trees.items():
            StatementReader(self, scope, cell).block(tree.body)
        if is_imported:
            # These wait for the importing module, which may go on to import all the others.
            for function in self._waiting[first_function:]:
                function.body.pack()
        return scope


def _module_path(path: Path) -> Path:
    path = path.absolute()
    return (
        path.parent if path.name == "__init__.py" else path.with_name(path.name.removesuffix(".py"))
    )
