"""Which release stands for the one that saved a model."""

from collections.abc import Mapping
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from tfrepro import versions
from tfrepro.project.models.formats import Origin

# Until 2.6, TensorFlow had a Keras inside it with numbers of its own. The last release with each.
_INSIDE = {"2.2.4-tf": "2.1.4", "2.3.0-tf": "2.2.3", "2.4.0": "2.4.4", "2.5.0": "2.5.3"}
_FIRST_APART, _FIRST_TF_KERAS = Version("2.6"), Version("2.16")


@dataclass(frozen=True)
class Saver:
    """An environment that reads a file as its writer did."""

    tf: str
    # A Keras 3 other than the release's own.
    keras: str | None = None
    on_keras_2: bool = False
    # True where the writer cannot be run, so that the nearest release stands in.
    is_stand_in: bool = False


def saver_of(origin: Origin, keras_of: Mapping[str, str]) -> Saver | None:
    """Choose among releases, given oldest first with their Keras. None if the file does not say."""
    if origin.keras in _INSIDE:
        return Saver(_INSIDE[origin.keras])
    try:
        wrote = Version(origin.tensorflow or origin.keras or "")
    except InvalidVersion:
        return None
    if wrote.major >= 3 and origin.keras:
        on_3 = {tf: Version(keras) for tf, keras in keras_of.items() if Version(keras).major >= 3}
        tf = next((t for t in reversed(on_3) if on_3[t] <= wrote), next(iter(on_3), "2.16.2"))
        return Saver(tf, None if on_3.get(tf) == wrote else wrote.base_version)
    by_minor = {versions.minor(tf): tf for tf in keras_of}
    is_tf_keras = bool(origin.keras) and wrote >= _FIRST_TF_KERAS
    if wrote.major < 2 or (origin.keras and wrote < _FIRST_APART):
        return Saver(next(iter(keras_of)), is_stand_in=True)
    return Saver(by_minor.get(versions.minor(str(wrote)), wrote.base_version), None, is_tf_keras)
