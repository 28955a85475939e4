"""Resolving requirements to exact versions and hashes, with uv."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli

from tfrepro import processes
from tfrepro.environments import interpreters, platforms, uv
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.environments.request import ResolveRequest
from tfrepro.errors import Unresolvable


def resolve(request: ResolveRequest, preferences: Lock | None, label: str) -> tuple[Pin, ...]:
    """Pin every package, keeping the versions in `preferences` where they fit."""
    try:
        return _pins(request, preferences, label)
    except Unresolvable:
        if preferences is None:
            raise
    # An added package may be younger than the cutoff, or need one that is. The preferences
    # still hold the rest of the environment where it was.
    return _pins(replace(request, cutoff=None), preferences, label)


def wheels_of(versions: Mapping[str, str], python: str, platform: str) -> tuple[Pin, ...]:
    """Pin exactly these versions, ignoring their dependencies."""
    requirements = tuple(f"{name}=={version}" for name, version in versions.items())
    request = ResolveRequest(platform, python, requirements)
    return _pins(request, None, "a hybrid environment", "--no-deps", "--only-binary=:all:")


def arguments_for(request: ResolveRequest, folder: Path) -> list[str | Path]:
    """Turn all of a request but its requirements into flags of `uv pip compile`, and files."""
    arguments: list[str | Path] = [
        *("--overrides", _listed(folder / "overrides.txt", request.overrides)),
        *("--excludes", _listed(folder / "excludes.txt", request.excludes)),
        # Source packages are built to learn their requirements, so it takes the real Python.
        *("--python", interpreters.executable(request.python)),
        *("--python-platform", platforms.UV_TARGETS[request.platform]),
    ]
    if request.cutoff:
        arguments.append(f"--exclude-newer={request.cutoff.isoformat()}")
        arguments += [f"--exclude-newer-package={name}=false" for name in request.exempt]
    if request.day:
        # uv's own copies of the index's pages may be from another day.
        arguments.append("--refresh")
    return arguments


def as_pylock(versions: Mapping[str, str]) -> str:
    """Write versions as the output of an earlier resolution, which uv keeps to where it can."""
    lines = ['lock-version = "1.0"', 'created-by = "tfrepro"']
    for name, version in versions.items():
        lines.append(f'[[packages]]\nname = "{name}"\nversion = "{version}"')
    return "\n".join(lines)


def pin_of(package: Mapping[str, Any]) -> Pin:
    """Make the pin for one package of a `pylock.toml`."""
    # Only the files that this platform can use, and the source only when there is no wheel.
    candidates = package.get("wheels") or [package["sdist"]]
    hashes = sorted(f"sha256:{file['hashes']['sha256']}" for file in candidates)
    size = max(file.get("size", 0) for file in candidates)
    return Pin(package["name"], package["version"], tuple(hashes), math.ceil(size / 1000))


def _pins(
    request: ResolveRequest, preferences: Lock | None, label: str, *flags: str
) -> tuple[Pin, ...]:
    with processes.scratch_folder() as folder:
        output = folder / "pylock.toml"
        if preferences:
            output.write_text(as_pylock(preferences.versions | dict(request.preferred)))
        uv.run(
            *("pip", "compile", _listed(folder / "requirements.in", request.requirements)),
            *arguments_for(request, folder),
            *(f"--output-file={output}", "--format=pylock.toml", *flags),
            doing=f"resolving {label}",
        )
        return tuple(sorted(map(pin_of, tomli.loads(output.read_text())["packages"])))


def _listed(path: Path, lines: Iterable[str]) -> str:
    path.write_text("".join(f"{line}\n" for line in lines))
    # uv splits some of its file arguments at spaces.
    return path.as_uri()
