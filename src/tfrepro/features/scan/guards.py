"""Recognising handlers that check whether a name exists, and statements that skip what follows."""

import ast
from collections.abc import Sequence
from typing import Literal, get_args

# How a use of something that a release lacks goes wrong.
Failure = Literal["module", "import", "attribute", "keyword", "withdrawn", "undefined"]

_CAUGHT_BY: dict[str, frozenset[Failure]] = {
    "ModuleNotFoundError": frozenset(["module"]),
    "ImportError": frozenset(["module", "import"]),
    "AttributeError": frozenset(["attribute"]),
    # From a variable whose import failed.
    "NameError": frozenset(["undefined"]),
    # Keras refuses an unknown keyword with either of these.
    "TypeError": frozenset(["keyword"]),
    "ValueError": frozenset(["keyword"]),
    # From a function that is there only to raise.
    "RuntimeError": frozenset(["withdrawn"]),
    "NotImplementedError": frozenset(["withdrawn"]),
}
ANY_FAILURE: frozenset[Failure] = frozenset(get_args(Failure))
# Errors of these kinds have many other causes.
AMBIGUOUS: frozenset[Failure] = frozenset(["keyword", "withdrawn"])
_BROAD = ("Exception", "BaseException")
_EXITS = ("exit", "_exit", "quit", "abort", "fail", "fatal")
_LOGS = (
    *("print", "pprint", "print_exc", "print_exception", "write", "flush", "echo"),
    *("log", "debug", "info", "warn", "warning", "error", "exception", "critical"),
)
_EXPECTS_AN_ERROR = ("suppress", "raises", "assertRaises", "assertRaisesRegex")


def caught_by(caught: ast.expr | None) -> frozenset[Failure]:
    """Give the failures that `except caught` catches."""
    if is_broad(caught):
        return ANY_FAILURE
    failures: frozenset[Failure] = frozenset()
    for name in _class_names(caught):
        failures |= _CAUGHT_BY.get(name, frozenset())
    return failures


def is_broad(caught: ast.expr | None) -> bool:
    """Say whether `except caught` catches any error, and so expects no particular one."""
    return caught is None or any(name in _BROAD for name in _class_names(caught))


def recovers(handler: ast.ExceptHandler) -> bool:
    """Say whether a handler carries on, and does more than report the error."""
    has_logged = has_acted = False
    for statement in handler.body:
        if isinstance(statement, ast.Raise) or _called(statement) in _EXITS:
            return False
        if _only_logs(statement):
            has_logged = True
        elif not _does_nothing(statement):
            has_acted = True
    return has_acted or not has_logged


def only_looks_up(body: Sequence[ast.stmt]) -> bool:
    """Say whether some statements do nothing but import and look up names.

    A missing name is then all that can go wrong, so even `except Exception` is a check of it.
    """
    for statement in body:
        if not isinstance(statement, ast.Import | ast.ImportFrom | ast.Assign | ast.Expr):
            return False
        if any(isinstance(node, ast.Call) for node in ast.walk(statement)):
            return False
    return True


def expected_by(item: ast.withitem) -> ast.expr | None:
    """Give the errors that `with suppress(...)`, or a test's `raises`, expects."""
    call = item.context_expr
    if isinstance(call, ast.Call) and last_name(call.func) in _EXPECTS_AN_ERROR:
        return ast.Tuple(call.args)
    return None


def leaves(block: Sequence[ast.stmt]) -> bool:
    """Say whether a branch skips what follows its `if`. Raising an error does not count."""
    if not block:
        return False
    is_jump = isinstance(block[-1], ast.Return | ast.Continue | ast.Break)
    return is_jump or _called(block[-1]) in ("skip", "skipTest")


def last_name(node: ast.AST) -> str:
    """Give the `c` of `a.b.c`, or an empty text for what is not a name."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _class_names(caught: ast.expr | None) -> list[str]:
    classes = caught.elts if isinstance(caught, ast.Tuple) else [caught]
    return [last_name(each) for each in classes if each]


def _called(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(ast.Call(function)):
            return last_name(function)
    return ""


def _only_logs(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(_, body, orelse):
            return all(_only_logs(each) or isinstance(each, ast.Raise) for each in body + orelse)
        case ast.Import([ast.alias("logging" | "sys" | "traceback" | "warnings")]):
            return True
    return _called(statement) in (*_LOGS, *_EXITS)


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Continue() | ast.Break() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(None | ast.Constant()):
            return True
        # The making of a message.
        case ast.Assign(_, ast.JoinedStr() | ast.BinOp(ast.Constant(str()))):
            return True
        case ast.Assign(_, ast.Call(function)):
            return last_name(function) in ("str", "repr", "format", "format_exc", "getLogger")
    return False
