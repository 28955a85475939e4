"""Running a notebook's cells in IPython."""

from __future__ import annotations

import ast
import importlib
import os
import re
import subprocess
import sys
import types
from collections import deque
from pathlib import Path
from typing import Any

from . import showing
from .protocol import FailedCommand
from .scratch import Scratch

# These are disabled in a trial. tfrepro has already installed what they ask for, and they would
# write into an environment that other runs share.
_INSTALLERS = ("pip", "pip3", "conda", "mamba", "micromamba", "uv", "apt", "apt-get")
_NOT_RUN = "tfrepro: installers do nothing in a trial"
# Magics that are made to do nothing: Colab's choice of release, the plot backend, and installers.
_DISABLED_MAGICS = ("tensorflow_version", "matplotlib", "conda", "mamba", "micromamba", "uv")
_TRACEBACK = re.compile(r"^Traceback .*\n( .*\n)+[\w.]*Error\b.*(\n.*){0,8}\Z", re.MULTILINE)
# The status of a command that died of SIGPIPE, as is normal in `yes | install` and `cat log |
# head`.
_CLOSED_PIPE = 141
# The first line of a cell that has Jupyter's tag `raises-exception`.
MAY_RAISE = "%%raises_exception\n"


class CellsLeft(SystemExit):
    """A cell before the last has asked to exit."""


def run_cells(
    cells: list[str],
    module: types.ModuleType,
    rewriter: ast.NodeTransformer,
    scratch: Scratch,
    prints_rich_output: bool,
) -> None:
    """Run the cells in order, as "Run all" does. Raises the first exception that one shows."""
    _disable_installers(Path(scratch.root, "installers"))
    shell = _Shell(module, scratch)
    if prints_rich_output:
        showing.print_rich_output(shell.ipython)
    shell.ipython.ast_transformers.append(rewriter)
    for number, cell in enumerate(cells, start=1):
        try:
            shell.run(cell)
        except SystemExit as leaving:
            raise leaving if number == len(cells) else CellsLeft(leaving.code) from None


class _Shell:
    """IPython, made to report the errors that it would only print."""

    def __init__(self, module: types.ModuleType, scratch: Scratch) -> None:
        config = importlib.import_module("traitlets.config").Config()
        config.HistoryManager.enabled = False
        kind = importlib.import_module("IPython.core.interactiveshell").InteractiveShell
        self.ipython: Any = kind.instance(config=config, user_module=module)
        self._scratch = scratch
        self._shown: list[BaseException] = []
        # `%run`, `%%time` and `%%capture` show an exception, and then go on.
        self.ipython.showtraceback = self.ipython.showsyntaxerror = self._show
        self.ipython.system = self._system
        self._get_output, self.ipython.getoutput = self.ipython.getoutput, self._captured
        self.ipython.ask_exit = sys.exit
        self.ipython.enable_gui = lambda *_, **__: None
        for name in _DISABLED_MAGICS:
            self.ipython.register_magic_function(lambda line: None, magic_name=name)
        self._may_fail = False
        self.ipython.register_magic_function(self._run_and_go_on, "cell", "raises_exception")

    def run(self, cell: str) -> None:
        result = self.ipython.run_cell(cell, store_history=True)
        error = result.error_before_exec or result.error_in_exec
        if self._shown:
            error = self._shown[0]
        self._shown.clear()
        if isinstance(error, subprocess.CalledProcessError) and cell.startswith("%%"):
            errors = (error.stderr or b"").decode(errors="replace")
            self._failed(" ".join(cell.split("\n")), error.returncode, errors)
        elif error:
            raise error

    def _run_and_go_on(self, line: str, cell: str) -> None:
        self._may_fail = True
        try:
            self.run(cell)
        except Exception as error:
            print(f"{type(error).__name__}: {error}", file=sys.stderr)
        finally:
            self._may_fail = False

    def _show(self, *arguments: Any, **_: object) -> None:
        given = arguments and isinstance(arguments[0], tuple)
        error = arguments[0][1] if given else sys.exc_info()[1]
        if error:
            self._shown.append(error)

    def _system(self, command: str) -> None:
        line = self.ipython.var_expand(command, depth=1)
        last: deque[bytes] = deque(maxlen=200)
        # A command that is left running in the background would hold a pipe open.
        output = None if line.rstrip().endswith("&") else subprocess.PIPE
        words = ["/bin/bash", "-o", "pipefail", "-c", line]
        with subprocess.Popen(words, stdout=output, stderr=subprocess.STDOUT) as process:
            for printed in process.stdout or ():
                sys.stdout.write(printed.decode(errors="replace"))
                last.append(printed[-2000:])
        self.ipython.user_ns["_exit_code"] = process.returncode
        self._check(line, process.returncode, b"".join(last).decode(errors="replace"))

    def _captured(self, command: str, split: bool = True, depth: int = 0) -> object:
        output = self._get_output(command, split, depth + 1)
        self._check(command, 0, "\n".join(output) if split else output)
        return output

    def _check(self, line: str, status: int, output: str) -> None:
        # The status covers only the line's last command, and is unknown for `x = !command`. So also
        # look for a traceback at the end of the output.
        has_raised = "python" in line and "||" not in line and _TRACEBACK.search(output[-20_000:])
        if has_raised or status not in (0, _CLOSED_PIPE):
            self._failed(line, status or 1, output)

    def _failed(self, line: str, status: int, output: str) -> None:
        if not self._may_fail:
            self._scratch.note(failed_commands=[FailedCommand(line, status, output[-20_000:])])


def _disable_installers(folder: Path) -> None:
    programs, package = folder / "bin", folder / "pip"
    for made in (programs, package):
        made.mkdir(parents=True)
    scripts = dict.fromkeys(_INSTALLERS, f"echo '{_NOT_RUN}'")
    # The real sudo would reset PATH, and so find the real installers.
    scripts["sudo"] = 'while [ "${1#-}" != "$1" ]; do shift; done; exec env "$@"'
    for name, text in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{text}\n")
        (programs / name).chmod(0o755)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text(f"print({_NOT_RUN!r})\n")
    for variable, first in (("PATH", programs), ("PYTHONPATH", folder)):
        os.environ[variable] = os.pathsep.join(filter(None, (str(first), os.getenv(variable))))
