"""Run TensorFlow failures on every release, and see when each appeared and was fixed.

The names here are public, and all else is private. docs/architecture.md shows the way around.
"""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from tfrepro.errors import HarnessError, InputError, TfreproError

if TYPE_CHECKING:
    from tfrepro.api import bisect, compare, diagnose, run

__all__ = ["HarnessError", "InputError", "TfreproError", "bisect", "compare", "diagnose", "run"]

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> object:
    # Every pytest run beside tfrepro imports this package, so the functions load on first use.
    if name in __all__:
        return getattr(import_module("tfrepro.api"), name)
    raise AttributeError(f"module 'tfrepro' has no attribute {name!r}")
