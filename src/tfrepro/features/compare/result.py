"""The result of `compare`, which `--json` prints."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from tfrepro.formats import Model
from tfrepro.record.risks import Severity, UpgradeRisk
from tfrepro.record.surveys.api.changes import ComparedNames
from tfrepro.record.surveys.behaviour.upgrades import ComparedBehaviour
from tfrepro.record.surveys.models.changes import ComparedFormat
from tfrepro.record.surveys.packages.changes import ComparedPackage
from tfrepro.record.surveys.survey import ChangedSubject


class ComparedRow(Model):
    """One known failure on the old release and on the new."""

    repro: str
    variant: str | None
    # The repro's id, with the variant if it has one.
    name: str
    title: str
    # A verdict, or else `stale` or `not run`.
    old: str
    new: str
    # What was seen on the new release.
    detail: str
    # Why a verdict is `other` or `skip`, or how a pass refuses the input.
    old_reason: str
    new_reason: str
    # The variants that show the failure, if this is the repro's default row.
    old_failing_variants: tuple[str, ...]
    new_failing_variants: tuple[str, ...]
    # A workaround that was seen to work on the new release, and the Python that it ran on.
    workaround: str | None
    python: str | None


class Event(Model):
    """A large event between the two releases, such as the move to Keras 3."""

    id: str
    # The first minor version after it.
    tf: str
    headline: str
    # Empty for a move back.
    explanation: str


class CommonChange(Model):
    """Something that the move breaks, with how many projects of a public sample have such code."""

    kind: Literal["rule", "repro", "package", "name"]
    # The id of the rule or of the repro, or else the package or the name.
    subject: str
    severity: Severity
    summary: str
    # What was seen to work on the new release.
    fix: str | None
    # 0 also where reading code cannot recognise the change.
    projects: int


class CompareResult(BaseModel):
    """The result of `compare`: the known failures by what the upgrade does, and each survey."""

    # A survey with no field of its own below has its changes under its name.
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
    __pydantic_extra__: dict[str, tuple[ChangedSubject, ...]]

    # The exact releases, and their short names.
    old: str
    new: str
    old_label: str
    new_label: str
    # Whether any repro has been run on each of the two.
    is_recorded: bool
    # What the comparison leaves out, or differs in besides TensorFlow.
    notes: tuple[str, ...]
    breaks: tuple[ComparedRow, ...]
    heals: tuple[ComparedRow, ...]
    stays: tuple[ComparedRow, ...]
    differs: tuple[ComparedRow, ...]
    unavailable: tuple[ComparedRow, ...]
    unmeasured: tuple[ComparedRow, ...]
    packages: tuple[ComparedPackage, ...]
    # None unless both releases were surveyed.
    api: ComparedNames | None
    models: tuple[ComparedFormat, ...]
    behaviour: tuple[ComparedBehaviour, ...]
    # The everyday workloads whose time or memory changes by much. `after` is the ratio.
    speed: tuple[ChangedSubject, ...]
    # The rewrite rules that the new release needs, and the old does not.
    rewrites: tuple[ChangedSubject, ...]
    # The Keras with which the behaviour survey ran each release, if it ran that release.
    old_keras: str | None
    new_keras: str | None
    # The further changes that come if the new release is installed with a later Keras.
    later_keras_behaviour: tuple[ComparedBehaviour, ...]
    # What gets worse in any of the above, the worst first.
    hurts: tuple[UpgradeRisk, ...]
    # The large events between the two releases, the largest first.
    story: tuple[Event, ...]
    # What breaks, by how many projects it hurts, and how many projects were read to count that.
    common: tuple[CommonChange, ...] = ()
    sample: int
