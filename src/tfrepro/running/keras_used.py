"""Which Keras a user's code ran with, and whether pip would install another today."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from packaging.requirements import Requirement

from tfrepro import versions
from tfrepro.environments.locks.format import Lock
from tfrepro.execution.session import Session
from tfrepro.formats import package_name
from tfrepro.planning.cells import Cell
from tfrepro.planning.spec import EnvironmentSpec

_WORDS_FOR_TF_KERAS = (b"TF_USE_LEGACY_KERAS", b"tf_keras")
_CODE_AND_SETTINGS = (".py", ".toml", ".ini", ".cfg")


@dataclass(frozen=True)
class KerasUsed:
    """The versions behind one verdict. Both are set if the code may choose tf-keras by itself."""

    keras: str | None
    tf_keras: str | None = None
    # What a plain `pip install` of the release gives today, if that is known to be another Keras.
    keras_today: str | None = None


def mentions_tf_keras(files: Mapping[str, bytes]) -> bool:
    """Say whether some code may switch to tf-keras, which its environment would not show."""
    for name, content in files.items():
        if name.endswith(_CODE_AND_SETTINGS):
            for word in _WORDS_FOR_TF_KERAS:
                if word in content:
                    return True
    return False


def installed(
    tf: str, packages: Mapping[str, str], variables: Mapping[str, str], *, may_switch: bool = False
) -> KerasUsed | None:
    """Pick out the Keras in use. None if there is no such package, as before TensorFlow 2.6."""
    keras = packages.get("keras") or packages.get("keras-nightly")
    tf_keras = packages.get("tf-keras") or packages.get("tf-keras-nightly")
    # Older releases ignore the variable.
    if tf_keras and versions.asks_for_tf_keras(variables) and versions.within(tf, ">=2.15"):
        return KerasUsed(None, tf_keras)
    if keras is None:
        return None
    return KerasUsed(keras, tf_keras if may_switch else None)


def ask_early(session: Session, spec: EnvironmentSpec, lock: Lock) -> None:
    """Start to look up today's Keras, so that the answer is there when the trials end."""
    if _may_differ_today(session, spec, lock.versions):
        session.plain_installs.ask(spec)


def with_today(
    used: KerasUsed | None,
    session: Session,
    spec: EnvironmentSpec,
    packages: Mapping[str, str],
    requirements: Iterable[str],
) -> KerasUsed | None:
    """Add today's Keras if it is another, unless the user's `requirements` rule it out."""
    if used is None or used.keras is None or not _may_differ_today(session, spec, packages):
        return used
    today = session.plain_installs.keras(spec)
    if today is None or today == used.keras:
        return used
    for text in requirements:
        if package_name(text) == "keras" and today not in Requirement(text).specifier:
            return used
    return KerasUsed(used.keras, used.tf_keras, today)


def of_cell(session: Session, cell: Cell, packages: Mapping[str, str]) -> KerasUsed | None:
    """Describe the Keras of one script on one release."""
    repro, spec = cell.repro, cell.spec
    # The catalogue shows each release as it stood in its day.
    if repro.library:
        return installed(cell.tf, packages, cell.env)
    code = {"script.py": repro.source.encode()}
    for name, source in repro.helpers.items():
        code[f"{name}.py"] = source.encode()
    used = installed(cell.tf, packages, cell.env, may_switch=mentions_tf_keras(code))
    return with_today(used, session, spec, packages, (*spec.extras, *spec.forced))


def _may_differ_today(session: Session, spec: EnvironmentSpec, packages: Mapping[str, str]) -> bool:
    is_users_own = session.backend.name == "own"
    return "keras" in packages and spec.day is None and not is_users_own
