"""Asking an environment what its packages declare, without importing them."""

import json

from tfrepro.environments.locks.format import Lock
from tfrepro.errors import HarnessError
from tfrepro.record.surveys.packages.sheet import Cuda
from tfrepro.verdicts import evidence
from tfrepro.verdicts.declared import Declared
from tfrepro.worker.protocol import Observation, Script, Trial

_SCRIPT = """\
import json
import platform
import re
import runpy
import sys
import sysconfig
from pathlib import Path

packages = Path(sysconfig.get_path("purelib"))
requires = {
    path.parent.name.partition("-")[0]: re.findall(
        "(?m)^Requires-Dist: (.+)", path.read_text(errors="replace")
    )
    for path in packages.glob("*.dist-info/METADATA")
}
markers = {
    "python_version": "%d.%d" % sys.version_info[:2],
    "python_full_version": platform.python_version(),
    "sys_platform": sys.platform,
    "platform_system": platform.system(),
    "platform_machine": platform.machine(),
}
info = packages / "tensorflow/python/platform/build_info.py"
built = runpy.run_path(str(info)).get("build_info", {}) if info.exists() else {}
Path("found.json").write_text(json.dumps([requires, markers, built]))
"""
TRIAL = Trial(Script("inspect_packages.py", _SCRIPT), collect=["found.json"])


def read(seen: Observation, lock: Lock) -> tuple[Declared, Cuda]:
    """Read the result of `TRIAL`: every package's requirements, and TensorFlow's CUDA."""
    if "found.json" not in seen.files:
        cause = evidence.of_observation(seen).detail
        raise HarnessError(f"cannot read the metadata of the installed packages ({cause})")
    requires, markers, built = json.loads(seen.files["found.json"])
    declared = Declared(requires, lock.versions, markers)
    extra = map(str, declared.requirements("tensorflow", "and-cuda"))
    libraries = tuple(r for r in extra if r.startswith(("nvidia-cuda-runtime", "nvidia-cudnn")))
    return declared, Cuda(
        cuda=built.get("cuda_version"), cudnn=built.get("cudnn_version"), declared=libraries
    )
