"""`tfrepro.compare`."""

from tfrepro.command_line import options
from tfrepro.command_line.declaring import public
from tfrepro.features.compare import upgrade
from tfrepro.features.compare.result import CompareResult, of_compare
from tfrepro.project.suite import Suite


@public
def compare(
    old: str, new: str, *, device: options.Device = "cpu", variants: bool = False
) -> CompareResult:
    """List what breaks, heals and stays between two releases, and what will hurt most."""
    return of_compare(upgrade.between(Suite.find(), old, new, device, variants))
