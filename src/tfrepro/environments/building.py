"""Building a project's wheel from a copy of its files, and laying the wheel out as pip would."""

import hashlib
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PathDistribution
from pathlib import Path
from tempfile import TemporaryDirectory

from tfrepro import cache, files
from tfrepro.environments import interpreters, uv
from tfrepro.errors import HarnessError, Unresolvable
from tfrepro.hashing import digest
from tfrepro.project.repository.pyproject import Metadata

FOLDER = "projects"
_SCRIPT = """\
#!/usr/bin/env python
import sys
import {module}

sys.exit({module}.{function}())
"""


@dataclass(frozen=True)
class Built:
    """A project as it is once installed."""

    metadata: Metadata
    files: dict[str, bytes] = field(repr=False)
    is_for_any_python: bool


def build(root: Path, tree: Mapping[str, bytes], python: str) -> Built:
    """Build the wheel, unless that of these very files is cached. Raises `Unresolvable`."""
    content = hashlib.sha256()
    for name, data in tree.items():
        content.update(f"{name!a} {len(data)} ".encode() + data)
    # One wheel is kept for each project and Python.
    folder = cache.folder(FOLDER, digest(ascii(root), python))
    path = folder / f"{content.hexdigest()[:32]}.zip"
    with files.write_lock(folder):
        if not path.exists():
            try:
                wheel = _wheel_of(root.name, tree, python)
            except Unresolvable as error:
                # Many an old `setup.py` imports this, and setuptools 82 dropped it.
                if "pkg_resources" not in str(error):
                    raise
                wheel = _wheel_of(root.name, tree, python, "setuptools<82")
            for old in folder.glob("*.zip"):
                old.unlink()
            files.write_bytes(path, wheel)
        with zipfile.ZipFile(path) as archive:
            return _unpack(archive)


def _wheel_of(name: str, tree: Mapping[str, bytes], python: str, constraint: str = "") -> bytes:
    with TemporaryDirectory(prefix="tfrepro-") as scratch:
        source, out = Path(scratch, "source", name), Path(scratch, "out")
        # setuptools would put what an earlier build left there into the wheel.
        for path in (path for path in tree if not path.startswith("build/lib")):
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            if not path.endswith("/"):
                (source / path).write_bytes(tree[path])
        (constraints := Path(scratch, "constraints.txt")).write_text(constraint)
        command = ("build", "--wheel", source, "--out-dir", out, "--no-sources")
        options = ("--python", interpreters.executable(python), "-b", constraints.as_uri())
        # The copy has no git history to take a version from.
        names = ("SETUPTOOLS_SCM_PRETEND_VERSION", "PBR_VERSION", "PDM_BUILD_SCM_VERSION")
        variables = {} if "PKG-INFO" in tree else dict.fromkeys(names, "0.0.0")
        # After an edit, the backend is in the cache already.
        with suppress(HarnessError):
            uv.run(*command, *options, "--offline", doing="", variables=variables)
        if not any(out.glob("*.whl")):
            uv.run(*command, *options, doing=uv.BUILDING, variables=variables)
        return next(out.glob("*.whl")).read_bytes()


def _unpack(archive: zipfile.ZipFile) -> Built:
    found = {}
    for name in (name for name in archive.namelist() if ".." not in name.split("/")):
        installed = re.sub(
            r"^[^/]+\.data/(purelib/|platlib/|(scripts/))", lambda m: "bin/" * bool(m[2]), name
        )
        found[installed.lstrip("/")] = re.sub(
            b"^#!python", b"#!/usr/bin/env python", archive.read(name)
        )
    info = next(name for name in found if re.fullmatch(r"[^/]+\.dist-info/WHEEL", name))
    package = PathDistribution(zipfile.Path(archive, info.removesuffix("WHEEL")))
    for point in package.entry_points.select(group="console_scripts"):
        found[f"bin/{point.name}"] = _SCRIPT.format(
            module=point.module, function=point.attr
        ).encode()
    metadata = Metadata(
        package.name,
        tuple(package.requires or ()),
        tuple(package.metadata.get_all("Provides-Extra") or ()),
        next(iter(package.metadata.get_all("Requires-Python") or ()), None),
    )
    return Built(metadata, found, b"-none-any" in found[info])
