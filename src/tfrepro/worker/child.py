"""Running one script as `__main__`, and leaving a report of how it ended."""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
import traceback
import types
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from . import gpu
from .echoes import without_echoes
from .protocol import Raised, Script, read_trial
from .scratch import Scratch

ENTRY_HOOK = "__tfrepro_entry__"
MAX_MESSAGE = 50_000
_HERE = os.path.dirname(os.path.abspath(__file__))


def main(root: str) -> None:
    """Run the waiting trial in this new process."""
    sys.exit(run(Scratch(root)))


def run(scratch: Scratch) -> int:
    """Run the trial that waits in `scratch`; return the status that plain `python` would."""
    with open(scratch.trial, "rb") as file:
        trial = read_trial(file)
    assert isinstance(trial.program, Script)
    os.chdir(scratch.work)
    running = _Running(trial.program, scratch)
    pid = os.getpid()
    report: dict[str, Any] = {}
    status = 0
    try:
        running.execute()
        report["finished"] = True
    except SystemExit as leaving:
        status = _exit_status(leaving)
        report["finished"] = status == 0 and (running.returned or trial.program.entry is None)
    except BaseException as error:
        status = 1
        report = running.describe(error)
        # The script may have closed its output.
        with suppress(OSError, ValueError):
            traceback.print_exception(type(error), error, _user_frames(error), file=sys.__stderr__)
    # A process that the script forked comes through here as well.
    if os.getpid() == pid:
        if trial.device == "gpu":
            report["gpu_bytes"] = gpu.peak_bytes()
        with open(scratch.report, "w") as out:
            json.dump(report, out)
    return status


class _Running:
    def __init__(self, script: Script, scratch: Scratch) -> None:
        self.script = script
        self.returned = False
        self._called = False
        self._compiled = False
        self._scratch = scratch
        self._path = os.path.join(scratch.work, script.name)
        self._module = types.ModuleType("__main__")

    def execute(self) -> None:
        tree = ast.parse(self.script.source, self._path)
        if self.script.entry:
            _RedirectToEntry().visit(tree)
        # Without `dont_inherit`, the script would get this module's `__future__` imports.
        code = compile(tree, self._path, "exec", dont_inherit=True)
        self._compiled = True
        self._become_main()
        exec(code, vars(self._module))
        if self.script.entry and not self._called:
            self._enter()

    def describe(self, error: BaseException) -> dict[str, Any]:
        report: dict[str, Any] = {"exceptions": [asdict(_raised(e)) for e in _causes(error)]}
        frames = traceback.extract_tb(error.__traceback__)
        place = (error.filename or "") if isinstance(error, SyntaxError) else frames[-1].filename
        in_script = place.startswith(self._scratch.work)
        if isinstance(error, SyntaxError) and (in_script or not self._compiled):
            report["syntax_error"] = True
        # A dotted name is a part that has left an installed package, which may well be the bug.
        elif isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
            report.update(missing_module=error.name, missing_in_script=in_script)
        return report

    def _become_main(self) -> None:
        self._module.__file__ = self._path
        vars(self._module).update({"__builtins__": builtins, ENTRY_HOOK: self._enter})
        sys.modules["__main__"] = self._module
        sys.argv = [self._path]
        # Last, not first: a script named `keras.py` must not stand in for Keras.
        sys.path.append(os.path.dirname(self._path))

    def _enter(self, *arguments: object, **keywords: object) -> object:
        assert self.script.entry is not None
        self._called, self.returned = True, False
        open(self._scratch.entered, "w").close()
        if self.script.entry != "reproduce":
            arguments, keywords = (), {}
        value = vars(self._module)[self.script.entry](*arguments, **keywords)
        self.returned = True
        return value


class _RedirectToEntry(ast.NodeTransformer):
    """Sends the script's own calls of `reproduce` to the hook, keeping what is around them."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "reproduce":
            node.func.id = ENTRY_HOOK
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # A workaround may prepare something and then call the real `reproduce`.
        return self.generic_visit(node) if node.name == "main" else node


def _exit_status(leaving: SystemExit) -> int:
    if leaving.code is None or isinstance(leaving.code, int):
        return leaving.code or 0
    print(leaving.code, file=sys.__stderr__)
    return 1


def _user_frames(error: BaseException) -> types.TracebackType | None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_HERE):
        frames = frames.tb_next
    return frames


def _causes(error: BaseException | None) -> list[BaseException]:
    """The chain that a traceback would show, outermost first."""
    chain: list[BaseException] = []
    while error is not None and len(chain) < 20 and all(error is not seen for seen in chain):
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def _raised(error: BaseException) -> Raised:
    try:
        message = without_echoes(str(error))
    except Exception:
        message = "<the exception could not be printed>"
    if len(message) > 2 * MAX_MESSAGE:
        message = f"{message[:MAX_MESSAGE]}\n...\n{message[-MAX_MESSAGE:]}"
    frames = traceback.extract_tb(error.__traceback__)[-100:]
    return Raised(
        types=[f"{cls.__module__}.{cls.__name__}" for cls in type(error).__mro__[:-1]],
        message=message.encode(errors="replace").decode(),
        frames=[
            f'File "{frame.filename}", line {frame.lineno}, in {frame.name}'
            for frame in frames
            if not frame.filename.startswith(_HERE)
        ],
    )
