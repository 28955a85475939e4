"""`tfrepro models PATH` as a whole: take each model's reference, then load it in each release."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import Requirement

from tfrepro import versions
from tfrepro.environments.releases import find_release, find_releases
from tfrepro.errors import Exit, HarnessError, InputError, explain
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.models.origins import Saver, saver_of
from tfrepro.planning import add_ons
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.models.formats import WEIGHTS_ALONE
from tfrepro.project.models.reading import OwnCode, SavedFile, find_models, read_code, read_inputs
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.models.jobs import trial_of
from tfrepro.record.surveys.models.loaders import DEFAULT
from tfrepro.record.surveys.models.loading import Subject, load_all, make_reference, with_keras
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.running.request import Request
from tfrepro.verdicts.loads import Load
from tfrepro.worker.protocol import Trial

log = logging.getLogger(__name__)

SECONDS = 600
_REFERENCE, _INPUTS = "reference.npz", "inputs.npz"


@dataclass
class Checked:
    """One model, with what came of each loader on each release."""

    model: SavedFile
    saver: Saver
    # The file of inputs and outputs, or else why there is none.
    reference: bytes | None = None
    problem: str | None = None
    is_by_keyword: bool = False
    loads: dict[str, dict[str, Load]] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelsReport:
    """What `models` found, and for each release that could not be run, why not."""

    models: Sequence[Checked]
    code: OwnCode
    has_own_inputs: bool
    faults: dict[str, str]

    @property
    def status(self) -> Exit:
        """The exit status: a fault outranks a model that is not the same."""
        ordinary = (tried[DEFAULT] for each in self.models for tried in each.loads.values())
        if self.faults:
            return Exit.ERROR
        return Exit.OK if all(load.verdict == "same" for load in ordinary) else Exit.CHANGED


def check_models(
    suite: Suite, asked: Request, saved_in: str | None, imports: Sequence[str], inputs: Path | None
) -> ModelsReport:
    """Load the models at `asked.targets` in each release. Raises `InputError`."""
    found = find_models(list(map(Path, asked.targets)))
    code = read_code(imports, may_be_installed=bool(asked.options.forced))
    given = read_inputs(inputs) if inputs else None
    with asked.session(suite) as session:
        releases = find_releases(suite, asked.tf or "latest", session.platform)
        named = Saver(find_release(suite, saved_in, session.platform).tf) if saved_in else None
        job = _Job(asked, session, code, given, Record(suite).packages)
        models = job.prepare(found, named)
        savers = dict.fromkeys(each.saver for each in models)
        session.map(lambda saver: job.take_references(saver, models), savers)
        session.map(lambda release: job.load(release, models), releases)
    for each in models:
        each.loads = {tf: each.loads[tf] for tf in sorted(each.loads, key=versions.order)}
    return ModelsReport(models, code, bool(inputs), job.faults)


@dataclass
class _Job:
    asked: Request
    session: Session
    code: OwnCode
    inputs: bytes | None
    record: PackageRecord
    faults: dict[str, str] = field(default_factory=dict)

    def prepare(self, found: Sequence[SavedFile], named: Saver | None) -> list[Checked]:
        """Find what saved each model, and refuse those that cannot be checked."""
        specs = map(EnvironmentSpec.plain, self.session.suite.matrix.releases)
        locks = {spec.release.tf: self.session.locks.find(spec) for spec in specs}
        keras = {tf: lock.versions.get("keras", "2") if lock else "2" for tf, lock in locks.items()}
        models, problem = [], ""
        for model in found:
            read = saver_of(model.origin, keras)
            saver = replace(named, on_keras_2=bool(read and read.on_keras_2)) if named else read
            if model.origin.format in WEIGHTS_ALONE and not self.code.can_build:
                problem = (
                    "holds weights alone; --import a module whose build_model() makes the model"
                )
            elif not saver:
                problem = "does not say what saved it; add --from, with a release that it works in"
            else:
                models.append(Checked(model, saver))
                continue
            if model.is_named or (model is found[-1] and not models):
                raise InputError(f"{model.path}: {problem}")
            log.warning("left out: %s: %s", model.path, problem)
        return models

    def take_references(self, saver: Saver, models: Sequence[Checked]) -> None:
        """Note the outputs of the models that one release saved."""
        its_own = [each for each in models if each.saver == saver]
        try:
            release = find_release(self.session.suite, saver.tf, self.session.platform)
            spec = self._spec(release, [f"keras=={saver.keras}"] * bool(saver.keras))
            with self.session.environment(spec) as environment:
                for each in its_own:
                    log.info("running %s on %s, for reference", each.model.path, spec.label)
                    self._take_reference(each, environment)
        except (HarnessError, InputError) as error:
            self._note_fault(saver.tf, error)
            for each in (each for each in its_own if not each.reference):
                each.problem = "that release could not be run"

    def load(self, release: Release, models: Sequence[Checked]) -> None:
        """Load every model in one release. A fault there costs the other releases nothing."""
        try:
            with self.session.environment(self._spec(release)) as environment:
                for each in models:
                    log.info("loading %s in %s", each.model.path, release.tf)
                    subject = self._subject(each, _REFERENCE if each.reference else None)
                    tried = load_all(environment, self._trial(each), [subject], "load")
                    each.loads[release.tf] = tried[subject]
        except HarnessError as error:
            self._note_fault(release.tf, error)

    def _take_reference(self, each: Checked, environment: Environment) -> None:
        trial = with_keras(self._trial(each), each.saver.on_keras_2)
        subject = self._subject(each, _REFERENCE)
        each.reference, tried = make_reference(environment, trial, subject, "reference")
        if not each.reference and subject.format == "checkpoint":
            subject = replace(subject, is_by_keyword=True)
            each.reference = make_reference(environment, trial, subject, "reference")[0]
            each.is_by_keyword = bool(each.reference)
        loaded = (load for load in tried.values() if load.verdict == "other")
        each.problem = None if each.reference else next(loaded, tried[DEFAULT]).detail

    def _note_fault(self, tf: str, error: Exception) -> None:
        if self.session.cancellation.is_cancelled:
            raise error
        self.faults[tf] = explain(error)

    def _spec(self, release: Release, pins: Sequence[str] = ()) -> EnvironmentSpec:
        forced = self.asked.options.forced
        versioned = (r for r in forced if Requirement(r).specifier)
        extras = tuple(sorted({*self.code.add_ons, *forced}))
        spec = replace(EnvironmentSpec.plain(release), extras=extras)
        spec = spec.forcing(tuple(pins)).forcing(tuple(versioned))
        choices = add_ons.choose(spec, (*spec.extras, *spec.forced), self.record.fits)
        return add_ons.apply(spec, choices)

    def _subject(self, each: Checked, reference: str | None) -> Subject:
        return Subject(
            f"models/own/{each.model.name}",
            each.model.origin.format,
            reference,
            self.code.modules,
            self.code.can_build,
            _INPUTS if self.inputs else None,
            each.model.origin.holds_keras,
            each.is_by_keyword,
        )

    def _trial(self, each: Checked) -> Trial:
        options, arrays = self.asked.options, {_REFERENCE: each.reference, _INPUTS: self.inputs}
        files = {f"models/own/{path}": data for path, data in each.model.read().items()}
        files |= {f"code/{path}": data for path, data in self.code.files.items()}
        return trial_of(
            "load",
            files | {name: data for name, data in arrays.items() if data},
            env=dict(options.env),
            # A variable may be one that TensorFlow reads as it is imported.
            fork=not options.env,
            timeout=options.timeout or SECONDS,
            memory_mb=options.memory_mb,
        )
