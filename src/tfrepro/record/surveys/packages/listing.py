"""Noting which wheels the index has, for those whom pip has told that there are none."""

from collections.abc import Iterable
from contextlib import suppress

from tfrepro.environments import index
from tfrepro.environments.wheels import PLATFORMS, pythons_of
from tfrepro.errors import Unresolvable
from tfrepro.record.format import today
from tfrepro.record.surveys.packages.wheels import WheelsRecord

_BUILDS = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-macos")


def list_wheels(add_ons: Iterable[str]) -> WheelsRecord:
    """List the wheels of TensorFlow's builds, and of those add-ons that are compiled."""
    packages = {}
    for name in (*_BUILDS, *sorted(add_ons)):
        with suppress(Unresolvable):
            releases = index.wheels(name)
            if name in _BUILDS or all(w.is_compiled for w in next(reversed(releases.values()), ())):
                packages[name] = {
                    version: {
                        p: " ".join(found) for p in PLATFORMS if (found := pythons_of(wheels, p))
                    }
                    for version, wheels in releases.items()
                }
    return WheelsRecord(format=1, date=today(), packages=packages)
