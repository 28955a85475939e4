"""Notices on the add-ons that were installed for a script or a project."""

from collections.abc import Iterator, Mapping, Sequence

from tfrepro import versions
from tfrepro.planning.add_ons import Choice


def add_on_notices(
    choices: Sequence[Choice], release: str, env: Mapping[str, str]
) -> Iterator[str]:
    """Say which add-ons are not known to work as they were installed."""
    for choice in choices:
        fit, name, tf = choice.fit, choice.package, versions.minor(release)
        best = choice.known[0]
        if not best.works:
            yield f"no {name} was seen to work with {tf}; see `tfrepro stack {tf} --with {name}`"
        elif fit is None:
            yield f"that version of {name} was not surveyed on {tf}; {best.version} works there"
        elif not fit.works:
            yield f"{name} {fit.version} was seen to fail with {tf}; {best.version} works there"
        elif fit.needs_keras_2 and not versions.asks_for_tf_keras(env):
            yield f"{name} was seen to work with Keras 2 only; try --env TF_USE_LEGACY_KERAS=1"
