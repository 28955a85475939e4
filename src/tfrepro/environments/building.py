"""Building a package's wheel from a copy of its files, and laying a wheel out as pip would."""

import hashlib
import io
import re
import shutil
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import NamedTuple

from tfrepro import cache, files, processes
from tfrepro.environments import interpreters, uv
from tfrepro.errors import HarnessError, Unresolvable
from tfrepro.hashing import digest
from tfrepro.project.catalogue.copy import Copy
from tfrepro.project.package_sources import PackageSources
from tfrepro.project.repository.pyproject import Metadata
from tfrepro.worker.scratch import write_files

FOLDER = "projects"
_SCRIPT = """\
#!/usr/bin/env python
import sys
import {module}

sys.exit({module}.{function}())
"""
# A copy lies at its original's whole path below a folder of this name, so that the address which
# a build writes for `../other` can be turned back into that of the user's folder.
_MIRROR = "copy-for-a-build"
# A copy has no git history to take a version from.
_NO_VERSION = dict.fromkeys(
    ("SETUPTOOLS_SCM_PRETEND_VERSION", "PBR_VERSION", "PDM_BUILD_SCM_VERSION"), "0.0.0"
)


class Wheel(NamedTuple):
    """A wheel's file."""

    filename: str
    content: bytes


@dataclass(frozen=True)
class Built:
    """A project as it is once installed."""

    metadata: Metadata
    files: dict[str, bytes] = field(repr=False)
    # Those of the files that can be run.
    programs: frozenset[str]
    is_for_any_python: bool


def from_copy(
    root: Path,
    copy: Copy,
    python: str,
    sources: PackageSources,
    variables: Mapping[str, str] = {},
) -> Wheel:
    """Build a folder of the user's, from a copy of it. Raises `Unresolvable`."""
    # setuptools would put what an earlier build left there into the wheel.
    kept = {name: data for name, data in copy.files.items() if not name.startswith("build/lib")}
    # Without this file, a lone `setup.cfg` would not be built.
    if "pyproject.toml" not in copy.links:
        kept.setdefault("pyproject.toml", b"")
    state = hashlib.sha256(ascii((copy.links, copy.modes, sorted(variables.items()))).encode())
    for name, data in kept.items():
        state.update(f"{name!a} {len(data)} ".encode() + data)

    def write(scratch: Path) -> Path:
        folder = scratch / _MIRROR / root.relative_to(root.anchor)
        write_files(str(folder), kept, copy.links, copy.modes)
        return folder

    given = {**variables} if "PKG-INFO" in kept else {**_NO_VERSION, **variables}
    return _cached(ascii(root), state.hexdigest(), write, python, sources, given)


def from_clone(
    clone: Path, commit: str, inside: str, python: str, sources: PackageSources
) -> Wheel:
    """Build a folder of a git clone, with the history that its version may come from."""

    def write(scratch: Path) -> Path:
        folder = scratch / _MIRROR / clone.relative_to(clone.anchor)
        return shutil.copytree(clone, folder, symlinks=True) / inside

    return _cached(ascii(clone / inside), commit, write, python, sources, {})


def from_archive(filename: str, content: bytes, python: str, sources: PackageSources) -> Wheel:
    """Build a source archive. Raises `Unresolvable`."""

    def write(scratch: Path) -> Path:
        (scratch / filename).write_bytes(content)
        return scratch / filename

    state = hashlib.sha256(content).hexdigest()
    return _cached(state, state, write, python, sources, {})


def _cached(
    origin: str,
    state: str,
    write: Callable[[Path], Path],
    python: str,
    sources: PackageSources,
    variables: Mapping[str, str],
) -> Wheel:
    """Build what `write` puts in a scratch folder. One wheel is kept for each origin and Python."""
    folder, prefix = cache.folder(FOLDER, digest(origin, python)), f"{state[:32]}-"
    with files.write_lock(folder):
        if path := next(folder.glob(f"{prefix}*.whl"), None):
            return Wheel(path.name.removeprefix(prefix), path.read_bytes())
        try:
            wheel = _build(write, python, sources, variables)
        except Unresolvable as error:
            # Many an old `setup.py` imports this, and setuptools 82 dropped it.
            if "pkg_resources" not in str(error):
                raise
            wheel = _build(write, python, sources, variables, "setuptools<82")
        for old in folder.iterdir():
            old.unlink()
        files.write_bytes(folder / f"{prefix}{wheel.filename}", wheel.content)
    return wheel


def _build(
    write: Callable[[Path], Path],
    python: str,
    sources: PackageSources,
    variables: Mapping[str, str],
    constraint: str = "",
) -> Wheel:
    from tfrepro.environments.sources import indexes  # Slow to import.

    config = indexes.config_for(sources, indexes.of_machine())
    with processes.scratch_folder() as scratch:
        out, constraints = scratch / "out", scratch / "constraints.txt"
        constraints.write_text(constraint)
        command = (
            *("build", "--wheel", write(scratch), "--out-dir", out, "--no-sources"),
            *("--python", interpreters.executable(python), "-b", constraints.as_uri()),
        )
        # After an edit, the backend is in the cache already.
        with suppress(HarnessError):
            uv.run(*command, "--offline", doing="", config=config, build_variables=variables)
        if not any(out.glob("*.whl")):
            uv.run(*command, doing=uv.BUILDING, config=config, build_variables=variables)
        path = next(out.glob("*.whl"))
        return Wheel(path.name, path.read_bytes())


def metadata_of(path: Path) -> Metadata:
    """Read what a wheel needs. Raises `HarnessError` if the file is no wheel."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _metadata(_distribution(archive))
    except (zipfile.BadZipFile, StopIteration):
        raise HarnessError(f"{path.name} is damaged, or is no wheel; build it again") from None


def unpack(wheel: Wheel) -> Built:
    """Lay a wheel's files out as in an environment, with its programs in `bin/`."""
    found, programs = {}, set()
    with zipfile.ZipFile(io.BytesIO(wheel.content)) as archive:
        for entry in archive.infolist():
            if ".." in entry.filename.split("/"):
                continue
            name = re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", entry.filename)
            name = re.sub(r"^[^/]+\.data/scripts/", "bin/", name).lstrip("/")
            found[name] = re.sub(b"^#!python", b"#!/usr/bin/env python", archive.read(entry))
            if name.startswith("bin/") or entry.external_attr >> 16 & 0o111:
                programs.add(name)
        package = _distribution(archive)
        for point in package.entry_points.select(group="console_scripts"):
            script = _SCRIPT.format(module=point.module, function=point.attr)
            found[f"bin/{point.name}"] = script.encode()
            programs.add(f"bin/{point.name}")
        is_for_any_python = wheel.filename.endswith("-none-any.whl")
        return Built(_metadata(package), found, frozenset(programs), is_for_any_python)


def _distribution(archive: zipfile.ZipFile) -> PathDistribution:
    names = archive.namelist()
    info = next(name for name in names if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
    return PathDistribution(zipfile.Path(archive, info.removesuffix("METADATA")))


def _metadata(package: PathDistribution) -> Metadata:
    requires = (re.sub(rf"file:\S*?/{_MIRROR}/", "file:///", r) for r in package.requires or ())
    return Metadata(
        package.name,
        tuple(requires),
        tuple(package.metadata.get_all("Provides-Extra") or ()),
        next(iter(package.metadata.get_all("Requires-Python") or ()), None),
    )
