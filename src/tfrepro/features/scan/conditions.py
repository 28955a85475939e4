"""Following the conditions with which code checks a version, or whether a name exists."""

import ast
import operator
from collections.abc import Sequence

from tfrepro.features.scan import checks
from tfrepro.features.scan.expressions import ExpressionReader
from tfrepro.features.scan.guards import ANY_FAILURE, last_name
from tfrepro.features.scan.values import (
    EVERYWHERE,
    UNKNOWN,
    Check,
    Step,
    Use,
    Value,
    depends_on_release,
    routes_of,
)

_GIVE_A_VERSION = ("version", "get_distribution")
_SKIPS = ("skipif", "skipIf", "skipUnless")


class ConditionReader(ExpressionReader):
    """Works out on each release what depends on a version, or on whether a name is there."""

    def _on_Call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]):
                return self._has_attribute(owner, name)
            case ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), ast.Constant(None | False)]
            ):
                return self._has_attribute(owner, name)
            case ast.Call(asks, [ast.Constant(str(name))]) if last_name(asks) == "find_spec":
                return self._has(self._project.module(name, 0, self._scope.path))
            case ast.Call(asks, [ast.Constant(str(name))]) if last_name(asks) in _GIVE_A_VERSION:
                if version := self._installed.version_of(name):
                    self._project.versions_read += 1
                    return version
            case ast.Call(ast.Name("bool" | "callable"), [tested]) if self._missing(tested):
                return self._tested(tested)
            case ast.Call(ast.Name("map"), [ast.Name(name), items]) if name in checks.FUNCTIONS:
                return _for_each(checks.FUNCTIONS[name], self.value(items))
        return super()._on_Call(node)

    def _on_Compare(self, node: ast.Compare) -> Value:
        if found := self._membership(node):
            return checks.as_value(checks.truth(found).negated) if _is_not_in(node) else found
        match node:
            # What `getattr(tf, "contrib", None)` or `find_spec` gave, a flag, or a failed import.
            case ast.Compare(left, [how], [ast.Constant(None | True | False as other)]):
                check = self._truth(left)
                is_equal = isinstance(how, ast.Is | ast.Eq)
                return checks.as_value(check if is_equal == bool(other) else check.negated)
        operands = [self.value(each) for each in (node.left, *node.comparators)]
        if not any(map(depends_on_release, operands)):
            return UNKNOWN
        pairs = zip(node.ops, operands, operands[1:], strict=False)
        return checks.as_value(checks.all_of([checks.truth(checks.compare(*p)) for p in pairs]))

    def _membership(self, node: ast.Compare) -> Value | None:
        """Read `"log" in dir(tf)` and `"workers" in signature(Model.fit).parameters`."""
        match node:
            case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [holder]):
                match holder:
                    case ast.Call(ast.Name("dir"), [owner]):
                        return self._has_attribute(owner, name)
                    case ast.Call(ast.Name("dir" | "globals" | "locals" | "vars"), []):
                        missing = self._missing(ast.Name(name))
                        if missing and not missing.is_defined:
                            return checks.as_value(Check(~missing.releases, EVERYWHERE))
                    case ast.Attribute(ast.Call(asks, [function]), "parameters" | "args"):
                        if last_name(asks) in ("signature", "getfullargspec"):
                            return self._has(self.value(function), keyword=name)
        return None

    def _on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return checks.as_value(self._truth(node.operand).negated)
        operand = self.value(node.operand)
        return checks.apply(operator.neg, operand) if isinstance(node.op, ast.USub) else UNKNOWN

    def _on_BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        operation = checks.ARITHMETIC.get(type(node.op))
        return checks.apply(operation, left, right) if operation else UNKNOWN

    def _on_Tuple(self, node: ast.Tuple) -> Value:
        parts = [self.value(each) for each in node.elts]
        # A list that holds a version among other things is not a version.
        if all(map(checks.is_known, parts)):
            return checks.apply(lambda *values: values, *parts)
        return UNKNOWN

    _on_List = _on_Set = _on_Tuple

    def _on_Subscript(self, node: ast.Subscript) -> Value:
        whole = self.value(node.value)
        if not depends_on_release(whole):
            return self._read_parts([node.slice])
        match node.slice:
            case ast.Slice(lower, upper, None):
                start = self.value(lower) if lower else checks.literal(0)
                if not upper:
                    return checks.apply(lambda items, a: items[a:], whole, start)
                return checks.apply(lambda items, a, b: items[a:b], whole, start, self.value(upper))
        return checks.apply(operator.getitem, whole, self.value(node.slice))

    def _on_ListComp(self, node: ast.ListComp) -> Value:
        match node.elt, node.generators:
            # As in `int(part) for part in tf.__version__.split(".")`.
            case ast.Call(ast.Name(name), [ast.Name(item)], []), [
                ast.comprehension(ast.Name(target), items, [])
            ] if item == target and name in checks.FUNCTIONS:
                return _for_each(checks.FUNCTIONS[name], self.value(items))
        return super()._on_ListComp(node)

    _on_GeneratorExp = _on_ListComp

    def _matches(self, subject: Value, pattern: ast.pattern) -> Check:
        """Work out a `case` of a `match` statement."""
        match pattern:
            case ast.MatchAs(None):
                return Check(EVERYWHERE, 0)
            case ast.MatchValue(wanted):
                return checks.truth(checks.compare(ast.Eq(), subject, self.value(wanted)))
            case ast.MatchOr(choices):
                return checks.any_of([self._matches(subject, each) for each in choices])
        return checks.truth(checks.compare(ast.Eq(), subject, self._read_parts([pattern])))

    def _unless_skipped(self, decorators: Sequence[ast.expr]) -> Check:
        """Read a definition's decorators, and give the condition on which a test is run."""
        conditions = []
        for decorator in decorators:
            match decorator:
                case ast.Call(function, [test, *rest], keywords) if last_name(function) in _SKIPS:
                    check = self._truth(test)
                    is_unless = last_name(function) == "skipUnless"
                    conditions.append(check if is_unless else check.negated)
                    self._read_parts([*rest, *keywords])
                case _:
                    self.value(decorator)
        return checks.all_of(conditions)

    def _has_attribute(self, owner: ast.expr, name: str) -> Value:
        missing = self._missing(owner)
        if missing and missing.is_defined:
            # Only the releases whose import worked go on to look for the attribute.
            check = self._truth(owner)
            with self._branch(check, owner.lineno):
                found = self._has(self._step(self.value(owner), Step("dot", name)))
            return checks.as_value(checks.all_of([check, checks.truth(found)]))
        return self._has(self._step(self.value(owner), Step("dot", name)))

    def _has(self, value: Value, keyword: str | None = None) -> Value:
        """Make the condition that a name of TensorFlow's is there, or that it takes a keyword."""
        routes = routes_of(value)
        if not routes:
            return UNKNOWN
        # The whole path counts as written here, so that it is absent wherever a part of it is.
        written = min(map(len, routes))
        use = Use(None, routes, written, keywords=((keyword, 0),) if keyword else ())
        return checks.as_value(self._installed.has([use], ANY_FAILURE))


def _is_not_in(node: ast.Compare) -> bool:
    return isinstance(node.ops[0], ast.NotIn)


def _for_each(function: checks.Operation, items: Value) -> Value:
    return checks.apply(lambda each: tuple(map(function, each)), items)
