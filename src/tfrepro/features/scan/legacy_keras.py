"""Working out which files run with `tf.keras` as Keras 2, because of TF_USE_LEGACY_KERAS.

TensorFlow reads the variable twice. When it is imported, it decides where `import tensorflow.keras`
looks. When the attribute `tf.keras` is first used, it decides what that stands for.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from tfrepro import versions
from tfrepro.features.scan.guards import last_name
from tfrepro.features.scan.values import Constant, Route, Scope

LEGACY_KERAS = "TF_USE_LEGACY_KERAS"
# The attributes of TensorFlow that load Keras.
_LOAD_KERAS = ("keras", "initializers", "losses", "metrics", "optimizers")
_ENV_MAGIC = re.compile(rf"\s*{LEGACY_KERAS}[= ]\s*(.*?)\s*")


class Event(Enum):
    """Something that code does, on which the choice of Keras depends."""

    SETS = auto()
    SETS_DEFAULT = auto()
    # It removes the variable, or gives it a value that is not seen to ask for Keras 2.
    RESETS = auto()
    LOADS_TENSORFLOW = auto()
    USES_KERAS = auto()
    IMPORTS_KERAS = auto()


class _Import(NamedTuple):
    path: Path
    is_sure: bool


class Timelines:
    """What each file does that bears on the variable, in the order in which it was read."""

    def __init__(self) -> None:
        self._events: dict[Path, list[Event | _Import]] = defaultdict(list)
        self._is_changed = False

    def add_change(self, path: Path, change: Event, *, is_sure: bool) -> None:
        """Note a change of the variable. A reset counts even if it may not run."""
        if is_sure or change is Event.RESETS:
            self._events[path].append(change)
            self._is_changed = True

    def add_import(self, path: Path, imported: Path, *, is_sure: bool) -> None:
        """Note that one of the project's files imports another."""
        if imported != path:
            self._events[path].append(_Import(imported, is_sure))

    def add_use(self, path: Path, route: Route) -> None:
        """Note a use of TensorFlow or Keras. Only the first of each kind matters."""
        event = _event_of(route)
        if event not in self._events[path]:
            self._events[path].append(event)

    def imports(self) -> Iterator[tuple[Path, Path]]:
        """Yield each file with each of the project's files that it imports."""
        for path, events in self._events.items():
            for event in events:
                if isinstance(event, _Import):
                    yield path, event.path

    def on_keras_2(self, paths: Sequence[Path], *, is_set_outside: bool) -> set[Path]:
        """Find the files that get Keras 2 in every program that they are a part of."""
        if not self._is_changed:
            return set(paths) if is_set_outside else set()
        imported: set[Path] = set()
        for events in self._events.values():
            imported.update(event.path for event in events if isinstance(event, _Import))
        reached: set[Path] = set()
        on_keras_3: set[Path] = set()
        # A program starts at a file that nothing imports, or else in a cycle of imports.
        for start in sorted(paths, key=lambda path: path in imported):
            if start not in reached:
                files, events_run = self._program(start)
                reached |= files
                if not _gets_keras_2(events_run, is_set_outside):
                    on_keras_3 |= files
        return reached - on_keras_3

    def _program(self, start: Path) -> tuple[set[Path], list[Event]]:
        """Give the files that run when one is started, and their events in order."""
        files, events = {start}, []
        running = [(iter(self._events[start]), True)]
        while running:
            remaining, is_sure = running[-1]
            event = next(remaining, None)
            if event is None:
                running.pop()
            elif isinstance(event, _Import):
                if event.path not in files:
                    files.add(event.path)
                    running.append((iter(self._events[event.path]), is_sure and event.is_sure))
            elif is_sure or event not in (Event.SETS, Event.SETS_DEFAULT):
                events.append(event)
        return files, events


def _gets_keras_2(events: Sequence[Event], is_set: bool) -> bool:
    has_other_value = was_loaded_without = was_used = False
    for event in events:
        if event is Event.SETS:
            is_set = True
        elif event is Event.SETS_DEFAULT:
            is_set = is_set or not has_other_value
        elif event is Event.RESETS:
            if was_used:
                return False
            is_set, has_other_value = False, True
        elif not is_set:
            if event is not Event.LOADS_TENSORFLOW:
                return False
            was_loaded_without = True
        elif event is Event.IMPORTS_KERAS and was_loaded_without:
            return False
        else:
            was_used = True
    return is_set


def _event_of(route: Route) -> Event:
    dotted = ".".join(step.name for step in route)
    package, *names = dotted.replace(".compat.v1", "").replace(".compat.v2", "").split(".")
    if package != "tensorflow" or not names or names[0] not in _LOAD_KERAS:
        return Event.LOADS_TENSORFLOW
    return Event.IMPORTS_KERAS if "keras" in route[0].name else Event.USES_KERAS


def changes_in(statement: ast.stmt, scope: Scope) -> Iterator[Event]:
    """Yield the changes that a simple statement makes to the variable."""
    match statement:
        case ast.Assign(targets, value) if any(_is_variable(each, scope) for each in targets):
            yield _change_to(_text_of(value, scope))
        case ast.Delete(targets) if any(_is_variable(each, scope) for each in targets):
            yield Event.RESETS
        case ast.AugAssign(owner, ast.BitOr(), given) if last_name(owner) == "environ":
            yield from _changes_by_update([given], [], scope)
        case ast.Expr(ast.Call() as call) | ast.Assign(_, ast.Call() as call):
            yield from _changes_by_call(call, scope)


def _changes_by_call(call: ast.Call, scope: Scope) -> Iterator[Event]:
    if not isinstance(call.func, ast.Attribute):
        return
    is_of_environ = last_name(call.func.value) == "environ"
    match call.func.attr, call.args:
        # IPython's translation of `%env`.
        case "run_line_magic", [ast.Constant("env" | "set_env"), ast.Constant(str(line))]:
            if found := _ENV_MAGIC.fullmatch(line):
                yield _change_to(found[1])
        case "update", _ if is_of_environ:
            yield from _changes_by_update(call.args, call.keywords, scope)
        case "clear", [] if is_of_environ:
            yield Event.RESETS
        case "pop", [key, *_] if is_of_environ and _text_of(key, scope) == LEGACY_KERAS:
            yield Event.RESETS
        case "setdefault", [key, value] if is_of_environ and _text_of(key, scope) == LEGACY_KERAS:
            change = _change_to(_text_of(value, scope))
            yield Event.SETS_DEFAULT if change is Event.SETS else change


def _changes_by_update(
    arguments: Sequence[ast.expr], keywords: Sequence[ast.keyword], scope: Scope
) -> Iterator[Event]:
    for argument in arguments:
        if isinstance(argument, ast.Dict):
            for key, value in zip(argument.keys, argument.values, strict=True):
                if _text_of(key, scope) == LEGACY_KERAS:
                    yield _change_to(_text_of(value, scope))
    for keyword in keywords:
        if keyword.arg == LEGACY_KERAS:
            yield _change_to(_text_of(keyword.value, scope))


def _is_variable(target: ast.expr, scope: Scope) -> bool:
    match target:
        case ast.Subscript(owner, key) if last_name(owner) == "environ":
            return _text_of(key, scope) == LEGACY_KERAS
    return False


def _change_to(value: str) -> Event:
    return Event.SETS if versions.asks_for_tf_keras({LEGACY_KERAS: value}) else Event.RESETS


def _text_of(node: ast.expr | None, scope: Scope) -> str:
    """Give the text that an expression is seen to be, or else an empty one."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name):
            match list(scope.get(name)):
                case [Constant(str(text))]:
                    return text
    return ""
