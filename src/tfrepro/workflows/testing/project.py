"""A user's project, read and built, and the trial that runs its tests."""

import os
from dataclasses import replace
from pathlib import Path

from tfrepro.environments import building
from tfrepro.environments.building import Built
from tfrepro.environments.locks.format import Lock
from tfrepro.errors import InputError, Unresolvable, suggest
from tfrepro.planning.needs import python_for
from tfrepro.planning.options import Options
from tfrepro.project.catalogue import helpers
from tfrepro.project.matrix.model import Matrix, Release
from tfrepro.project.repository import needs, pyproject, tree
from tfrepro.worker.protocol import Tests, Trial
from tfrepro.workflows.testing.layout import lay_out

# For one test. A suite as a whole has no limit.
DEFAULT_TIMEOUT = 600.0
_INSTALLED = ".installed"
_UNREAD = ("environment.yml", "environment.yaml", "Pipfile")


class Project:
    """The project around `target`, which is a folder, a file or one of pytest's ids."""

    def __init__(self, target: str, options: Options, matrix: Matrix, first: Release) -> None:
        name, separator, test = target.partition("::")
        if not (path := Path(os.path.abspath(name))).exists():
            beside = [each.name for each in path.parent.glob("[!.]*")]
            advice = suggest(path.name, beside) if beside else "check the path"
            raise InputError(f"{name}: no such file or folder; {advice}")
        self.root = tree.find_root(path)
        self._targets = [f"{path.relative_to(self.root)}{separator}{test}"] * (path != self.root)
        self._options, self._matrix = options, matrix
        self._tree = tree.read_tree(self.root, in_place=options.in_place)
        self._settings = pyproject.read_pyproject(self.root / "pyproject.toml")
        self.notices: list[str] = []
        if self._tree.lacking and not options.in_place:
            self.notices.append(
                f"the project is too large to copy whole, so its tests lack {self._tree.lacking};"
                " --in-place runs them in your own folder"
            )

        metadata = self._settings.metadata
        self._built = self._try_to_build(
            options.python or python_for(metadata.requires_python, first, matrix)
        )
        metadata = self._built.metadata if self._built else metadata
        paths = options.requirements_files or needs.requirements_files(self.root)
        self.needs = needs.gather(metadata, self._settings.for_tests, paths)
        unread = [name for name in _UNREAD if (self.root / name).exists()]
        if unread and not (paths or metadata.requires):
            self.notices.append(f"{unread[0]} is not read; name its packages with -r or --with")

    def trial(self, lock: Lock) -> Trial:
        """Describe a run of all the tests. Raises `Unresolvable` if this Python cannot build it."""
        options, built = self._options, self._built
        if built and not built.is_for_any_python:
            built = self._build(lock.python)
        layout = lay_out(
            self._tree.files, built.files if built else None, in_place=options.in_place
        )
        installed = {f"{_INSTALLED}/{name}": data for name, data in layout.apart.items()}
        if "tensorflow" not in lock.versions:
            # For code that asks for TensorFlow's version by the name of its usual wheel.
            alias = f"Metadata-Version: 2.1\nName: tensorflow\nVersion: {lock.tf}\n"
            installed[f"{_INSTALLED}/tensorflow-{lock.tf}.dist-info/METADATA"] = alias.encode()
        # A root that is itself a package is imported by its name.
        place = self.root if options.in_place else Path(self.root.name or "project")
        arguments = [*self._targets, *map(self._relative, options.arguments)]
        trial = Trial(
            Tests(arguments, [*(str(place / folder) for folder in layout.sources), _INSTALLED]),
            installed,
            env=dict(options.env),
            device=options.device,
            timeout=options.timeout or DEFAULT_TIMEOUT,
            memory_mb=options.memory_mb,
        )
        if options.in_place:
            env = {"PYTHONDONTWRITEBYTECODE": "1"} | trial.env
            return replace(trial, in_place=str(place), env=env)
        copy = {
            f"{place}/{name}": data for name, data in (self._tree.files | layout.generated).items()
        }
        return replace(trial, files=installed | copy, cwd=str(place))

    def find_own(self, module: str) -> str | None:
        """Find the folder of the project that holds a module, relative to its root."""
        found = helpers.find_own(module, self.root / "conftest.py")
        is_inside = found is not None and Path(os.path.abspath(found)).is_relative_to(self.root)
        return os.path.relpath(found, self.root) if found and is_inside else None

    def _relative(self, argument: str) -> str:
        """An absolute path into the project would lead pytest out of the copy."""
        return argument.replace(f"{self.root}/", "./")

    def _try_to_build(self, python: str) -> Built | None:
        has_setup = "setup.py" in self._tree.files or b"[options" in self._tree.files.get(
            "setup.cfg", b""
        )
        if not (self._settings.is_package or has_setup):
            return None
        try:
            return self._build(python)
        except Unresolvable as error:
            self.notices.append(
                f"the project is imported from its folder, and only the dependencies in"
                f" pyproject.toml and requirements files are known, as {error}"
            )
            return None

    def _build(self, python: str) -> Built:
        # Without this file, a lone `setup.cfg` would not be built.
        files = {"pyproject.toml": b""} | self._tree.files
        return building.build(self.root, files, self._matrix.exact_python(python))
