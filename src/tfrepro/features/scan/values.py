"""What an expression may evaluate to, as far as reading can tell.

A *route* is the steps by which code reaches something of TensorFlow's. After `from tensorflow
import keras`, the expression `keras.Model().fit` has the route: import `tensorflow`, take `keras`
from it, get `Model`, call it, get `fit`.

A *candidate* is one thing that an expression may be: a route, a constant, a version, a condition,
or a part of the project. A *value* is a set of candidates, since branches may assign differently.
"""

import ast
import builtins
import pickle
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal, NamedTuple, cast

from tfrepro.features.scan.guards import Failure
from tfrepro.record.surveys.api.names import Releases, union

EVERYWHERE: Releases = ~0


class Step(NamedTuple):
    """One step towards something of TensorFlow's. `star` is a name that `import *` may bring."""

    kind: Literal["import", "from", "star", "dot", "call"]
    name: str = ""


# The first step is always an import.
Route = tuple[Step, ...]
CALL = Step("call")


class _Unknown(Enum):
    """Something that is not followed."""

    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Constant:
    """A constant, such as the `"2.16"` that a version is compared with."""

    value: object

    def on(self, index: int) -> object:
        """Give the value on a release."""
        return self.value


@dataclass(frozen=True)
class ByRelease:
    """A version, or something worked out from one. It is None where that could not be done."""

    values: tuple[object, ...]

    def on(self, index: int) -> object:
        """Give the value on a release."""
        return self.values[index]


@dataclass(frozen=True)
class Check:
    """A condition, by the releases on which it may be true and those on which it may be false.

    An ordinary condition may be either on every release, and so may a check of the version that
    cannot be worked out.
    """

    true_on: Releases
    false_on: Releases

    @property
    def negated(self) -> "Check":
        """The opposite condition."""
        return Check(self.false_on, self.true_on)


GuardReason = Literal["not-run", "handled", "types-only"]


class Guard(NamedTuple):
    """A check that keeps some releases from the code below it."""

    line: int
    reason: GuardReason
    releases: Releases
    # For a handler, what it catches. Other checks keep the releases from all of the code.
    catches: frozenset[Failure] | None = None


class Body:
    """A function's statements and the values of its parameters, until they have been read."""

    __slots__ = ("_statements", "parameters")

    def __init__(self, statements: list[ast.stmt], parameters: "dict[str, Value]") -> None:
        self.parameters = parameters
        self._statements: list[ast.stmt] | bytes = statements

    def pack(self) -> None:
        """Compress the statements for a long wait. As a syntax tree they take 2 KB a line."""
        if isinstance(self._statements, list):
            # A tree that is too deep to pickle stays as it is.
            with suppress(RecursionError):
                self._statements = zlib.compress(pickle.dumps(self._statements), 1)

    def statements(self) -> list[ast.stmt]:
        """Give the syntax tree."""
        if isinstance(self._statements, list):
            return self._statements
        return cast("list[ast.stmt]", pickle.loads(zlib.decompress(self._statements)))


@dataclass(frozen=True)
class ProjectModule:
    """A module or package of the project, by its path without `.py`."""

    path: Path


@dataclass(eq=False, slots=True)
class ProjectFunction:
    """A function of the project. Its body is read when it is first called, or else at the end."""

    # None once it has been read, unless it is a helper such as `at_least("2.16")`. A helper is read
    # again for each call, with the arguments of that call.
    body: Body | None
    is_async: bool
    scope: "Scope"
    cell: int | None
    guards: tuple[Guard, ...]
    method_of: "ProjectClass | None"
    # None until it has been read.
    returns: "Value | None" = None
    reads_version: bool = False


@dataclass(eq=False, slots=True)
class ProjectClass:
    """A class of the project."""

    # How often each attribute is given a value other than None.
    assignments: dict[str, int]
    bases: "Value"
    # Its methods, and what has been assigned to its instances.
    members: "dict[str, Value]" = field(default_factory=dict)
    # The first parameter of its methods.
    as_self: "Value" = field(init=False)

    def __post_init__(self) -> None:
        self.as_self = frozenset([Instance(self)])


def assignments_in(definition: ast.ClassDef) -> dict[str, int]:
    """Count how often a class gives each attribute a value other than None."""
    counts: Counter[str] = Counter()
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            counts[node.attr] += 1
        elif isinstance(node, ast.Assign) and getattr(node.value, "value", 0) is None:
            counts.subtract(t.attr for t in node.targets if isinstance(t, ast.Attribute))
    return {name: number for name, number in counts.items() if number > 0}


@dataclass(frozen=True, slots=True)
class Instance:
    """An instance of one of the project's classes, or what `super()` makes of it."""

    of: ProjectClass
    is_super: bool = False


Candidate = (
    Route
    | _Unknown
    | Constant
    | ByRelease
    | Check
    | ProjectModule
    | ProjectFunction
    | ProjectClass
    | Instance
)
# `None` is the empty set, so `x = None` does not hide a later assignment.
Value = frozenset[Candidate]
NOTHING: Value = frozenset()
UNKNOWN: Value = frozenset([_Unknown.UNKNOWN])
# With more candidates than this, a variable is not worth following.
_MOST_CANDIDATES = 8


class Use(NamedTuple):
    """How code reaches something of TensorFlow's, by one of some routes.

    It has no line number, so that all the lines of a project that do the same can share it.
    """

    cell: int | None
    routes: frozenset[Route]
    # How many of the last steps are written at this place.
    written: int
    guards: tuple[Guard, ...] = ()
    is_called: bool = False
    # Each with the number of lines by which it is below the name.
    keywords: tuple[tuple[str, int], ...] = ()
    # Whether an argument is seen to end like the name of a Keras file.
    names_keras_file: bool = False
    # What goes wrong if the name is absent.
    failure: Failure = "attribute"
    # The releases on which the place depends on this name.
    only_on: Releases = EVERYWHERE


class Missing(NamedTuple):
    """A variable whose import failed on some releases, where nothing took its place."""

    causes: tuple[Use, ...]
    # Whether it is then None or False, which code can test. Otherwise it is not defined.
    is_defined: bool

    @property
    def releases(self) -> Releases:
        """The releases on which it is missing."""
        return union(cause.only_on for cause in self.causes)

    def only_on(self, releases: Releases) -> "Missing":
        """Keep what holds on some releases."""
        causes = (cause._replace(only_on=cause.only_on & releases) for cause in self.causes)
        return self._replace(causes=tuple(cause for cause in causes if cause.only_on))


class UseLog:
    """The uses in one file, in the order in which they were read. Each takes 12 bytes."""

    def __init__(self) -> None:
        self._lines = array("I")
        self._uses: list[Use] = []

    def __len__(self) -> int:
        return len(self._uses)

    def __iter__(self) -> Iterator[tuple[int, Use]]:
        return zip(self._lines, self._uses, strict=True)

    def add(self, line: int, use: Use) -> None:
        """Note a use on a line."""
        self._lines.append(line)
        self._uses.append(use)

    def since(self, length: int) -> list[Use]:
        """List the uses that were added since the log had some length."""
        return self._uses[length:]

    def truncate(self, length: int) -> None:
        """Forget the uses that were added since the log had some length."""
        del self._lines[length:], self._uses[length:]


class Scope:
    """The variables of a module, class or function."""

    def __init__(self, path: Path, parent: "Scope | None" = None) -> None:
        self.path = path
        self.parent = parent
        # At the statement that is being read, and at any time so far.
        self.now: dict[str, Value] = {}
        self.ever: dict[str, Value] = defaultdict(frozenset)
        self.star_imports: Value = NOTHING
        # The names that `global` or `nonlocal` has declared.
        self.outer_names: set[str] = set()
        self.missing: dict[str, Missing] = {}

    def bind(self, name: str, value: Value, *, maybe: bool = False) -> None:
        """Assign a variable. If that only `maybe` happens, it may also keep its old value."""
        if name in self.outer_names and self.parent:
            self.parent.bind(name, value, maybe=True)
        self.now[name] = joined(self.now.get(name, NOTHING), value) if maybe else value
        self.ever[name] = joined(self.ever[name], value)

    def owner_of(self, name: str) -> "Scope":
        """Find the scope that a variable belongs to."""
        scope = self
        while scope.parent and (name not in scope.now or name in scope.outer_names):
            scope = scope.parent
        return scope

    def get(self, name: str) -> Value:
        """Look up a variable. A variable of an outer scope may have any value that it ever had."""
        if name in self.now:
            return self.now[name]
        scope = self
        while scope.parent:
            scope = scope.parent
            if name in scope.ever:
                return scope.ever[name]
        if hasattr(builtins, name) or not scope.star_imports:
            return UNKNOWN
        return frozenset(
            (*candidate, Step("star", name)) if isinstance(candidate, tuple) else _Unknown.UNKNOWN
            for candidate in scope.star_imports
        )


def joined(*values: Value) -> Value:
    """Make a value that may be any of several."""
    value = NOTHING
    for each in values:
        # A set takes 200 bytes, so one is not copied without need.
        if not each <= value:
            value = value | each if value else each
    return value if len(value) <= _MOST_CANDIDATES else UNKNOWN


def depends_on_release(value: Value) -> bool:
    """Say whether a value comes from a version, or from a check of a name."""
    return any(isinstance(candidate, ByRelease | Check) for candidate in value)


def is_placeholder(value: Value) -> bool:
    """Say whether a value is just None or False."""
    return all(isinstance(each, Constant) and each.value is False for each in value)


def routes_of(value: Value) -> frozenset[Route]:
    """Give a value's routes, provided that it can be nothing else."""
    if all(isinstance(candidate, tuple) for candidate in value):
        return cast("frozenset[Route]", value)
    return frozenset()
