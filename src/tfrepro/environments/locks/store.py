"""Finding the lock for a spec: committed, resolved earlier, or resolved now."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from tfrepro import cache, files, versions
from tfrepro.environments import folders, platforms, uv_settings
from tfrepro.environments.locks.format import Lock
from tfrepro.environments.request import ResolveRequest, distribution, request_for
from tfrepro.environments.sources import wheelhouse
from tfrepro.environments.sources.wheelhouse import Fetched
from tfrepro.errors import NoWheels, Unavailable
from tfrepro.hashing import digest
from tfrepro.planning.spec import EVERY_PACKAGE, EnvironmentSpec
from tfrepro.project.package_sources import Direct
from tfrepro.project.suite import Suite, bundled_root


class Locks:
    """A suite's locks for one platform: its own, the bundled ones, and those in the cache."""

    def __init__(self, suite: Suite, platform: str = platforms.LOCKED) -> None:
        self.platform = platform
        self._matrix = suite.matrix
        self._folders = (suite.root / "locks", bundled_root() / "locks")
        self._found: dict[EnvironmentSpec, Lock] = {}
        # Each folder and repository is read once for each Python, however many locks need it.
        self._wheels: dict[tuple[Direct, str], Fetched] = {}

    def find(self, spec: EnvironmentSpec) -> Lock | None:
        """The lock, if there is an up-to-date one on disk. Never uses the network."""
        if spec not in self._found and (lock := self._read(spec)):
            self._found[spec] = lock
        return self._found.get(spec)

    def get(self, spec: EnvironmentSpec) -> Lock:
        """Find the lock, or else resolve it and keep it in the cache."""
        base = None if spec == spec.base else self.get(spec.base)
        if lock := self.find(spec):
            return lock
        request = self._request(spec, base)
        if spec.sources and base:
            self._found[spec] = self._with_sources(spec, request, base)
            return self._found[spec]
        path = self._cached_path(request)
        with files.write_lock(path):
            if not path.exists():
                files.write_text(path, self._resolve(spec, request, base).render())
        return Lock.parse(files.read_text(path), str(path))

    def committed_path(self, spec: EnvironmentSpec, folder: Path | None = None) -> Path:
        """Name the file for a spec's lock in `folder`, which defaults to the suite's `locks/`."""
        return (
            (folder or self._folders[0]) / self.platform / spec.release.tf / f"{spec.file_stem}.txt"
        )

    def _read(self, spec: EnvironmentSpec) -> Lock | None:
        if spec.sources:
            # Whether a folder or a branch has changed is only known once it has been fetched.
            return None
        base = None
        if spec != spec.base:
            base = self.find(spec.base)
            if base is None or (base.satisfies(spec.extras + spec.forced) and not spec.preferred):
                return base
        request = self._request(spec, base)
        committed = [self.committed_path(spec, folder) for folder in self._folders]
        for path in (*committed, self._cached_path(request)):
            if path.is_file():
                lock = Lock.parse(files.read_text(path), str(path))
                if lock.request == request.digest:
                    return lock
        return None

    def _request(self, spec: EnvironmentSpec, base: Lock | None) -> ResolveRequest:
        return request_for(spec, self._matrix, self.platform, base.digest if base else None)

    def _cached_path(self, request: ResolveRequest) -> Path:
        name = request.digest
        if (request.base_lock or request.day) and (indexes := uv_settings.index_addresses()):
            # On another index, the name of an added package may stand for another package,
            # and today's versions may be others.
            name = digest(name, *indexes)
        return cache.root() / "locks" / f"{name}.txt"

    def _resolve(self, spec: EnvironmentSpec, request: ResolveRequest, base: Lock | None) -> Lock:
        # Slow to import, and most runs resolve nothing.
        from tfrepro.environments import index, resolver

        if self.platform not in platforms.UV_TARGETS:
            raise Unavailable(f"{self.platform} is not supported; use --backend docker")
        tf, python = spec.release.tf, versions.minor(spec.python)
        if spec.python != spec.release.python:
            known = index.pythons_for(distribution(spec, self.platform), tf)
            if known and python not in known:
                raise NoWheels(f"{tf} has wheels for Python {', '.join(known)}, not {python}")
        pins = resolver.resolve(self._dated(spec, request), base, spec.label)
        return Lock(request.python, pins, request.build, request.digest)

    def _with_sources(self, spec: EnvironmentSpec, request: ResolveRequest, base: Lock) -> Lock:
        from tfrepro.environments.sources.resolving import SourceResolver  # Slow to import.

        dated = partial(self._dated, spec)
        with folders.in_use(cache.root() / wheelhouse.FOLDER):
            resolver = SourceResolver(request, spec.sources, base, spec.label, dated, self._wheels)
            return resolver.lock()

    def _dated(self, spec: EnvironmentSpec, request: ResolveRequest) -> ResolveRequest:
        """Fill in the cutoff, where the matrix leaves it to the release's upload date."""
        from tfrepro.environments import index  # Slow to import.

        if spec.day or EVERY_PACKAGE in spec.undated:
            return replace(request, cutoff=None)
        if request.cutoff:
            return request
        cutoff = index.cutoff_for(distribution(spec, self.platform), spec.release.tf)
        return replace(request, cutoff=cutoff)
