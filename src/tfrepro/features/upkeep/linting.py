"""Checking every repro of a suite: its source, and its recorded results."""

from pathlib import Path

from tfrepro.features.upkeep.gaps import gaps
from tfrepro.project.catalogue.lint import problems
from tfrepro.project.probes import load_probes
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record


def lint(suite: Suite) -> dict[Path, list[str]]:
    """Map each repro's file to its problems. Raises `InputError` if a probe cannot be read."""
    load_probes(suite.surveys("packages"))
    found = {}
    for entry in Record(suite).table().entries:
        found[entry.repro.path] = [*problems(entry.repro), *gaps(entry)]
    return found
