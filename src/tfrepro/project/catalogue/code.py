"""The code that was read from a script, a notebook or a pasted report."""

import ast
import warnings
from dataclasses import dataclass, field

from tfrepro.errors import InputError
from tfrepro.project.package_sources import PackageSources
from tfrepro.worker.protocol import Runner


@dataclass(frozen=True)
class Code:
    """What to run, and what it asks to have installed."""

    source: str
    # With IPython's own syntax turned into Python.
    tree: ast.Module
    runner: Runner = Runner.PYTHON
    cells: tuple[str, ...] = ()
    # Whether plain `python` can run the source.
    is_python: bool = True
    installs: tuple[str, ...] = ()
    # Each package that cannot be installed and each command that is not run, as a phrase.
    incomplete: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    sources: PackageSources = field(default_factory=PackageSources)


def try_parse(source: str) -> ast.Module | None:
    """Parse Python source, or return None."""
    try:
        return parse(source, "")
    except InputError:
        return None


def parse(source: str, place: str) -> ast.Module:
    """Parse Python source. `place`, such as `train.py:`, precedes the line number in an error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        problem = f"{place}{error.lineno or 1}: syntax error: {error.msg}"
        raise InputError(problem, "fix it and run again") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"{place}1: nested too deeply for Python to read") from None
