"""One resolution by uv with a project's indexes, and learning which index each package is from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli
import tomli_w
from packaging.requirements import Requirement

from tfrepro import processes
from tfrepro.environments import resolver, uv
from tfrepro.environments.request import ResolveRequest
from tfrepro.environments.sources.indexes import comparable
from tfrepro.errors import HarnessError, Unresolvable
from tfrepro.formats import package_name
from tfrepro.project.package_sources import Direct


@dataclass(frozen=True)
class Resolution:
    """The packages as uv's `pylock.toml` gives them, and the address of the index of each."""

    packages: list[dict[str, Any]]
    index_of: dict[str, str]


@dataclass(frozen=True)
class Compiler:
    """Resolves requests with one list of indexes."""

    config: Mapping[str, Any]
    # The one index of each of these packages, as an entry of uv's settings.
    bound: Mapping[str, Mapping[str, Any]]
    preferences: Mapping[str, str]
    label: str
    # The usual indexes. A package from any other is private.
    usual: list[dict[str, Any]]

    def resolve(self, request: ResolveRequest) -> Resolution:
        """Pin every package of a request. Raises `HarnessError`."""
        # To uv, an override replaces a package's index along with its bounds. So a package that has
        # both is first resolved by itself, and then overridden with the very file that was found.
        overridden = {package_name(text): text for text in request.overrides}
        bound = {name: self.bound[name] for name in sorted(overridden.keys() & self.bound.keys())}
        if not bound:
            return self._with_cutoff(request)
        alone = ResolveRequest(
            request.platform, request.python, tuple(overridden[n] for n in bound)
        )
        found = replace(self, bound=bound)._compile(alone, "--no-deps")
        for package in found.packages:
            extras = ",".join(sorted(Requirement(overridden[package["name"]]).extras))
            overridden[package["name"]] = (
                f"{package['name']}[{extras}] @ {file_of(package).location}"
            )
        rest = self._with_cutoff(replace(request, overrides=tuple(overridden.values())))
        others = [package for package in rest.packages if package["name"] not in bound]
        return Resolution([*found.packages, *others], rest.index_of | found.index_of)

    def _with_cutoff(self, request: ResolveRequest) -> Resolution:
        """Resolve, holding only the packages of the usual index to the request's cutoff.

        A project's own index seldom dates its files, and its packages do not follow TensorFlow.
        """
        undated = replace(request, cutoff=None)
        if request.cutoff is None:
            return self._compile(undated)
        private = [name for name, entry in self.bound.items() if not self._is_usual(entry["url"])]
        without_cutoff = None
        # The last entry is the empty default.
        if not all(self._is_usual(entry["url"]) for entry in self.config["index"][:-1]):
            # Only a resolution can tell which names the project's indexes supply.
            without_cutoff = self._compile(undated)
            private += [n for n, url in without_cutoff.index_of.items() if not self._is_usual(url)]
        try:
            return self._compile(replace(request, exempt=(*request.exempt, *private)))
        except (Unresolvable, uv.NoUploadDates):
            return without_cutoff or self._compile(undated)

    def usual_index(self, resolution: Resolution, name: str) -> dict[str, Any] | None:
        """Find the usual index that a package came from, if it came from one."""
        address = comparable(resolution.index_of.get(name, ""))
        return next((each for each in self.usual if comparable(each["url"]) == address), None)

    def _is_usual(self, address: str) -> bool:
        return any(comparable(each["url"]) == comparable(address) for each in self.usual)

    def _compile(self, request: ResolveRequest, *flags: str) -> Resolution:
        with processes.scratch_folder() as folder:
            pyproject = self._write_pyproject(request, folder)
            command = [
                "pip",
                "compile",
                pyproject,
                *resolver.arguments_for(request, folder),
                *flags,
            ]
            doing = f"resolving {self.label}"

            pylock = folder / "pylock.toml"
            pylock.write_text(resolver.as_pylock({**self.preferences, **dict(request.preferred)}))
            uv.run(*command, f"--output-file={pylock}", doing=doing, config=self.config)
            packages = tomli.loads(pylock.read_text(encoding="utf-8"))["packages"]

            # Only this second format names each package's index.
            listing = folder / "requirements.txt"
            listing.write_text(
                "".join(f"{p['name']}=={p['version']}\n" for p in packages if "version" in p)
            )
            output = (f"--output-file={listing}", "--emit-index-annotation", "--no-annotate")
            try:
                # All that it needs has just been fetched.
                text = uv.run(*command, *output, "--offline", doing=doing, config=self.config)
            except HarnessError:
                text = uv.run(*command, *output, doing=doing, config=self.config)
        return Resolution(packages, dict(re.findall(r"(?m)^([\w.-]+)==.*\n\s+# from (.+)", text)))

    def _write_pyproject(self, request: ResolveRequest, folder: Path) -> Path:
        """Write the requirements as a project, since only there can a package have an index."""
        entries: list[Mapping[str, Any]] = []
        sources = {}
        for name, entry in self.bound.items():
            if entry not in entries:
                entries.append(entry)
            sources[name] = {"index": f"index-{entries.index(entry)}"}
        indexes = [{**e, "name": f"index-{i}", "explicit": True} for i, e in enumerate(entries)]
        dependencies = [*request.requirements, *self.bound]
        project = {"name": "your-project", "version": "0", "dependencies": dependencies}
        # An empty workspace keeps uv from looking for one in the folders above.
        settings = {"sources": sources, "index": indexes, "workspace": {}}
        path = folder / "pyproject.toml"
        path.write_text(tomli_w.dumps({"project": project, "tool": {"uv": settings}}), "utf-8")
        return path


def file_of(package: dict[str, Any]) -> Direct:
    """Choose one file of a package that uv has resolved, a compiled wheel before any other."""
    candidates = package.get("wheels") or [package["sdist"]]
    file = min(candidates, key=lambda each: each.get("url", each.get("path")).endswith("-any.whl"))
    address = file.get("url") or Path("/", file["path"]).as_uri()
    return Direct("url", address, sha256=file.get("hashes", {}).get("sha256", ""))
