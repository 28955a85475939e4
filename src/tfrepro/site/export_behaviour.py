"""The behaviour survey in `data.json`."""

from pydantic import Field

from tfrepro.formats import Model
from tfrepro.record.surveys.behaviour.change import Status
from tfrepro.record.surveys.behaviour.outcomes import Kind
from tfrepro.record.surveys.behaviour.pages import BehaviourPages, ShownChange


class SetupData(Model):
    """One release of TensorFlow with one version of Keras."""

    key: str
    tensorflow: str
    keras: str


class PeriodData(Model):
    """Neighbouring set-ups on which a change's script does the same."""

    setups: list[str] = Field(description="Their keys, oldest first.")
    status: Status = Field(description="`absent` if a name or an argument is missing there.")
    shown: str = Field(description="On the first of them: the value, the error, or `runs`.")


class ChangeData(Model):
    """One confirmed change of behaviour, described by its plainest call or scenario."""

    id: str
    page: str = Field(description="Its page, which has its script, relative to this file.")
    kind: Kind = Field(description="All but `error` are silent.")
    subject: str
    title: str
    aspect: str = Field(description="Which of the things that the script shows changes.")
    old: str = Field(description="The key of the last set-up with the old behaviour.")
    new: str = Field(description="The key of the first set-up with the new behaviour.")
    arrives_with: str
    before: str
    after: str
    warning: str = Field(description="A warning that only the new set-up gives, if any.")
    history: list[PeriodData]
    cases: list[str] = Field(description="The title of each call and scenario that changes.")


class BehaviourData(Model):
    """What the behaviour survey ran, and the changes that it confirmed."""

    setups: list[SetupData] = Field(description="Oldest first.")
    calls: int
    scenarios: int
    changes: list[ChangeData] = Field(description="The silent kinds come first.")


def behaviour_data(behaviour: BehaviourPages) -> BehaviourData:
    """List the set-ups and the changes."""
    overview = behaviour.overview
    return BehaviourData(
        setups=[SetupData(key=s.key, tensorflow=s.tf, keras=s.keras) for s in overview.setups],
        calls=overview.calls,
        scenarios=overview.scenarios,
        changes=list(map(_change, behaviour.changes)),
    )


def _change(shown: ShownChange) -> ChangeData:
    change = shown.change
    return ChangeData(
        id=change.id,
        page=shown.page,
        kind=change.kind,
        subject=change.subject,
        title=change.title,
        aspect=change.aspect,
        old=change.old.key,
        new=change.new.key,
        arrives_with=change.arrives_with,
        before=change.before,
        after=change.after,
        warning=change.warning,
        history=[
            PeriodData(setups=list(period.setups), status=period.status, shown=period.shown)
            for period in change.history
        ],
        cases=[case.title for case in shown.details.cases],
    )
