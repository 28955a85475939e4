"""A base image that needs no registry, where this machine can make one."""

import os
import shutil
import subprocess
from pathlib import Path

from tfrepro.execution.backends.docker import builder, engine

BOOTSTRAPPED = "tfrepro-base:bookworm"
MAKE_BASE = Path(__file__).parents[2] / "docker" / "make-base.sh"


def base_image():
    """A value for TFREPRO_BASE_IMAGE. Raises `HarnessError` when no engine answers."""
    client = engine.connect()
    if "TFREPRO_BASE_IMAGE" in os.environ:
        return builder.base_name()
    if not builder.image_id(client, BOOTSTRAPPED):
        if os.geteuid() or not shutil.which("debootstrap"):
            return builder.DEFAULT_BASE
        subprocess.run([MAKE_BASE, BOOTSTRAPPED], check=True, stdout=subprocess.DEVNULL)
    return BOOTSTRAPPED
