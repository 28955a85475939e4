"""The private indexes that this machine's own settings for pip or uv name."""

from tfrepro.environments import network, uv_settings
from tfrepro.project.package_sources import Index, PackageSources, is_the_public_index


def private_indexes() -> PackageSources:
    """List this machine's indexes apart from the usual one, to be asked before that.

    Left to the resolver, a private package would lose to an older public one of its name, since
    only the public one was there in the release's day.
    """
    variables, config = network.environment(), uv_settings.of_user()
    has_several = variables.get("UV_INDEX") or variables.get("UV_EXTRA_INDEX_URL")
    if not (has_several or config.get("index") or config.get("extra-index-url")):
        return PackageSources()
    from tfrepro.environments.sources import indexes  # Slow to import.

    listed = [Index(e["url"], is_flat=e.get("format") == "flat") for e in indexes.of_machine()]
    private = [index for index in listed if not is_the_public_index(index)]
    # Where PyPI is not among them, the last one stands in for it.
    return PackageSources(tuple(private if len(private) < len(listed) else private[:-1]))
