"""The result of `reduce`, which `--json` prints."""

from pathlib import Path
from typing import Literal

from tfrepro.errors import Exit
from tfrepro.formats import Model
from tfrepro.running.keras_used import KerasUsed

# What a script may need besides its code. "secrets" are the passwords and tokens in the original
# source, which are redacted in the result.
Need = Literal["files", "arguments", "variables", "secrets"]
# Why the search ended. "unsteady": smaller scripts did not fail reliably in fresh processes.
# "broken": the script behaves differently as soon as it is rewritten, so no cut could be tried.
Stop = Literal["finished", "budget", "unsteady", "broken", "interrupted"]


class Confirmation(Model):
    """How a script behaved when it was run several times in fresh processes."""

    runs: int
    # How many of the runs showed the failure on the bad release.
    failed: int
    # How many of as many runs passed on the good release; None if it was not run there.
    passed: int | None
    needs: tuple[Need, ...]

    @property
    def ever_holds(self) -> bool:
        """Whether it failed at least once on the bad release, and always passed on the good one."""
        return self.failed > 0 and self.passed in (None, self.runs)

    @property
    def always_holds(self) -> bool:
        """Whether it always failed on the bad release, and always passed on the good one."""
        return self.failed == self.runs and self.ever_holds


class ReduceResult(Model):
    """The smallest script that was found, and how sure that result is."""

    # The reduced script, and the file that holds it.
    source: str
    out: Path
    # Without blank lines. The count before includes the user's modules.
    lines_before: int
    lines_after: int
    # Trials that were run, and trials whose result came from the cache.
    trials: int
    reused: int
    seconds: float
    bad: str
    good: str | None
    # The Keras of each of those two releases.
    ran_with: dict[str, KerasUsed | None]
    # From the search for a good release: where the script did not pass, and where it could not run.
    also_failing: tuple[str, ...]
    unusable: tuple[str, ...]
    # The failure that was kept, in one line.
    detail: str
    stop: Stop
    confirmed: bool
    # None if Ctrl-C came before the confirmation.
    fresh: Confirmation | None
    # Whether, for lack of a good release, all code that the script's own check may need was kept.
    kept_computation: bool
    # The lines of `source` that still hold one of the user's strings.
    lines_to_review: tuple[int, ...]
    draft: Path | None
    # The fields above as sentences.
    summary: str = ""
    exit_status: Exit
