"""What the source shows of an argument, whether it is written in the call or held by a variable."""

import ast
from collections.abc import Mapping
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from tfrepro.features.scan.guards import last_name
from tfrepro.features.scan.values import Scope

# Longer lists are data, of which only the form matters.
_MOST_ITEMS = 16


class Written(NamedTuple):
    """What is seen of a value. The default stands for a value of which nothing is seen."""

    form: Literal["unseen", "literal", "list", "dict", "json"] = "unseen"
    literal: object = None
    # The items of a list, or the keys of a dict. None for a comprehension or a long one.
    items: "tuple[Written, ...] | None" = None
    # The `name=` of the layer that gave it, and whether it had one that is not a literal.
    name: str = ""
    has_computed_name: bool = False
    # Whether it is a layer with a penalty on its weights, or is made from one.
    has_penalty: bool = False

    @property
    def is_none(self) -> bool:
        """Whether it is `None`, which passes nothing."""
        return self.form == "literal" and self.literal is None


UNSEEN = Written()
Arguments = Mapping[str, Written]


class Variables:
    """What was last assigned to each variable of which something is seen."""

    def __init__(self) -> None:
        # A function's variables are let go with its scope.
        self._held: WeakKeyDictionary[Scope, dict[str, Written]] = WeakKeyDictionary()

    def assign(self, scope: Scope, target: ast.expr, given: ast.expr) -> None:
        """Note an assignment, as in `a = {...}` or `a, b = Input(...), Input(...)`."""
        match target, given:
            case ast.Name(name), _:
                written = self.read(scope, given)
                if written != UNSEEN:
                    self._held.setdefault(scope, {})[name] = written
                elif scope in self._held:
                    self._held[scope].pop(name, None)
            case ast.Tuple(targets), ast.Tuple(parts) if len(targets) == len(parts):
                for each, part in zip(targets, parts, strict=True):
                    self.assign(scope, each, part)
            case ast.Tuple(targets), _:
                for each in targets:
                    self.assign(scope, each, ast.Starred(given))

    def read(self, scope: Scope, node: ast.expr) -> Written:
        """Describe an expression."""
        match node:
            case ast.Constant(literal):
                return Written("literal", literal)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return Written("literal", -number)
            case ast.Name(name):
                held = self._held.get(scope.owner_of(name))
                return held.get(name, UNSEEN) if held else UNSEEN
            case ast.List(parts) | ast.Tuple(parts):
                items = tuple(self.read(scope, each) for each in parts[:_MOST_ITEMS])
                has_penalty = any(item.has_penalty for item in items)
                is_whole = len(parts) <= _MOST_ITEMS
                return Written("list", items=items if is_whole else None, has_penalty=has_penalty)
            case ast.ListComp(item):
                has_computed_name = self.read(scope, item).has_computed_name
                return Written("list", has_computed_name=has_computed_name)
            case ast.Dict(keys):
                first_keys = [key for key in keys[:_MOST_ITEMS] if key]
                return Written("dict", items=tuple(self.read(scope, key) for key in first_keys))
            case ast.DictComp():
                return Written("dict")
            case ast.Call(ast.Attribute(ast.Name("json"), "load" | "loads")):
                return Written("json")
            case ast.Call():
                return self._result_of(scope, node)
        return UNSEEN

    def _result_of(self, scope: Scope, call: ast.Call) -> Written:
        # In `Dense(1, name="a")(x)`, the name and the penalty are those of the inner call.
        layer = self.read(scope, call.func)
        name, has_computed_name = layer.name, layer.has_computed_name
        has_penalty = layer.has_penalty
        for keyword in call.keywords:
            given = self.read(scope, keyword.value)
            if keyword.arg == "name" and isinstance(given.literal, str):
                name = given.literal
            elif keyword.arg == "name":
                has_computed_name = True
            elif keyword.arg == "kernel_regularizer" and not given.is_none:
                has_penalty = True
            has_penalty = has_penalty or given.has_penalty
        for argument in call.args:
            has_penalty = has_penalty or self.read(scope, argument).has_penalty
        if last_name(call.func) == "dict":
            return Written("dict")
        return Written(name=name, has_computed_name=has_computed_name, has_penalty=has_penalty)
