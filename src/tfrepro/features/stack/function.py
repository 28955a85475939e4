"""`tfrepro.stack`."""

from collections.abc import Sequence
from typing import Annotated

from tfrepro.command_line import options
from tfrepro.command_line.declaring import Flag, public
from tfrepro.features.stack.choosing import stack_for
from tfrepro.features.stack.describing import describe
from tfrepro.features.stack.result import StackResult
from tfrepro.project.suite import Suite


@public
def stack(
    tf: options.Release,
    *,
    with_packages: Annotated[
        Sequence[str],
        Flag("Add a package, such as tensorflow-probability.", names=("--with",), metavar="REQ"),
    ] = (),
    python: Annotated[str | None, Flag("The Python to install for.", metavar="X.Y")] = None,
) -> StackResult:
    """Give requirements that were seen to work with a release."""
    return describe(stack_for(Suite.find(), tf, with_packages, python))
