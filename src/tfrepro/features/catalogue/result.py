"""What `list --json` prints."""

from tfrepro.project.catalogue.repro import Repro
from tfrepro.record.status import Status


def of_repro(repro: Repro, status: Status) -> dict[str, object]:
    """Describe a repro, for `list`."""
    return {
        "repro": repro.id,
        "title": repro.title,
        "source": repro.settings.source,
        "library": repro.library,
        "kind": repro.kind,
        "upstream": repro.settings.upstream,
        "status": status,
        "variants": [variant.name for variant in repro.settings.variants],
    }
