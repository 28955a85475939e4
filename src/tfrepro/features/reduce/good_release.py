"""Finding a release on which the script passes, when the user has named none.

Without one, a cut can turn a bug of the release into a mistake that fails everywhere. Installing a
release takes about a gigabyte, so those that are installed come first, and few others are tried.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from packaging.version import Version

from tfrepro import versions
from tfrepro.errors import HarnessError, InputError, explain
from tfrepro.features.reduce import opening
from tfrepro.features.reduce.sides import Side
from tfrepro.project.matrix.model import Release
from tfrepro.running.request import Request

log = logging.getLogger(__name__)

# The last releases before Keras 3 and before Keras's new optimizers, which broke the most scripts.
_BEFORE_LARGE_CHANGES = ("2.15", "2.10")
# A script that fails only sometimes can pass once by luck.
_FEWEST_PASSES = 2


@dataclass(frozen=True)
class Search:
    """The outcome of the search for a good release."""

    good: Side | None
    # The releases on which the script ran and did not pass, and those on which it could not run.
    failing: tuple[str, ...]
    unusable: tuple[str, ...]


@contextmanager
def search(bad: Side, asked: Request) -> Iterator[Search]:
    """Try other releases until the script passes on one, which stays open for the block."""
    session = bad.session
    releases = session.suite.matrix.releases
    installed = [release for release in releases if opening.is_installed(session, release)]
    failing: list[str] = []
    unusable: list[str] = []
    for release in candidates(bad.cell.tf, releases, installed):
        log.info("looking for a release on which it passes: trying %s", release.tf)
        with ExitStack() as stack:
            try:
                cell = opening.plan(session.suite, bad.cell.repro, asked, session, release)
                side = stack.enter_context(opening.beside(bad, cell))
                passes = _passes(side)
            except (InputError, HarnessError) as error:
                log.warning("%s could not be tried: %s", release.tf, explain(error))
                unusable.append(release.tf)
                continue
            if passes:
                log.info("it passes on %s, and every cut must keep it so", release.tf)
                yield Search(side, tuple(failing), tuple(unusable))
                return
        failing.append(release.tf)
    yield Search(None, tuple(failing), tuple(unusable))


def candidates(
    bad: str, releases: Sequence[Release], installed: Sequence[Release]
) -> list[Release]:
    """Order the releases to try: all that are installed, the nearest first, and up to four more."""
    older = [release for release in reversed(releases) if Version(release.tf) < Version(bad)]
    newer = [release for release in releases if Version(release.tf) > Version(bad)]
    already_installed = [release for release in (*older, *newer) if release in installed]
    before_large_changes = [r for r in older if versions.minor(r.tf) in _BEFORE_LARGE_CHANGES]
    # The release before may lack a regression, and the newest may have a fix.
    worth_installing = [
        *before_large_changes[:1],
        *older[:1],
        *newer[-1:],
        *before_large_changes[1:],
    ]
    return list(dict.fromkeys([*already_installed, *worth_installing]))


def _passes(side: Side) -> bool:
    runs = range(max(_FEWEST_PASSES, side.cell.trials))
    return all(side.has_passed(side.observe(side.original, number)) for number in runs)
