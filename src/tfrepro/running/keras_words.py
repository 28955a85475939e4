"""The sentences that name the Keras behind a verdict, which every report shares."""

from collections.abc import Iterable

from tfrepro.running.keras_used import KerasUsed

# Each release, with the Keras that something ran with there.
ByRelease = Iterable[tuple[str, KerasUsed | None]]


def name(used: KerasUsed) -> str:
    """Name the package and its version, as in `Keras 3.4.1`."""
    names = []
    if used.keras:
        names.append(f"Keras {used.keras}")
    if used.tf_keras:
        names.append(f"tf-keras {used.tf_keras}")
    return " or ".join(names)


def ran_with(by_release: ByRelease, *, today: bool = False) -> str:
    """Say which Keras each release ran with. It is empty if none had one."""
    parts = []
    for tf, used in by_release:
        if used:
            parts.append(f"{name(used)} on {tf}")
    if not parts:
        return ""
    start = "Ran with today's packages:" if today else "Ran with"
    return f"{start} {', '.join(dict.fromkeys(parts))}."


def pip_today(by_release: ByRelease, flag: str = "--today") -> str:
    """Say where pip would install another Keras today. It is empty if nowhere."""
    releases: dict[str, list[str]] = {}
    for tf, used in by_release:
        if used and used.keras_today:
            alike = releases.setdefault(used.keras_today, [])
            if tf not in alike:
                alike.append(tf)
    if not releases:
        return ""
    parts = [f"Keras {keras} with {', '.join(alike)}" for keras, alike in releases.items()]
    return f"Today pip would install {' and '.join(parts)}; {flag} runs that."
