"""Running one function of a script in place of `reproduce`, and seeing what the script catches.

The *entry* is the function that a trial is about: `reproduce`, or one of the workarounds. The
script runs whole, but its calls of `reproduce` are rewritten to call the entry. So any set-up in
its main block also applies to a workaround.
"""

from __future__ import annotations

import ast
import sys
from typing import Any, Callable

_ENTER, _CAUGHT = "__tfrepro_entry__", "__tfrepro_caught__"


class Entry:
    """Receives the script's calls of `reproduce`, and runs the entry function instead."""

    def __init__(
        self,
        name: str | None,
        namespace: dict[str, Any],
        entering: Callable[[], None],
        caught: Callable[[BaseException], None],
    ) -> None:
        self.returned = False
        # What the last call raised.
        self.error: BaseException | None = None
        self._name = name
        self._namespace = namespace
        self._entering, self._caught = entering, caught
        self._called = self._inside = False
        self._value: object = None
        namespace.update({_ENTER: self._enter, _CAUGHT: self._note_caught})

    def rewriter(self) -> ast.NodeTransformer:
        """Make the transformer that rewrites the script's code to call this object."""
        return _Redirect(self._name != "reproduce") if self._name else _WatchHandlers()

    def call_if_forgotten(self) -> None:
        """Call the entry function, if the script has ended without calling it."""
        if self._name and not self._called:
            self._enter()

    def _enter(self, *arguments: object, **keywords: object) -> object:
        # A workaround may prepare something and then call the real `reproduce`.
        if self._inside:
            return self._namespace["reproduce"](*arguments, **keywords)
        if self._name != "reproduce":
            if self.returned:
                return self._value
            arguments, keywords = (), {}
        self._called = self._inside = True
        self.returned, self.error = False, None
        self._entering()
        try:
            self._value = self._namespace[str(self._name)](*arguments, **keywords)
        except Exception as error:
            self.error = error
            self._caught(error)
            raise
        finally:
            self._inside = False
        self.returned = True
        return self._value

    def _note_caught(self) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, Exception):
            self._caught(error)


class _Redirect(ast.NodeTransformer):
    """Sends the calls of `reproduce` to the entry; for a workaround, every mention of it."""

    def __init__(self, every_mention: bool) -> None:
        self._every_mention = every_mention

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "reproduce":
            node.func.id = _ENTER
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if self._every_mention and node.id == "reproduce" and isinstance(node.ctx, ast.Load):
            node.id = _ENTER
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return node if isinstance(node.value, ast.Name) else self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        is_entry = node.name == "reproduce" or node.name.startswith("workaround")
        return node if is_entry else self.generic_visit(node)


class _WatchHandlers(ast.NodeTransformer):
    """Has each `except` at the top level, or in `main`, report what it has caught."""

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        call = ast.Expr(ast.Call(ast.Name(_CAUGHT, ast.Load()), [], []))
        node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node.body[0])))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self.generic_visit(node) if node.name == "main" else node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node
