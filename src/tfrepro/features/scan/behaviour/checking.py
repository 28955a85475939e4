"""The check of behaviour as a whole: which releases it compares, and what it finds."""

from collections.abc import Sequence, Set
from functools import partial
from pathlib import Path

from tfrepro import versions
from tfrepro.features.scan.behaviour.differences import differences
from tfrepro.features.scan.behaviour.matching import Matcher, Matches
from tfrepro.features.scan.behaviour.observer import Fact, Observer
from tfrepro.features.scan.behaviour.programs import Programs
from tfrepro.features.scan.behaviour.rows import Rows
from tfrepro.features.scan.behaviour.triggers import Trigger, triggers_of
from tfrepro.features.scan.project import Project
from tfrepro.features.scan.values import EVERYWHERE
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.names import Releases
from tfrepro.record.surveys.behaviour import indexed
from tfrepro.record.surveys.behaviour.change import Overview


class BehaviourCheck:
    """Compares a starting release with each target. With no start, the oldest target is one."""

    def __init__(self, record: Record, start: Releases, targets: Releases) -> None:
        self._names = record.names
        # The release that is compared with, and the targets that are.
        self.start: str | None = None
        self.compared: list[str] = []
        # The releases that were asked for, and that the behaviour survey lacks.
        self.not_surveyed: list[str] = []
        self.matches = Matches()
        self.rows = Rows(record)
        self._triggers: list[Trigger] = []

        asked = self._names.listed(start) + self._names.listed(targets & ~start)
        if len(asked) < 2:
            return
        overview = indexed.overview(record)
        surveyed = _setup_keys(overview, asked)
        self.not_surveyed = [release for release in asked if release not in surveyed]
        usable = [release for release in asked if release in surveyed]
        if len(usable) < 2 or (start and asked[0] not in surveyed):
            return
        self.start, *self.compared = usable
        found = differences(
            overview,
            partial(indexed.details, record),
            surveyed[usable[0]],
            {release: surveyed[release] for release in self.compared},
        )
        self._triggers = triggers_of(found)

    def new_observer(self) -> Observer | None:
        """Make the observer for one reading of the project, if there is anything to look for."""
        wanted: set[Fact] = set()
        for trigger in self._triggers:
            wanted.update([trigger.fact, *trigger.others])
        return Observer(self._names, wanted) if wanted else None

    def match(self, project: Project, files: Sequence[Path], on_keras_2: Set[Path]) -> None:
        """Find the places to warn of in a project that has been read, in the files' order."""
        if not project.observer or not self.start:
            return
        # The survey has not run tf-keras.
        with_keras_3 = self._names.within(">=2.16")
        matcher = Matcher(
            self._names,
            self._names.bits([self.start]),
            project.observer.finish(),
            Programs(project.timelines.imports()),
            lambda path: ~with_keras_3 if path in on_keras_2 else EVERYWHERE,
        )
        self.matches = matcher.matches(self._triggers)
        order = {path: number for number, path in enumerate(files)}
        self.matches.warned.sort(
            key=lambda match: (order[match.place.path], match.place.cell or 0, match.place.line)
        )


def _setup_keys(overview: Overview, releases: Sequence[str]) -> dict[str, str]:
    """Find each release with its own Keras in the survey, or else another of the same minor."""
    own = [setup.key for setup in overview.setups if setup.is_own]
    keys = {}
    for release in releases:
        of_minor = [key for key in own if versions.minor(key) == versions.minor(release)]
        if of_minor:
            keys[release] = release if release in of_minor else of_minor[-1]
    return keys
