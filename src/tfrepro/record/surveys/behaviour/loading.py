"""Reading the cases under `surveys/behaviour/`."""

from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project import toml_files
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.surveys.api.names import Names, Releases
from tfrepro.record.surveys.behaviour.cases import Case, scenarios_in
from tfrepro.record.surveys.behaviour.generating import generate
from tfrepro.record.surveys.behaviour.public import callables_in
from tfrepro.record.surveys.behaviour.recipes import RecipeFile
from tfrepro.record.surveys.behaviour.scripts import Helpers
from tfrepro.record.surveys.behaviour.sheet import BehaviourSheet

_WITH_A_KERAS_PACKAGE = ">=2.6"


@dataclass(frozen=True)
class Cases:
    """Every case of a suite, and the public names that calls were to be generated for."""

    by_id: dict[str, Case]
    public_names: list[str]


def load_cases(suite: Suite) -> Cases:
    """Generate the calls, and read the scenarios. A suite's own folder needs only those."""
    folder = suite.surveys(BehaviourSheet.survey)
    shared: dict[str, Helpers] = {}
    for module in ("showing", "observing"):
        shared[module] = _read_helpers(shared_file(f"{module}.py"), shared)
    for_calls = Helpers("from showing import *\nfrom observing import *", shared)

    names = Names.of(Suite(bundled_root()))
    cases, public_names = [], []
    for path in sorted(folder.glob("calls/[!.]*.toml")):
        recipes = toml_files.read_toml(path, RecipeFile)
        callables = callables_in(recipes.modules, names, _final_releases(names))
        cases += generate(callables, recipes.recipe, for_calls)
        for each in callables:
            public_names += [each.dotted, *each.aliases]
    for path in sorted(folder.glob("scenarios/[!.]*.py")):
        cases += scenarios_in(path.stem, _read_helpers(path, shared))
    return Cases({case.id: case for case in cases}, public_names)


def _final_releases(names: Names) -> Releases:
    """Leave out nightlies and candidates, so that surveying one changes no case."""
    final = (tf for tf, header in names.headers.items() if not Version(header.tf).is_prerelease)
    return names.bits(final) & names.within(_WITH_A_KERAS_PACKAGE)


def shared_file(name: str) -> Path:
    """Find one of the files that the cases of every suite share."""
    return bundled_root() / "surveys" / BehaviourSheet.survey / name


def _read_helpers(path: Path, shared: dict[str, Helpers]) -> Helpers:
    try:
        return Helpers(files.read_python(path), shared)
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}", "correct the script") from None
