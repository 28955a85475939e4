"""The versions that CI installs."""

import tomli
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.sandbox import CHECKOUT


def test_everything_that_is_declared_has_a_pin_that_fits():
    project = tomli.loads((CHECKOUT / "pyproject.toml").read_text())
    declared = project["project"]["dependencies"] + project["build-system"]["requires"]
    for group in project["dependency-groups"].values():
        declared += group
    lines = (CHECKOUT / ".ci" / "pins.txt").read_text().splitlines()
    # An index's address or an option is no requirement, so it fails here.
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert [pin for pin in pins if pin.url] == []

    for wanted in map(Requirement, declared):
        name = canonicalize_name(wanted.name)
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == name]
        fits = versions and all(version in wanted.specifier for version in versions)
        assert fits, f"{wanted} has no pin that fits; run `nox -s pins -- {name}`"
