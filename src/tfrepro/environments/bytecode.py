"""Compiling each source file once for all environments. That is most of a first import's time."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tfrepro import processes
from tfrepro.environments import layout, pool

# Importing TensorFlow loads nine tenths of these, and they are most of what it loads.
_MOSTLY_IMPORTED = ("tensorflow/python", "keras")


@contextmanager
def first_import(environment: Path, tf: str) -> Iterator[None]:
    """Help the import that is about to start, unless there has been one, and keep its work."""
    site = layout.site_packages(environment)
    with ExitStack() as stack:
        if not (site / "tensorflow" / "__pycache__").exists():
            # These may still be in use, and so not have given theirs yet.
            for sibling in (siblings := layout.healthy(tf)):
                _give(sibling)
            _take(environment)
            stack.callback(_give, environment)
            if not siblings:
                compiler = (environment / "bin/python", "-m", "compileall", "-x", r"_test\.py$")
                # Python writes each file whole, so the import can use whatever is ready.
                stack.enter_context(
                    processes.started([*compiler, *_MOSTLY_IMPORTED], env={}, cwd=site)
                )
        yield


def _give(environment: Path) -> None:
    for compiled, entry in _places(environment):
        with suppress(OSError):
            if os.stat(compiled).st_nlink == 1:
                pool.share_file(compiled, entry)


def _take(environment: Path) -> None:
    for compiled, entry in _places(environment):
        if os.path.exists(entry):
            with suppress(OSError):
                os.makedirs(os.path.dirname(compiled), exist_ok=True)
                os.link(entry, compiled)


def _places(environment: Path) -> Iterator[tuple[str, str]]:
    """Where each source's bytecode goes in the environment, and in the pool."""
    # A sibling may be removed meanwhile.
    with suppress(OSError):
        site, shared = layout.site_packages(environment), pool.root()
        ending = site.parent.name.replace("python3.", "cpython-3") + ".pyc"
        for parent, _, names in os.walk(site):
            for name in (name for name in names if name.endswith(".py")):
                # uv makes equal sources one file, whichever wheels they came in.
                source = os.stat(f"{parent}/{name}")
                identity = f"{source.st_ino}-{source.st_mtime_ns}-{source.st_size}"
                yield f"{parent}/__pycache__/{name[:-2]}{ending}", f"{shared}/{identity}.{ending}"
