"""How to install a package without harming the TensorFlow that is there."""

import re

from tfrepro import versions

# tf-keras requires the `tensorflow` wheel and nothing else. Without --no-deps, pip would unpack
# that wheel over tensorflow-cpu, and without a version it would also upgrade TensorFlow.
_TF_KERAS = 'python -m pip install --no-deps "tf-keras=={}.*"'
_FIRST_WITH_TF_KERAS = ">=2.14"
_FIND_RELEASE = "`python -m pip list` shows"


def tf_keras_command(tf: str) -> str:
    """Write the command that adds tf-keras beside any wheel of a release."""
    return _TF_KERAS.format(versions.minor(tf))


def tf_keras(tf: str | None = None) -> str:
    """Say how to install tf-keras beside a release, or beside one that is not known."""
    if tf is None or tf == versions.NIGHTLY:
        return (
            f"To add tf-keras without replacing TensorFlow, run `{_TF_KERAS.format('X.Y')}`, where"
            f" X.Y is the version of TensorFlow that {_FIND_RELEASE}."
        )
    if not versions.within(tf, _FIRST_WITH_TF_KERAS):
        return f"There is no tf-keras for TensorFlow {versions.minor(tf)}; its tf.keras is Keras 2."
    return (
        f"Beside TensorFlow {versions.minor(tf)}, install tf-keras with `{tf_keras_command(tf)}`."
    )


def mentions_tf_keras(advice: str) -> bool:
    """Say whether some advice sends its reader to tf-keras."""
    return bool(re.search(r"\btf[-_]keras\b|TF_USE_LEGACY_KERAS", advice))


def completed(advice: str) -> str:
    """Add to some advice how to install tf-keras, if it calls for that."""
    return f"{advice} {tf_keras()}" if mentions_tf_keras(advice) else advice


def missing_package(module: str, tf: str | None) -> str:
    """Say how to install `tensorflow`, `keras` or `tf_keras`, beside a release if it is known."""
    if module == "tf_keras":
        return tf_keras(tf)
    if module == "tensorflow":
        return (
            "If another Python has it, run that one. Otherwise choose a release, which `tfrepro"
            " scan . --tf all` helps with, and install what `tfrepro stack X.Y` prints for it in a"
            " new environment."
        )
    if tf and not versions.within(tf, ">=2.6"):
        return f"TensorFlow {versions.minor(tf)} has its own Keras: import `tensorflow.keras`."
    if tf:
        return (
            f"The newest Keras may break TensorFlow {versions.minor(tf)}, so install the version"
            f" that `tfrepro stack {versions.minor(tf)}` names."
        )
    return (
        "The newest Keras may break your TensorFlow, so install the version that `tfrepro stack"
        f" X.Y` names, where X.Y is the version of TensorFlow that {_FIND_RELEASE}."
    )
