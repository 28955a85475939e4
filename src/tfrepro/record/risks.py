"""Something that an upgrade makes worse, whether a survey shows it or a repro does.

Risks are ordered by how the harm shows, and by whether a workaround was seen to work.
`compare` also ranks changes by how many public projects they affect.
"""

from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import Field

from tfrepro.formats import Model

# The worst comes first.
Severity = Literal["silent", "blocked", "work", "slowdown", "memory", "leak"]


class UpgradeRisk(Model):
    """One thing that an upgrade makes worse."""

    severity: Severity
    # What the subject is, such as `package`, `api`, `model` or `repro`.
    kind: str
    subject: str
    summary: str
    # Where the site has the evidence. It is left out of `--json`.
    link: str = Field("", exclude=True)


def worst_first(risks: Iterable[UpgradeRisk]) -> list[UpgradeRisk]:
    """Sort risks by severity, and keep their order within each."""
    return sorted(risks, key=lambda risk: get_args(Severity).index(risk.severity))
