"""The machines that an environment can be resolved for."""

import platform
import sys

# Locks are committed for this one; the others are resolved on demand by the same cutoffs.
LOCKED = "linux-x86_64"

UV_TARGETS = {
    LOCKED: "x86_64-manylinux_2_31",
    "linux-aarch64": "aarch64-manylinux_2_31",
    "macos-aarch64": "aarch64-apple-darwin",
    "macos-x86_64": "x86_64-apple-darwin",
}


def current() -> str:
    """Name this machine's operating system and architecture, such as `linux-x86_64`."""
    system = "macos" if sys.platform == "darwin" else sys.platform
    machine = platform.machine().lower()
    return f"{system}-{'aarch64' if machine == 'arm64' else machine}"
