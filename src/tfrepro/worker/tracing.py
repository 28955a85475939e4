"""Noting which lines of a script run, and the plain values that they read and assign."""

from __future__ import annotations

import ast
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from types import FrameType
from typing import Any, Callable

from .protocol import Traced
from .scratch import Scratch

_MAX_VALUE_WIDTH = 80
# Values are noted only on a line's first visits, so that a long loop stays quick.
_VISITS_WATCHED = 20
_SETTINGS_CLASSES = ("Namespace", "SimpleNamespace", "FlagValues", "ConfigDict", "dict")

_Tracer = Callable[[FrameType, str, Any], Any]


def start(source: str, path: str, scratch: Scratch) -> None:
    """Trace the script at `path`, in this thread and in later ones."""
    tracer = _ScriptTracer(source, scratch)

    def on_call(frame: FrameType, *_: object) -> _Tracer | None:
        file = frame.f_code.co_filename
        return tracer.of_frame() if file == path or file.startswith("<ipython-input-") else None

    threading.settrace(on_call)
    sys.settrace(on_call)


class _ScriptTracer:
    def __init__(self, source: str, scratch: Scratch) -> None:
        self._scratch = scratch
        self._started = time.monotonic()
        self._visits: dict[int, int] = defaultdict(int)
        self._noted: set[tuple[int, str, str]] = set()
        self._reads: dict[int, list[list[str]]] = defaultdict(list)
        self._assignments: dict[int, ast.Assign] = {}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Assign):
                self._assignments.update(dict.fromkeys(_lines(node), node))
            elif isinstance(node, (ast.Attribute, ast.Subscript)) and setting_path(node):
                self._reads[node.lineno].append(setting_path(node))

    def of_frame(self) -> _Tracer:
        assigning: ast.Assign | None = None

        def on_event(frame: FrameType, event: str, _: object) -> _Tracer:
            nonlocal assigning
            now = self._assignments.get(frame.f_lineno) if event == "line" else None
            if assigning and now is not assigning and event != "exception":
                self._note_assigned(assigning, frame)
            assigning = now
            if event == "line":
                self._note_line(frame)
            return on_event

        return on_event

    def _note_line(self, frame: FrameType) -> None:
        line = frame.f_lineno
        self._visits[line] += 1
        self._note(line, "", "")
        if self._visits[line] > _VISITS_WATCHED:
            return
        for path in self._reads[line]:
            with suppress(Exception):
                value = (frame.f_locals if path[0] in frame.f_locals else frame.f_globals)[path[0]]
                for key in path[1:]:
                    value = _setting(value, key)
                self._note(line, ".".join(path), _literal(value))

    def _note_assigned(self, node: ast.Assign, frame: FrameType) -> None:
        if self._visits[node.lineno] <= _VISITS_WATCHED:
            for name in (n.id for n in ast.walk(node.targets[0]) if isinstance(n, ast.Name)):
                with suppress(Exception):
                    value = frame.f_locals[name]
                    self._note(node.lineno, name, _stand_in(value) or _literal(value))

    def _note(self, line: int, name: str, value: str) -> None:
        if (line, name, value) not in self._noted:
            self._noted.add((line, name, value))
            self._scratch.note(trace=[Traced(line, time.monotonic() - self._started, name, value)])


def setting_path(node: ast.AST) -> list[str]:
    """Split `config.train["rate"]` into its three words. Return [] for other expressions."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        key: object = node.attr
    elif isinstance(node, ast.Subscript):
        # Before Python 3.9 the key is wrapped, and in 3.7 its text is called `s`.
        index = node.slice if sys.version_info >= (3, 9) else getattr(node.slice, "value", None)
        key = index.value if isinstance(index, ast.Constant) else getattr(index, "s", None)
    else:
        return []
    before = setting_path(node.value)
    return [*before, key] if before and isinstance(key, str) else []


def _lines(node: ast.AST) -> set[int]:
    return {child.lineno for child in ast.walk(node) if hasattr(child, "lineno")}


def _setting(holder: Any, key: str) -> object:
    """Read a key from a plain container of settings. A model's attribute might run code."""
    kind = holder if isinstance(holder, type) else type(holder)
    is_plain = kind.__module__ == "__main__" and kind.__bases__ in ((object,), (tuple,))
    if not (is_plain or kind.__name__ in _SETTINGS_CLASSES):
        raise LookupError(key)
    if isinstance(getattr(kind, key, None), property):
        raise LookupError(key)
    return holder[key] if isinstance(holder, dict) else getattr(holder, key)


def _literal(value: object) -> str:
    """Write a short, plain value as code. Return "" for any other."""
    items: Any = value if type(value) in (list, tuple) else [value]
    if len(items) > _MAX_VALUE_WIDTH:
        return ""
    if any(type(item) not in (int, float, str, bool, type(None)) for item in items):
        return ""
    text = repr(value)
    return text if len(text) <= _MAX_VALUE_WIDTH and "/trial/" not in text else ""


def _stand_in(value: Any) -> str:
    """Write code for an array or tensor of the same shape and type."""
    module = {"ndarray": "numpy", "EagerTensor": "tensorflow"}.get(type(value).__name__)
    if not module or not value.dtype.name.startswith(("float", "int", "uint", "bool")):
        return ""
    dtype = value.dtype.name
    is_default = dtype == ("float64" if module == "numpy" else "float32")
    # Zero is a valid label and a valid index everywhere.
    maker = "ones" if dtype.startswith("float") else "zeros"
    arguments = str(tuple(value.shape))
    if not is_default:
        arguments += f", {dtype!r}"
    return f"{module}.{maker}({arguments})"
