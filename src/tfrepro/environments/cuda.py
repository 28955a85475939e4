"""NVIDIA's wheels and GPUs: where TensorFlow must be told to look, and what the driver reports."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from tfrepro import versions
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import Unavailable

LIST_GPUS = ("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
_WHEEL = re.compile(r"nvidia-(.+)-cu\d+")


class Gpu(NamedTuple):
    """A GPU's model and its driver's version, as `nvidia-smi` reports them."""

    name: str
    driver: str

    def __str__(self) -> str:
        return f"{self.name}, driver {self.driver}"


def with_libraries(env: Mapping[str, str], lock: Lock, prefix: PurePath) -> dict[str, str]:
    """Return `env` with the paths to the lock's CUDA libraries, ptxas and libdevice, if any."""
    if not lock.is_cuda:
        return dict(env)
    nvidia = prefix / "lib" / f"python{versions.minor(lock.python)}" / "site-packages" / "nvidia"
    names = [wheel[1].replace("-", "_") for pin in lock.pins if (wheel := _WHEEL.match(pin.name))]
    return {
        **env,
        "PATH": f"{env['PATH']}:{nvidia}/cuda_nvcc/bin",
        "LD_LIBRARY_PATH": ":".join(f"{nvidia}/{name}/lib" for name in names),
        # XLA splits its flags at spaces, except inside quotes.
        "XLA_FLAGS": f'--xla_gpu_cuda_data_dir="{nvidia}/cuda_nvcc"',
    }


def local_gpus() -> list[Gpu]:
    """List this machine's GPUs. Raises `Unavailable`, with the cause, when there are none."""
    refuse_if_hidden()
    try:
        done = subprocess.run(LIST_GPUS, capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = "there is no nvidia-smi" if isinstance(error, OSError) else "nvidia-smi hangs"
    else:
        if not done.returncode and (found := parse_gpus(done.stdout)):
            return found
        cause = " ".join((done.stdout + done.stderr).split())[:200] or "nvidia-smi lists none"
    raise Unavailable(
        f"this machine has no GPU to use ({cause}); it needs an NVIDIA card and its driver"
    )


def parse_gpus(listing: str) -> list[Gpu]:
    """Read the GPUs from the output of the `LIST_GPUS` command."""
    rows = re.findall(r"^(.+), (\d[\d.]*)\s*$", listing, re.MULTILINE)
    return [Gpu(*row) for row in rows]


def refuse_if_hidden() -> None:
    """Raise `Unavailable` if `CUDA_VISIBLE_DEVICES` hides every GPU."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        raise Unavailable("CUDA_VISIBLE_DEVICES hides every GPU; unset it")
