"""Extends `nox -s coverage` to the workers.

A worker gets none of our variables, and its environment does not have coverage.py. So while
coverage is measured, the stand-in TensorFlow brings a `.pth` file, which Python runs at its start.
"""

import importlib.util
import os
from pathlib import Path

VARIABLE = "COVERAGE_PROCESS_CONFIG"

# It leaves the path and the variables as it found them, since scripts can see both.
START = """\
import os, sys
if os.path.isdir({folder!r}):
    sys.path.append({folder!r})
    os.environ[{variable!r}] = {settings!r}
    import coverage
    coverage.process_startup()
    del os.environ[{variable!r}], sys.path[-1]
"""


def variables():
    """What a worker needs to be measured, if it runs on the tests' own Python."""
    return {name: value for name, value in os.environ.items() if name == VARIABLE}


def files_for_a_wheel():
    """What a worker needs to be measured, if it runs in an environment of tfrepro's."""
    if VARIABLE not in os.environ:
        return {}
    folder = Path(importlib.util.find_spec("coverage").origin).parents[1]
    start = START.format(folder=str(folder), variable=VARIABLE, settings=os.environ[VARIABLE])
    return {"measure_coverage.pth": f"import sys; exec({start!r}, {{}})\n"}
