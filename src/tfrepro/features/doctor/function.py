"""`tfrepro.doctor`."""

from tfrepro.command_line import options
from tfrepro.command_line.declaring import public
from tfrepro.features.doctor import job
from tfrepro.features.doctor.result import DoctorResult
from tfrepro.project.suite import Suite


@public
def doctor(
    *,
    tf: options.Releases = None,
    backend: options.Backend = "local",
    device: options.Device = "cpu",
    drop_envs: options.DropEnvs = False,
) -> DoctorResult:
    """Check that this machine can run repros, and say what to fix."""
    return job.examine(Suite.find(), tf, backend, device, drop_envs)
