"""The result of `diagnose`, which `--json` prints."""

from typing import Literal

from tfrepro.formats import Model
from tfrepro.record.surveys.rewrites.offers import OfferedFix


class Workaround(Model):
    """A workaround, with the releases on which it does and does not help."""

    name: str
    text: str
    works_on: str
    fails_on: str
    # Both of those in words.
    status: str


class KnownMatch(Model):
    """A known failure whose message is in the log."""

    repro: str
    title: str
    confidence: Literal["likely", "possible"]
    confirmed: bool
    line: int
    quote: str
    shares_with: tuple[str, ...]
    tell: str | None
    # A value of `record.status.Status`, and the same in words.
    status: str
    status_text: str
    range: tuple[str, ...]
    appeared: str
    fixed: str
    cause: str
    # Those that work come first.
    workarounds: tuple[Workaround, ...]
    # Why there is no workaround, if there is none.
    no_workaround: str | None
    source: str | None
    # The case with which the behaviour survey found it.
    behaviour: str | None
    # Whether it is only a line in the log, after which the program runs on.
    is_only_logged: bool = False
    # The rewrite rules that mend it. Their advice comes before any workaround.
    fixes: tuple[OfferedFix, ...] = ()


class KnownFact(Model):
    """What a survey says of an error in the log: versions explain it."""

    # `api`, `package`, `model`, `library`, `python`, `machine`, `message`, or a survey's name.
    kind: str
    subject: str
    # The headline and the details, a line for each.
    summary: str
    headline: str
    details: tuple[str, ...]
    # For a package, what works beside each surveyed release of TensorFlow.
    works_with: dict[str, str]
    line: int
    quote: str
    fixes: tuple[OfferedFix, ...] = ()
    # The cause in one sentence, and one thing to do on the log's release.
    cause: str
    action: str
    basis: Literal["measured", "read", "cited"]
    # The library that asked for a missing name, if the user's own code did not.
    library: str | None


class UnexplainedError(Model):
    """An error that no known failure and no fact explains. A hint blames no version."""

    line: int
    quote: str
    hints: tuple[str, ...]
    # The versions whose source has this message. Others may word the same complaint differently.
    raised_by: str | None = None


class Lead(Model):
    """The answer in short: one sentence, and one thing to do."""

    cause: str
    action: str
    line: int


class LoggedVersions(Model):
    """The versions that the log shows. Python's is a minor version."""

    tensorflow: str | None = None
    keras: str | None = None
    python: str | None = None


class Caveat(Model):
    """A reason why the answers may not hold for the versions in the log."""

    # The version was not measured, or it was and the error was not seen on it.
    code: Literal["not-measured", "not-seen"]
    part: Literal["TensorFlow", "Keras", "Python"]
    version: str
    # For `not-measured`: the minor versions that were, oldest first, and beside which TensorFlow.
    measured: tuple[str, ...] = ()
    beside: str | None = None
    # For `not-seen`: the repros and subjects that it is about.
    subjects: tuple[str, ...] = ()


class DiagnoseResult(Model):
    """The result of `diagnose`, best match first."""

    # None if nothing explains the log's error with confidence.
    lead: Lead | None
    matches: tuple[KnownMatch, ...]
    facts: tuple[KnownFact, ...]
    # The texts of the hints in `unexplained`, and the quotes of its errors that have none.
    hints: tuple[str, ...]
    unmatched: tuple[str, ...]
    unexplained: tuple[UnexplainedError, ...]
    versions: LoggedVersions
    caveats: tuple[Caveat, ...]
