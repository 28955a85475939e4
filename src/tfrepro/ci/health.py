"""How long each job has been in trouble, kept in `results/health.json` from night to night."""

import datetime
from collections.abc import Mapping
from typing import Literal

from tfrepro.formats import Model

FILE = "health.json"
# One bad night is usually the network's.
NIGHTS_TO_ALERT = 3


class Streak(Model):
    since: datetime.date
    last: datetime.date
    nights: int


class Streaks(Model):
    format: Literal[1]
    # By job; one that went well is not listed.
    troubled: dict[str, Streak] = {}


def after_night(health: Streaks, troubles: Mapping[str, str], night: datetime.date) -> Streaks:
    """Running a night again does not count it twice."""

    def extended(old: Streak | None) -> Streak:
        if old is None:
            return Streak(since=night, last=night, nights=1)
        return (
            old if night <= old.last else Streak(since=old.since, last=night, nights=old.nights + 1)
        )

    return Streaks(format=1, troubled={job: extended(health.troubled.get(job)) for job in troubles})
