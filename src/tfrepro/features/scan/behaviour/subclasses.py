"""Finding the subclassed models and layers that hide `training` from the layers inside them.

A class *holds* a Dropout if its methods make one, or make something that holds one: another of
the project's layers, or what one of the project's functions builds.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tfrepro.features.scan.behaviour.sightings import Sighting
from tfrepro.features.scan.behaviour.signs import Sign
from tfrepro.features.scan.values import ProjectClass, ProjectFunction

Maker = ProjectClass | ProjectFunction
MODEL, LAYER = "keras.Model", "keras.layers.Layer"
DROPOUT, NORMALIZATION = "keras.layers.Dropout", "keras.layers.BatchNormalization"


@dataclass(frozen=True)
class CallMethod:
    """A class's own `call`."""

    place: Sighting
    takes_training: bool
    takes_keywords: bool


@dataclass(frozen=True)
class Subclass:
    """A class of the project that derives from `keras.Model` or `keras.layers.Layer`."""

    base: str
    # The project's classes that it derives from.
    parents: tuple[ProjectClass, ...]
    call: CallMethod | None
    has_train_step: bool
    # The lines that make a layer which is never called, or is always told whether to train.
    unaffected_lines: frozenset[int]


class Subclasses:
    """The project's models and layers, and what each is made of."""

    def __init__(self) -> None:
        self.defined: dict[ProjectClass, Subclass] = {}
        # The models that are used as a layer of another, which then hands `training` down.
        self.nested: set[ProjectClass] = set()
        self.fitted: set[ProjectClass] = set()
        # Whether `fit` is called on something that was not followed, which may be any model.
        self.fits_unknown_model = False
        self._parts: dict[Maker, set[Maker | str]] = defaultdict(set)

    def add_part(self, maker: Maker, line: int, part: Maker | str) -> None:
        """Note that a class or function makes a layer, or calls a function that may make one."""
        if not (isinstance(part, str) or part in self.defined or part in self._parts):
            return
        if isinstance(maker, ProjectFunction):
            self._parts[maker].add(part)
        elif maker in self.defined:
            if line not in self.defined[maker].unaffected_lines:
                self._parts[maker].add(part)
            if isinstance(part, ProjectClass):
                self.nested.add(part)

    def signs(self) -> Iterator[tuple[Sign, Sighting]]:
        """Yield each `call` that does not take `training`, once all the code has been read."""
        nested = set(self.nested)
        for cls in self.defined:
            nested.update(part for part in self._held_by([cls]) if isinstance(part, ProjectClass))
        for cls, subclass in self.defined.items():
            lineage = self._lineage(cls)
            call = next(filter(None, (self.defined[each].call for each in lineage)), None)
            if call is None or call.takes_training:
                continue
            held = self._held_by(lineage)
            if subclass.base == LAYER:
                if DROPOUT in held:
                    yield Sign.LAYER_HIDES_TRAINING, call.place
                continue
            may_be_fitted = cls in self.fitted or (self.fits_unknown_model and cls not in nested)
            # The survey's scenarios are of the `train_step` that Keras provides.
            if not may_be_fitted or any(self.defined[each].has_train_step for each in lineage):
                continue
            if DROPOUT in held and call.takes_keywords:
                yield Sign.TRAINING_IN_KEYWORDS, call.place
            elif DROPOUT in held:
                yield Sign.DROPOUT_WITHOUT_TRAINING, call.place
            if NORMALIZATION in held:
                yield Sign.NORMALIZATION_WITHOUT_TRAINING, call.place

    def _lineage(self, cls: ProjectClass) -> list[ProjectClass]:
        lineage = [cls]
        for each in lineage:
            lineage += [parent for parent in self.defined[each].parents if parent not in lineage]
        return lineage

    def _held_by(self, makers: list[ProjectClass]) -> set[Maker | str]:
        held: set[Maker | str] = set()
        waiting: list[Maker] = list(makers)
        while waiting:
            for part in self._parts.get(waiting.pop(), set()) - held:
                held.add(part)
                if isinstance(part, ProjectClass):
                    waiting += self._lineage(part)
                elif isinstance(part, ProjectFunction):
                    waiting.append(part)
        return held


def read_call_method(method: ast.FunctionDef, place: Sighting) -> CallMethod:
    """Describe a `call` by its parameters."""
    named = (*method.args.posonlyargs, *method.args.args, *method.args.kwonlyargs)
    takes_training = any(parameter.arg == "training" for parameter in named)
    return CallMethod(place, takes_training, takes_keywords=method.args.kwarg is not None)


def unaffected_lines(definition: ast.ClassDef) -> frozenset[int]:
    """Find the lines that make layers to which it does not matter what `call` is told.

    Such a layer is assigned to an attribute that the class never reads, or is only ever called
    with a flag of its own, as in `self.dropout(x, training=True)`.
    """
    lines: set[int] = set()
    told: set[ast.expr] = set()
    read: set[str] = set()
    assigned: list[tuple[str, ast.Assign]] = []
    # A call is reached before its parts.
    for node in ast.walk(definition):
        match node:
            case ast.Call(function) if _fixes_training(node):
                told.add(function)
                if isinstance(function, ast.Call):
                    lines.add(function.lineno)
            case ast.Attribute(ast.Name("self"), name, ast.Load()) if node not in told:
                read.add(name)
            case ast.Assign([ast.Attribute(ast.Name("self"), name)]):
                assigned.append((name, node))
    # Code may reach its layers without naming them, as `self.layers`.
    if "layers" in read:
        return frozenset(lines)
    for name, statement in assigned:
        if name not in read:
            lines.update(range(statement.lineno, (statement.end_lineno or statement.lineno) + 1))
    return frozenset(lines)


def _fixes_training(call: ast.Call) -> bool:
    for keyword in call.keywords:
        if keyword.arg == "training":
            return isinstance(keyword.value, ast.Constant | ast.Attribute)
    return False
