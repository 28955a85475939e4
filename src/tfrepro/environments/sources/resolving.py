"""Making the lock of an environment in which some packages come from a project's own sources.

A project may name a source for a package that only some other package needs, or that nothing here
needs, such as a tool for its documentation. Such a package is not fetched at first. An empty
placeholder stands in for it, which keeps the usual index's package of that name out. If the
resolution turns out to hold a placeholder, the real package is fetched, and uv resolves again.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache as cache_in_memory
from functools import cached_property
from typing import Any

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tfrepro import cache, files
from tfrepro.environments import platforms, resolver, uv_settings
from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.environments.request import ResolveRequest
from tfrepro.environments.sources import fetching, indexes, wheelhouse
from tfrepro.environments.sources.compiling import Compiler, file_of
from tfrepro.environments.sources.wheelhouse import Fetched
from tfrepro.errors import HarnessError, InputError, explain
from tfrepro.formats import package_name
from tfrepro.hashing import digest
from tfrepro.project.package_sources import Direct, FromIndex, PackageSources
from tfrepro.project.requirements import BUILDS, Wanted

_PLACEHOLDER_VERSION = "0+placeholder"


class SourceResolver:
    """Resolves one request. Each step is cached, so a second run needs no index."""

    def __init__(
        self,
        request: ResolveRequest,
        sources: PackageSources,
        base: Lock,
        label: str,
        dated: Callable[[ResolveRequest], ResolveRequest],
        fetched_before: dict[tuple[Direct, str], Fetched],
    ) -> None:
        self._request, self._base, self._label, self._dated = request, base, label, dated
        self._fetched_before = fetched_before
        from_files = filter(None, map(indexes.source_of, sources.locked_files))
        self._sources = sources + PackageSources(by_name=tuple(from_files))
        self._markers = platforms.markers(request.platform, request.python)
        self._requirements = list(request.requirements)
        # The packages that are known to be needed, and those of them that are from no index.
        self._needed = {*map(package_name, request.requirements), *base.versions}
        self._direct: dict[str, Fetched] = {}

    def lock(self) -> Lock:
        """Fetch what is needed, and pin every package. Raises `HarnessError`."""
        for source in self._sources.unnamed:
            if self._applies(source.marker):
                self._require(source)
        for source in self._sources.unnamed_if_needed:
            if self._applies(source.marker) and source not in self._sources.unnamed:
                self._reserve_name(source)
        while True:
            self._fetch_what_is_needed()
            lock = self._cached_step()
            reached = {pin.name for pin in lock.pins if pin.version == _PLACEHOLDER_VERSION}
            if not reached:
                return lock
            self._needed |= reached

    def _applies(self, marker: str) -> bool:
        return not marker or Marker(marker).evaluate({**self._markers, "extra": ""})

    def _by_name(self) -> dict[str, FromIndex | Direct]:
        """Choose the source of each package that has one. Each release brings its TensorFlow."""
        chosen: dict[str, FromIndex | Direct] = {}
        for source in self._sources.by_name:
            is_set_aside = source.name in BUILDS or source.name in self._request.excludes
            if self._applies(source.marker) and not is_set_aside:
                chosen.setdefault(source.name, source)
        return chosen

    def _require(self, source: Direct) -> None:
        """Add a package whose name is only learned by fetching it."""
        name = self._fetch(source).pin.name
        if name not in BUILDS:
            self._sources = PackageSources(by_name=(replace(source, name=name),)) + self._sources
            self._requirements.append(f"{name}[{','.join(source.extras)}]")
            self._needed.add(name)

    def _reserve_name(self, source: Direct) -> None:
        """Learn which package a place holds, so that no index supplies one of that name."""
        try:
            name = self._fetch(source).pin.name
        except (HarnessError, InputError) as error:
            raise HarnessError(
                f"it is not known which package {source} holds, so the index's package of that name"
                f" might be installed in its place: {explain(error)}. Write it as 'name @ address',"
                " or name the tests' requirements file with -r"
            ) from None
        self._sources += PackageSources(by_name=(replace(source, name=name),))

    def _fetch(self, source: Direct) -> Fetched:
        key = (replace(source, name="", extras=(), marker=""), self._request.python)
        if key not in self._fetched_before:
            self._fetched_before[key] = fetching.fetch(source, self._request.python, self._sources)
        return self._fetched_before[key]

    def _fetch_what_is_needed(self) -> None:
        for name, source in self._by_name().items():
            if isinstance(source, Direct) and name in self._needed and name not in self._direct:
                self._direct[name] = fetched = self._fetch(source)
                self._sources += fetched.sources + _addresses_in(fetched.requires)

    def _cached_step(self) -> Lock:
        by_name = self._by_name()
        waiting = sorted(by_name.keys() - self._needed)
        bound = {
            name: source.index
            for name, source in by_name.items()
            if isinstance(source, FromIndex) and name in self._needed
        }
        wheels = {name: fetched.pin for name, fetched in self._direct.items()}
        wheels |= {name: _placeholder(name) for name in waiting}
        request = self._with_wheels(wheels)

        sources = self._sources
        key = digest(
            request.digest,
            repr((list(bound), sources.replaces_usual_index, sources.declared, sources.public)),
            *uv_settings.index_addresses(),
            *indexes.state_of((*sources.indexes, *bound.values())),
        )
        path = cache.root() / wheelhouse.FOLDER / "locks" / f"{key}.txt"
        with files.write_lock(path):
            if path.exists():
                lock = Lock.parse(files.read_text(path), str(path))
                if all(wheelhouse.path_of(pin).is_file() for pin in lock.pins if pin.wheel):
                    return lock
            entries = {name: indexes.entry_for(index) for name, index in bound.items()}
            pins = self._resolve(self._dated(request), entries, wheels)
            lock = Lock(request.python, pins, request.build, key)
            files.write_text(path, lock.render())
        return lock

    def _with_wheels(self, wheels: dict[str, Pin]) -> ResolveRequest:
        """Override each of these packages with its wheel, whatever version anything asks for."""
        # An override also replaces the extras that are asked for, so it must name them all.
        extras: dict[str, set[str]] = defaultdict(set)
        of_wheels = (text for fetched in self._direct.values() for text in fetched.requires)
        for wanted in map(Requirement, (*self._requirements, *of_wheels)):
            if (
                not wanted.marker
                or "extra" in str(wanted.marker)
                or self._applies(str(wanted.marker))
            ):
                extras[canonicalize_name(wanted.name)] |= wanted.extras
        overrides = [text for text in self._request.overrides if package_name(text) not in wheels]
        for name, pin in sorted(wheels.items()):
            listed = ",".join(sorted(extras[name]))
            overrides.append(f"{name}[{listed}] @ {wheelhouse.path_of(pin).as_uri()}")
        return replace(
            self._request, requirements=tuple(self._requirements), overrides=tuple(overrides)
        )

    @cached_property
    def _machine(self) -> list[dict[str, Any]]:
        return indexes.of_machine()

    def _resolve(
        self, request: ResolveRequest, bound: dict[str, dict[str, Any]], wheels: dict[str, Pin]
    ) -> tuple[Pin, ...]:
        if self._sources.indexes or self._sources.replaces_usual_index:
            bound = self._usual_indexes(request, {*bound, *wheels}) | bound
        config = indexes.config_for(self._sources, self._machine)
        # A private index of this machine's is among the project's, and so is no usual one.
        private = {index.url for index in self._sources.indexes}
        usual = [entry for entry in self._machine if entry["url"] not in private]
        compiler = Compiler(config, bound, self._base.versions, self._label, usual)
        resolution = compiler.resolve(request)
        # pytest's plugins alone, for instance, need not come from any of the project's indexes.
        if any(name in self._needed and "pytest" not in name for name in self._sources.declared):
            indexes.refuse_mistyped(self._sources, resolution.index_of.values(), self._machine)
        logins = [entry["url"] for entry in (*bound.values(), *config["index"])]
        pins = []
        for package in resolution.packages:
            name = package["name"]
            if name in wheels:
                pins.append(wheels[name])
            elif compiler.usual_index(resolution, name) or bound.get(name) in self._machine:
                pins.append(resolver.pin_of(package))
            else:
                source = file_of(package)
                pins.append(fetching.fetch_file(source, request.python, self._sources, logins))
        return tuple(sorted(pins))

    def _usual_indexes(self, request: ResolveRequest, spoken_for: set[str]) -> dict[str, Any]:
        """Tie TensorFlow, tfrepro's own tools and their dependencies to the usual index.

        A project's index need not have them, or may have only a few of their versions.
        """
        public = set(self._sources.public)
        governed = (set(self._sources.declared) - public - BUILDS) | spoken_for
        own = (self._base.versions.keys() | public) - governed
        alone = replace(
            request,
            requirements=tuple(r for r in request.requirements if package_name(r) in own),
            preferred=(),
            excludes=(*request.excludes, *sorted(governed - self._base.versions.keys())),
            overrides=tuple(r for r in request.overrides if package_name(r) not in spoken_for),
        )
        found = _indexes_of(alone, self._base, tuple(uv_settings.index_addresses()))
        return {name: entry for name, entry in found.items() if entry and name not in governed}


@cache_in_memory
def _indexes_of(request: ResolveRequest, base: Lock, _settings: tuple[str, ...]) -> dict[str, Any]:
    """Resolve with this machine's indexes alone, and give the one that each package came from."""
    machine = indexes.of_machine()
    config = indexes.config_for(PackageSources(), machine)
    compiler = Compiler(config, {}, base.versions, f"TensorFlow {base.tf}", machine)
    resolution = compiler.resolve(request)
    return {name: compiler.usual_index(resolution, name) for name in resolution.index_of}


def _addresses_in(requires: Iterable[str]) -> PackageSources:
    """Find the sources that a wheel's own requirements name, as in `name @ address`."""
    wanted = Wanted()
    for requirement in map(Requirement, requires):
        if requirement.url:
            requirement.marker = None
            try:
                wanted.add_requirement(str(requirement), wanted.root)
            except ValueError as error:
                raise HarnessError(f"cannot install {requirement.name}: {error}") from None
    return wanted.sources


def _placeholder(name: str) -> Pin:
    stem = f"{name.replace('-', '_')}-{_PLACEHOLDER_VERSION}"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {_PLACEHOLDER_VERSION}\n"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo(f"{stem}.dist-info/METADATA"), metadata)
    return wheelhouse.add(f"{stem}-py3-none-any.whl", content.getvalue())
