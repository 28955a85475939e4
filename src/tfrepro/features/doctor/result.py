"""The result of `doctor`, which `--json` prints."""

from dataclasses import dataclass
from typing import Literal

from tfrepro.errors import Exit
from tfrepro.formats import Model


@dataclass(frozen=True)
class Finding:
    """One line of `tfrepro doctor`: what was checked, whether it is in order, and the details."""

    topic: str
    # A "note" is about something that is missing, but that the given options do not need.
    status: Literal["ok", "note", "problem"]
    text: str


class DoctorResult(Model):
    """What each check found, in the order in which the checks ran."""

    findings: tuple[Finding, ...]
    next_step: str
    exit_status: Exit
