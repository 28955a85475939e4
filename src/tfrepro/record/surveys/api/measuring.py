"""The API survey: first every name, and then the keywords that any release turned out to know."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfrepro.errors import HarnessError
from tfrepro.execution.session import Session
from tfrepro.execution.swapping import Swapper
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.api_probes import ApiProbe, load_api_probe
from tfrepro.project.matrix.model import Release
from tfrepro.project.suite import Suite
from tfrepro.record.surveys.api.names import Found, Names
from tfrepro.record.surveys.api.sheet import MESSAGES, ApiSheet
from tfrepro.record.surveys.measuring import Measurer, sheet_header
from tfrepro.verdicts import evidence
from tfrepro.worker.protocol import Script, Trial

TIMEOUT_SECONDS = 1800
MESSAGE_LENGTH = 400
_KERAS = ("tensorflow.keras", "keras", "tf_keras")
_GROUPS = (
    "callbacks",
    "layers",
    "layers.experimental.preprocessing",
    "optimizers",
    "optimizers.experimental",
    "optimizers.legacy",
)
_METHODS = ("compile", "evaluate", "load_weights", "save", "save_weights")
_OTHERS = ("Input", "Model", "Sequential", "models.save_model", *(f"Model.{m}" for m in _METHODS))


class NameMeasurer(Measurer[ApiProbe]):
    """Which modules, names and parameters each release has."""

    def probes(self, suite: Suite) -> list[ApiProbe]:
        """Read `surveys/api/names.py`."""
        return load_api_probe(suite.surveys(ApiSheet.survey), "names")

    def runs_on(self, probe: ApiProbe, suite: Suite) -> list[str]:
        """List the matrix's releases, and the older ones that the probe names."""
        return [*probe.settings.older, *suite.matrix.columns]

    def bases(self, probe: ApiProbe, release: Release) -> Sequence[EnvironmentSpec]:
        """Give the release's own environment, with Keras added where it brings none."""
        return [EnvironmentSpec.plain(release).forcing(probe.settings.older.get(release.tf, ()))]

    def measure(
        self, probe: ApiProbe, release: Release, session: Session, swapper: Swapper
    ) -> ApiSheet:
        """Run the probe on one release."""
        (spec,) = self.bases(probe, release)
        lock, script = session.lock(spec), Script(f"{probe.name}.py", probe.source)
        given = self._files(probe, release)
        trial = Trial(script, given, ["found.json"], timeout=TIMEOUT_SECONDS, memory_mb=16_384)
        seen = swapper.run(spec, lock, trial, probe.name)
        if "found.json" not in seen.files:
            cause = evidence.of_observation(seen).detail
            raise HarnessError(f"the probe did not finish on {spec.label} ({cause})")
        tables = json.loads(seen.files["found.json"])
        tables[MESSAGES] = {
            subject: [" ".join(evidence.scrub(text).split())[:MESSAGE_LENGTH]]
            for subject, text in tables[MESSAGES].items()
        }
        keras = ("keras", "keras-nightly", "tf-keras")
        return ApiSheet(
            **sheet_header(probe, release, session),
            beside={name: lock.versions[name] for name in keras if name in lock.versions},
            tables={
                name: {subject: tuple(sorted(set(words))) for subject, words in rows.items()}
                for name, rows in tables.items()
                if rows
            },
        )

    def _files(self, probe: ApiProbe, release: Release) -> dict[str, bytes]:
        return {}


class ArgumentMeasurer(NameMeasurer):
    """Which keywords each release takes where `**kwargs` hides it."""

    def probes(self, suite: Suite) -> list[ApiProbe]:
        """Read `surveys/api/arguments.py`, and what to ask it from the names on record."""
        probes = load_api_probe(suite.surveys(ApiSheet.survey), "arguments")
        return [replace(probe, questions=_questions(Names.of(suite))) for probe in probes]

    def _files(self, probe: ApiProbe, release: Release) -> dict[str, bytes]:
        # Each is a name, and the keywords that any release knows it to have.
        return {"asked.json": probe.questions.encode()}


def _questions(names: Names) -> str:
    in_groups = {
        f"{group}.{name}"
        for root in _KERAS
        for group in _GROUPS
        for name in names.names_in(names.lookup(f"{root}.{group}"))
        if name[0].isupper()
    }
    keywords = {
        name: sorted(
            {k for root in _KERAS for k in _keywords(names, names.lookup(f"{root}.{name}"))}
        )
        for name in sorted({*in_groups, *_OTHERS})
    }
    return json.dumps({name: found for name, found in keywords.items() if found})


def _keywords(names: Names, found: Found) -> Iterator[str]:
    """Yield what a function or class declares or handles by name, and what its bases do."""
    for node in found.nodes:
        for function in (node, *(f"{base}.__init__" for base, _ in names.lineage(node))):
            words = (word.lstrip("?") for word in names.words("parameters", function))
            yield from filter(str.isidentifier, words)
