"""What a check in the scanned code would find on each release: versions, and names."""

from collections.abc import Iterable, Mapping, Set

from tfrepro.features.scan.guards import Failure
from tfrepro.features.scan.judging import Judge
from tfrepro.features.scan.values import CALL, EVERYWHERE, ByRelease, Check, Route, Use, Value
from tfrepro.record.surveys.api.names import Names

# The expressions that give a version, each with the package whose version it is.
_VERSIONS = {
    "tensorflow.__version__": "tensorflow",
    "tensorflow.VERSION": "tensorflow",
    "tensorflow.version.VERSION": "tensorflow",
    "tensorflow.python.framework.versions.VERSION": "tensorflow",
    "tensorflow.python.framework.versions.__version__": "tensorflow",
    "tensorflow.keras.__version__": "tf.keras",
    "tensorflow.keras.version()": "tf.keras",
    "keras.__version__": "keras",
    "keras.version()": "keras",
    "tf_keras.__version__": "tf-keras",
}
_LAST_STEPS = ("__version__", "VERSION", CALL.name)


class Installed:
    """The releases, as code sees them. `asked` has the version that a surveyed one stands for."""

    def __init__(self, names: Names, asked: Mapping[str, str], *, on_keras_2: bool) -> None:
        self._judge = Judge(names, set(), set(), on_keras_2=on_keras_2)
        self.with_keras_3 = names.within(">=2.16")
        columns: dict[str, list[str | None]] = {name: [] for name in _VERSIONS.values()}
        for release, header in names.headers.items():
            keras = header.beside.get("keras") or header.beside.get("keras-nightly")
            tf_keras = header.beside.get("tf-keras")
            columns["tensorflow"].append(asked.get(release, header.tf))
            columns["keras"].append(keras)
            columns["tf-keras"].append(tf_keras)
            columns["tf.keras"].append(tf_keras if on_keras_2 and tf_keras else keras)
        self._versions = {name: ByRelease(tuple(column)) for name, column in columns.items()}

    def version_of(self, distribution: str) -> Value | None:
        """Give the version of TensorFlow or Keras, by the name that pip has for it."""
        name = distribution.lower().replace("_", "-").removesuffix("-cpu").removesuffix("-gpu")
        return frozenset([self._versions[name]]) if name in self._versions else None

    def version_at(self, routes: frozenset[Route]) -> Value | None:
        """Give the version that some routes lead to, if they all lead to one."""
        found = set()
        for route in routes:
            if route[-1].name not in _LAST_STEPS:
                return None
            written = ".".join("()" if step == CALL else step.name for step in route)
            written = written.replace(".()", "()").replace(".compat.v1", "")
            package = _VERSIONS.get(written.replace(".compat.v2", ""))
            if not package:
                return None
            found.add(self._versions[package])
        return frozenset(found) or None

    def has(self, uses: Iterable[Use], caught: Set[Failure]) -> Check:
        """Find where some uses may all work, and where one may fail in a way that is `caught`."""
        absent = unsure = 0
        for use in uses:
            availabilities = [availability for _, availability in self._judge.judge(use)]
            for availability in availabilities:
                if self._judge.failure_of(use, availability) in caught:
                    absent |= availability.absent & use.only_on
                    unsure |= ~availability.present & use.only_on
            if not availabilities:
                unsure = EVERYWHERE
        return Check(~absent, absent | unsure)
