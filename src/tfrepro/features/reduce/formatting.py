"""Formatting scripts, and counting their lines."""

import subprocess
import sys

from tfrepro.errors import HarnessError
from tfrepro.features.reduce.edits.privacy import Privacy

# The oldest Python that a trial may have decides which syntax the formatter may use.
_FORMAT = ("format", "--isolated", "--no-cache", "--line-length=100", "--target-version=py37", "-")


def formatted(source: str) -> str:
    """Format a script with Ruff."""
    command = [sys.executable, "-I", "-m", "ruff", *_FORMAT]
    done = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise HarnessError(f"ruff could not format the script: {done.stderr}")
    return done.stdout


def published(source: str, privacy: Privacy) -> str:
    """Give a script in the form that others will see: formatted, and without its secrets."""
    return formatted(privacy.redacted(source))


def count_lines(source: str) -> int:
    """Count the lines that are not blank."""
    return sum(1 for line in source.split("\n") if line.strip())
