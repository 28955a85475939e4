"""Resolving requirements to exact versions and hashes, with uv."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli

from tfrepro.environments import interpreters, platforms, uv
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.environments.request import ResolveRequest
from tfrepro.errors import Unresolvable


def resolve(request: ResolveRequest, preferences: Lock | None, label: str) -> tuple[Pin, ...]:
    """Pin every package, keeping the versions in `preferences` where they fit."""
    try:
        return _compile(request, preferences, label)
    except Unresolvable:
        if preferences is None:
            raise
    # An added package may be younger than the cutoff, or need one that is. The preferences
    # still hold the rest of the environment where it was.
    return _compile(replace(request, cutoff=None), preferences, label)


def wheels_of(versions: Mapping[str, str], python: str, platform: str) -> tuple[Pin, ...]:
    """Pin exactly these versions, ignoring their dependencies."""
    requirements = tuple(f"{name}=={version}" for name, version in versions.items())
    request = ResolveRequest(platform, python, requirements)
    return _compile(request, None, "a hybrid environment", "--no-deps", "--only-binary=:all:")


def _compile(
    request: ResolveRequest, preferences: Lock | None, label: str, *flags: str
) -> tuple[Pin, ...]:
    with TemporaryDirectory(prefix="tfrepro-") as folder:

        def listed(name: str, lines: Iterable[str]) -> str:
            path = Path(folder, name)
            path.write_text("".join(f"{line}\n" for line in lines))
            # uv splits some of its file arguments at spaces.
            return path.as_uri()

        output = Path(folder, "pylock.toml")
        if preferences:
            output.write_text(_as_pylock(preferences))
        cutoff = []
        if request.cutoff:
            cutoff.append(f"--exclude-newer={request.cutoff.isoformat()}")
            cutoff += [f"--exclude-newer-package={name}=false" for name in request.exempt]
        uv.run(
            *("pip", "compile", listed("requirements.in", request.requirements)),
            *("--overrides", listed("overrides.txt", request.overrides)),
            *("--excludes", listed("excludes.txt", request.excludes)),
            # Source packages are built to learn their requirements, so it takes the real Python.
            *("--python", interpreters.executable(request.python)),
            *("--python-platform", platforms.UV_TARGETS[request.platform]),
            *(f"--output-file={output}", "--format=pylock.toml", *cutoff, *flags),
            doing=f"resolving {label}",
        )
        return tuple(sorted(map(_pin, tomli.loads(output.read_text())["packages"])))


def _as_pylock(lock: Lock) -> str:
    packages = (f'[[packages]]\nname = "{p.name}"\nversion = "{p.version}"' for p in lock.pins)
    return "\n".join(('lock-version = "1.0"', 'created-by = "tfrepro"', *packages))


def _pin(package: dict[str, Any]) -> Pin:
    # Only the files that this platform can use, and the source only when there is no wheel.
    candidates = package.get("wheels") or [package["sdist"]]
    hashes = sorted(f"sha256:{file['hashes']['sha256']}" for file in candidates)
    size = max(file.get("size", 0) for file in candidates)
    return Pin(package["name"], package["version"], tuple(hashes), math.ceil(size / 1000))
