"""The wheels of packages that are not from the usual index, kept by their hashes.

Every such package is downloaded or built once, on this machine. A lock then names the wheel and
its hash, and no address. So installing needs no password, works in a container, and cannot take
another package of the same name.
"""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from tfrepro import cache, files
from tfrepro.environments.locks.format import Pin
from tfrepro.errors import HarnessError
from tfrepro.project.package_sources import PackageSources

FOLDER = "sources"


@dataclass(frozen=True)
class Fetched:
    """A package in the wheelhouse, and where it says that its own dependencies come from."""

    pin: Pin
    requires: tuple[str, ...]
    sources: PackageSources


def root() -> Path:
    """Name the wheelhouse's folder."""
    return cache.root() / FOLDER / "wheels"


def path_of(pin: Pin) -> Path:
    """Name the file of a pin that has a `wheel`."""
    return root() / pin.wheel_path


def add(filename: str, content: bytes) -> Pin:
    """Keep a wheel, and give the pin that installs it."""
    try:
        name, version, _, _ = parse_wheel_filename(filename)
    except InvalidWheelFilename:
        raise HarnessError(f"{filename} is not named as a wheel must be; rename it") from None
    sha256 = hashlib.sha256(content).hexdigest()
    pin = Pin(name, str(version), (f"sha256:{sha256}",), math.ceil(len(content) / 1000), filename)
    if not path_of(pin).is_file():
        files.write_bytes(path_of(pin), content)
    return pin


def find(sha256: str) -> Path | None:
    """Find the wheel that has this hash, if it is here."""
    return next((root() / sha256).glob("*.whl"), None) if sha256.isalnum() else None
