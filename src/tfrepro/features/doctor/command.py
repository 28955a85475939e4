"""`tfrepro doctor`."""

import sys

from tfrepro.command_line import options, output
from tfrepro.command_line.commands import MACHINE, Commands
from tfrepro.command_line.output import OUT
from tfrepro.errors import Exit
from tfrepro.features.doctor.job import examine
from tfrepro.project.suite import Suite

commands = Commands()
_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


@commands.add(MACHINE)
def doctor(
    tf: options.Releases = None,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
    json: options.Json = False,
) -> None:
    """Check that this machine can run repros, and say what to mend.

    With --tf it also builds and checks those releases. With --device gpu that is the CUDA build,
    which needs no GPU but is 2 to 3 GB for each release. Exits 3 when it finds a problem.
    """

    findings = []
    for finding in examine(Suite.find(), tf, backend, device, drop_envs):
        findings.append(finding)
        if not json:
            status = (f"{finding.status:<8}", _STYLES[finding.status])
            OUT.say(status, (f"{finding.topic:<13} ", "bold"), finding.text)
    if json:
        output.print_json({"findings": findings})
    if any(finding.status == "problem" for finding in findings):
        sys.exit(Exit.ERROR)
