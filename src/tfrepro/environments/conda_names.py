"""Asks conda-forge which Python packages some conda packages hold.

Run it as `python -m tfrepro.environments.conda_names CACHE SPEC...`. It prints a JSON object with a
list of requirements for each spec, or null where the channel has no such package. A conda name is
no guide to the name on a Python index: `pytorch` holds `torch`, and `ffmpeg` holds no Python.

It is a program of its own because rattler reads proxies and certificates from the environment.
"""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import rattler

# These come with the environment.
_INTERPRETER = ("python", "python_abi", "pip")


class Channel:
    """The packages of conda-forge for Linux, or of the mirror in `TFREPRO_CONDA_CHANNEL`."""

    def __init__(self, cache: Path) -> None:
        self._gateway = rattler.Gateway(cache_dir=cache)
        self._client = rattler.Client()

    async def requirements(self, text: str) -> list[str] | None:
        """Turn one of conda's specs into the requirements that give the same Python packages."""
        spec = rattler.MatchSpec(text)
        name = str(spec.name.normalized)
        if name in _INTERPRETER:
            return []
        if not (records := await self._records(name)):
            return None
        # A build's name belongs to one channel, so only the version is matched.
        by_version = rattler.MatchSpec(f"{name} {spec.version or '*'}")
        matching = [record for record in records if by_version.matches(record)]
        record = max(matching or records, key=lambda record: record.version)
        bounds = _bounds(str(spec.version or ""))
        found = []
        for package, version in await self._python_packages(record):
            is_same_version = version == str(record.version)
            found.append(f"{package}{bounds}" if is_same_version else package)
        return found

    async def _records(self, name: str) -> list[rattler.RepoDataRecord]:
        channel = os.environ.get("TFREPRO_CONDA_CHANNEL", "conda-forge")
        found = await self._gateway.query([channel], ["linux-64", "noarch"], [name], False)
        return [record for records in found for record in records]

    async def _python_packages(self, record: rattler.RepoDataRecord) -> list[tuple[str, str]]:
        needed = [rattler.MatchSpec(text) for text in record.depends]
        if any(each.name.normalized == "python" for each in needed):
            listing = await rattler.PathsJson.from_remote_url(self._client, record.url)
            if listing is None:
                raise ValueError(f"{record.file_name} does not list its files")
            paths = "\n".join(str(entry.relative_path) for entry in listing.paths)
            folder = (
                r"(?m)^(?:lib/python[^/]+/)?site-packages/([\w.]+)-([^-/]+)[^/]*\.(?:dist|egg)-"
            )
            if found := sorted(set(re.findall(folder, paths))):
                return found
        # A package such as `matplotlib` or `opencv` stands for its parts of the same version.
        parts = []
        for each in needed:
            version = re.match(r"[>=]*([\w.]+?)(\.\*)?(,|$)", str(each.version or ""))
            if version and version[1] == str(record.version) and each.name.normalized != "python":
                candidates = await self._records(str(each.name.normalized))
                if part := next(filter(each.matches, candidates), None):
                    parts += await self._python_packages(part)
        return parts


def _bounds(version: str) -> str:
    """Write conda's bounds for pip, which has no alternatives and no brackets."""
    if version in ("", "*") or "|" in version or "(" in version:
        return ""
    return ",".join(f"=={part}" if part[0].isdigit() else part for part in version.split(","))


async def _answer(cache: Path, specs: list[str]) -> dict[str, list[str] | None]:
    channel = Channel(cache)
    return dict(zip(specs, await asyncio.gather(*map(channel.requirements, specs)), strict=True))


if __name__ == "__main__":
    try:
        print(json.dumps(asyncio.run(_answer(Path(sys.argv[1]), sys.argv[2:]))), flush=True)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # rattler's threads can crash the interpreter while it shuts down.
    os._exit(0)
