"""What an expression may stand for, as far as reading can tell."""

import ast
import builtins
import pickle
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal, NamedTuple

from tfrepro.features.scan.guards import Failure
from tfrepro.record.surveys.api.names import Releases

EVERYWHERE: Releases = ~0


class Step(NamedTuple):
    """One step towards something of TensorFlow's. `star` is a name that `import *` may bring."""

    kind: Literal["import", "from", "star", "dot", "call"]
    name: str = ""


# It begins with an import.
Route = tuple[Step, ...]
CALL = Step("call")


class Vague(Enum):
    """Something that is not followed."""

    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Fixed:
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

    An ordinary condition may be either on every release. A version check that cannot be worked
    out is neither on any, so that both of its branches are left out.
    """

    true_on: Releases
    false_on: Releases

    @property
    def negated(self) -> "Check":
        """The opposite condition."""
        return Check(self.false_on, self.true_on)


Why = Literal["not-run", "undecided", "handled", "types-only"]


class Guard(NamedTuple):
    """A check that keeps some releases from the code below it."""

    line: int
    why: Why
    releases: Releases
    # For a handler, what it catches. Other checks keep the releases from all of the code.
    catches: frozenset[Failure] | None = None


class Body:
    """A function's statements, until they have been read. A syntax tree takes 2 KB a line."""

    __slots__ = ("_packed", "_statements")

    def __init__(self, statements: list[ast.stmt]) -> None:
        self._statements = statements
        self._packed = b""

    def pack(self) -> None:
        """Make the statements small, for a long wait."""
        if self._statements:
            try:
                self._packed = zlib.compress(pickle.dumps(self._statements), 1)
            except RecursionError:
                return
            self._statements = []

    def take(self) -> list[ast.stmt]:
        """Give the statements, and forget them."""
        statements = self._statements
        if self._packed:
            statements = pickle.loads(zlib.decompress(self._packed))
        self._statements, self._packed = [], b""
        return statements


@dataclass(frozen=True)
class OwnModule:
    """A module or package of the project, by its path without `.py`."""

    path: Path


@dataclass(eq=False, slots=True)
class OwnFunction:
    """A function of the project. Its body is read when it is first called, or else at the end."""

    body: Body
    is_async: bool
    scope: "Scope"
    cell: int | None
    guards: tuple[Guard, ...]
    parameters: "dict[str, Value]"
    method_of: "OwnClass | None"
    # None until it has been read.
    returns: "Value | None" = None
    # For a helper such as `at_least("2.16")`, whose body is kept: its parameters, in order.
    helper_parameters: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class OwnClass:
    """A class of the project."""

    # How often each attribute is given a value other than None.
    assignments: Counter[str]
    bases: "Value"
    # Its methods, and what has been assigned to its instances.
    members: "dict[str, Value]" = field(default_factory=dict)
    # The first parameter of its methods.
    as_self: "Value" = field(init=False)

    def __post_init__(self) -> None:
        self.as_self = frozenset([Instance(self)])


def assignments_in(definition: ast.ClassDef) -> Counter[str]:
    """Count how often a class gives each attribute a value other than None."""
    counts: Counter[str] = Counter()
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            counts[node.attr] += 1
        elif isinstance(node, ast.Assign) and getattr(node.value, "value", 0) is None:
            counts.subtract(t.attr for t in node.targets if isinstance(t, ast.Attribute))
    return +counts


@dataclass(frozen=True, slots=True)
class Instance:
    """An instance of one of the project's classes, or what `super()` makes of it."""

    of: OwnClass
    is_super: bool = False


Thing = Route | Vague | Fixed | ByRelease | Check | OwnModule | OwnFunction | OwnClass | Instance
# Any one of these. None is no thing, so that `x = None` does not hide a later value.
Value = frozenset[Thing]
NOTHING: Value = frozenset()
UNKNOWN: Value = frozenset([Vague.UNKNOWN])
# It comes from a version, in a way that cannot be worked out.
UNDECIDED: Value = frozenset([Check(0, 0)])
# Past this, a variable is not worth following.
_MOST_THINGS = 8


@dataclass(frozen=True, slots=True)
class Use:
    """A place where code reaches for something of TensorFlow's, by one of some routes."""

    cell: int | None
    line: int
    routes: frozenset[Route]
    # How many of the last steps are written at this place.
    written: int
    guards: tuple[Guard, ...] = ()
    is_called: bool = False
    # Each with its line.
    keywords: tuple[tuple[str, int], ...] = ()
    # Whether an argument is seen to end like the name of a Keras file.
    names_keras_file: bool = False
    # What goes wrong if the name is absent.
    failure: Failure = "attribute"


class Scope:
    """The variables of a module, class or function."""

    def __init__(self, path: Path, parent: "Scope | None" = None) -> None:
        self.path = path
        self.parent = parent
        # At the statement that is being read, and at any time so far.
        self.now: dict[str, Value] = {}
        self.ever: dict[str, Value] = defaultdict(frozenset)
        self.stars: Value = NOTHING
        self.outer_names: set[str] = set()

    def bind(self, name: str, value: Value, *, maybe: bool = False) -> None:
        """Assign a variable. If that only `maybe` happens, it may also keep its old value."""
        if name in self.outer_names and self.parent:
            self.parent.bind(name, value, maybe=True)
        self.now[name] = joined(self.now.get(name, NOTHING), value) if maybe else value
        self.ever[name] = joined(self.ever[name], value)

    def get(self, name: str) -> Value:
        """Look up a variable. One from outside may have any value that it ever had."""
        if name in self.now:
            return self.now[name]
        scope = self
        while scope.parent:
            scope = scope.parent
            if name in scope.ever:
                return scope.ever[name]
        if hasattr(builtins, name) or not scope.stars:
            return UNKNOWN
        return frozenset(
            (*thing, Step("star", name)) if isinstance(thing, tuple) else Vague.UNKNOWN
            for thing in scope.stars
        )


def joined(*values: Value) -> Value:
    """Make a value that may be any of several."""
    value = NOTHING
    for each in values:
        # A set takes 200 bytes, so one is not copied without need.
        if not each <= value:
            value = value | each if value else each
    return value if len(value) <= _MOST_THINGS else UNKNOWN


def depends_on_release(value: Value) -> bool:
    """Say whether a value comes from a version, or from a check of a name."""
    return any(isinstance(thing, ByRelease | Check) for thing in value)


def routes_of(value: Value) -> frozenset[Route]:
    """Give a value's routes, provided that it can be nothing else."""
    routes = frozenset(thing for thing in value if isinstance(thing, tuple))
    return routes if len(routes) == len(value) else frozenset()
