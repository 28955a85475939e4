"""`tfrepro doctor`."""

import sys
from collections.abc import Callable
from functools import partial

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import MACHINE, Commands
from tfrepro.features.doctor import function, text
from tfrepro.features.doctor.job import watched_by
from tfrepro.features.doctor.result import DoctorResult

commands = Commands()


@commands.add(MACHINE, calls=function.doctor)
def doctor(call: Callable[[], DoctorResult], json: options.Json = False) -> None:
    """With --tf it also builds and checks those releases. With --device gpu that is the CUDA build,
    which needs no GPU but is 2 to 3 GB for each release. Exits 3 when it finds a problem.
    """
    if json:
        result = call()
        output.print_json(result)
    else:
        # Building a release takes minutes, so each finding is printed as soon as it is made.
        with watched_by(partial(text.show, output.OUT)):
            result = call()
        output.OUT.say(f"Next: {result.next_step}")
    sys.exit(result.exit_status)
