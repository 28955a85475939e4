"""What Hatch's environment for a project's tests needs, and where it comes from."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tfrepro.project.repository.groups import for_tests
from tfrepro.project.repository.pdm import with_project_root
from tfrepro.project.requirements import Places, Wanted
from tfrepro.project.toml_files import Table

# Hatch passes an environment's variables to its installer.
_INDEX_OPTIONS = {
    "PIP_INDEX_URL": "--index-url",
    "UV_INDEX_URL": "--index-url",
    "UV_DEFAULT_INDEX": "--index-url",
    "PIP_EXTRA_INDEX_URL": "--extra-index-url",
    "UV_EXTRA_INDEX_URL": "--extra-index-url",
    "UV_INDEX": "--extra-index-url",
    "PIP_FIND_LINKS": "--find-links",
    "UV_FIND_LINKS": "--find-links",
}


class Environment(Table):
    """One of Hatch's environments."""

    template: str = "default"
    detached: bool = False
    dependencies: list[str] = []
    extra_dependencies: list[str] = []
    features: list[str] = []
    dependency_groups: list[str] = []
    env_vars: dict[str, str] = {}


class HatchTable(Table):
    """`[tool.hatch]`, or the whole of a `hatch.toml`."""

    envs: dict[str, Environment] = {}


def environment_for_tests(environments: Mapping[str, Environment]) -> Environment | None:
    """Pick the environment for tests, or else the default one, with all that it inherits."""
    name = next(iter(for_tests(environments)), "default")
    found = environments.get(name)
    seen = {name}
    while found and not found.detached and found.template in environments.keys() - seen:
        # Hatch's own environment for tests does not inherit unless it asks to.
        if name == "hatch-test" and "template" not in found.model_fields_set:
            break
        seen.add(found.template)
        parent = environments[found.template]
        own = {key: getattr(found, key) for key in found.model_fields_set - {"template"}}
        found = parent.model_copy(update=own | {"env_vars": parent.env_vars | found.env_vars})
    return found


def dependencies_of(environment: Environment, folder: Path) -> Wanted:
    """Read an environment's own packages and indexes. Raises `ValueError`."""
    wanted = Wanted(folder)
    for text in (*environment.dependencies, *environment.extra_dependencies):
        wanted.add_requirement(_filled_in(text, folder), folder)
    for variable, option in _INDEX_OPTIONS.items():
        for place in _filled_in(environment.env_vars.get(variable, ""), folder).split():
            wanted.add_arguments([option, place], folder)
    return wanted


def places_of(environment: Environment, folder: Path) -> Places:
    """Read the paths and addresses of an environment's packages. Raises `ValueError`."""
    places = Places(folder)
    for text in (*environment.dependencies, *environment.extra_dependencies):
        # A variable that is not set matters only once its package is fetched.
        with suppress(ValueError):
            text = _filled_in(text, folder)
        places.add_line(text, folder)
    return places


def _filled_in(text: str, folder: Path) -> str:
    def value(found: re.Match[str]) -> str:
        filled = os.environ.get(found[1], found[2])
        if filled is None:
            raise ValueError(f"the variable {found[1]} is not set; set it, and run again")
        return filled

    return re.sub(r"\{env:(\w+)(?::([^{}]*))?\}", value, with_project_root(text, folder))
