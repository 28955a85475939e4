"""The result of `bisect`. `--json` prints it, and the Markdown report is made from it."""

from typing import Literal

from tfrepro.errors import Exit
from tfrepro.formats import Model
from tfrepro.record.format import Edge
from tfrepro.running.keras_used import KerasUsed
from tfrepro.running.measuring.result import Measured, Step
from tfrepro.verdicts.judge import Verdict


class SideOfChange(Model):
    """The environment on one side of a change."""

    label: str
    verdict: Verdict
    # Python is among them.
    packages: dict[str, str]


class BisectedChange(Edge):
    """A place where the verdict changes, with the error on its failing side."""

    variant: str | None
    headline: str
    error: str
    excerpt: str
    # With `--compare output`: what is printed after the change, against what was before.
    diff: str | None
    sides: tuple[SideOfChange, SideOfChange]
    # With `--measure`: how the number differs between the two sides.
    step: Step | None


class SweptRelease(Model):
    """What the script did on one of the releases that a search began with."""

    variant: str | None
    tf: str
    verdict: Verdict
    detail: str
    # Set where `--every` has put another Keras into the release's environment.
    keras: str | None
    # With `--package`, the version of that package.
    version: str | None
    # With `--compare output`, a number from 1 that equal outputs share.
    output: int | None
    # None where `keras` is set, or where nothing ran.
    ran_with: KerasUsed | None


class KnownFailure(Model):
    """A repro of the catalogue, or a lost name, that gives the same error as the script."""

    kind: Literal["repro", "api"]
    # The repro's id, or the name.
    subject: str
    summary: str


class BisectResult(Model):
    """The result of `bisect`."""

    title: str
    # The package whose versions were searched, if it was not TensorFlow.
    package: str | None
    changes: tuple[BisectedChange, ...]
    # The conclusions as paragraphs of Markdown, and the same as one text.
    conclusions: tuple[str, ...]
    summary: str
    sweep: tuple[SweptRelease, ...]
    # With `--measure`: the number on each release.
    measured: Measured | None
    not_tried: tuple[str, ...]
    notices: tuple[str, ...]
    known: tuple[KnownFailure, ...] = ()
    # The script's error, where it fails and no change was found.
    error: str | None
    script: str
    # The user's own modules that the script imports.
    modules: dict[str, str]
    exit_status: Exit
