"""How long each job has been in trouble, kept in `results/health.json` from night to night."""

import datetime
from collections.abc import Mapping
from typing import Literal

from tfrepro.formats import Model

FILE = "health.json"
# One bad night is usually the network's.
NIGHTS_TO_ALERT = 3


class Streak(Model):
    """The consecutive nights on which one job has had a problem."""

    since: datetime.date
    last: datetime.date
    nights: int


class Streaks(Model):
    """The contents of `results/health.json`: the jobs that have a problem, and since when."""

    format: Literal[1]
    # By job; one that went well is not listed.
    troubled: dict[str, Streak] = {}


def after_night(health: Streaks, troubles: Mapping[str, str], night: datetime.date) -> Streaks:
    """Extend the streaks of jobs with problems and end the rest. A rerun night counts once."""

    def extended(old: Streak | None) -> Streak:
        if old is None:
            return Streak(since=night, last=night, nights=1)
        if night <= old.last:
            return old
        return Streak(since=old.since, last=night, nights=old.nights + 1)

    return Streaks(format=1, troubled={job: extended(health.troubled.get(job)) for job in troubles})
