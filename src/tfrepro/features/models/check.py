"""Checking a user's models.

Each model is first run in the release that saved it. Those inputs and outputs are its *reference*.
It is then loaded in each release that was asked for, and must give the same outputs there.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import Requirement

from tfrepro import versions
from tfrepro.environments.releases import find_release, find_releases
from tfrepro.errors import Exit, HarnessError, InputError, explain
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.models.origins import Saver, saver_of
from tfrepro.features.models.reading import OwnCode, SavedFile, find_models, read_code, read_inputs
from tfrepro.features.models.result import CheckedModel, ModelsResult, OwnLoad
from tfrepro.planning import add_ons
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.project.matrix.model import Release
from tfrepro.project.models.formats import WEIGHTS_ALONE
from tfrepro.project.suite import Suite
from tfrepro.record.record import Record
from tfrepro.record.surveys.models.jobs import trial_of
from tfrepro.record.surveys.models.loaders import DEFAULT, LOADERS
from tfrepro.record.surveys.models.loading import Subject, load_all, make_reference, with_keras
from tfrepro.record.surveys.models.words import describe
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.record.surveys.packages.sheet import LEGACY_KERAS
from tfrepro.running import keras_used
from tfrepro.running.keras_used import KerasUsed
from tfrepro.running.request import Request
from tfrepro.verdicts.loads import Load, LoadProblem
from tfrepro.worker.protocol import Trial

log = logging.getLogger(__name__)

SECONDS = 600
_REFERENCE, _INPUTS = "reference.npz", "inputs.npz"


@dataclass
class _Checked:
    """One model, with the outcome of each loader on each release."""

    model: SavedFile
    saver: Saver
    # The file of inputs and outputs, or else why there is none.
    reference: bytes | None = None
    problem: LoadProblem | None = None
    is_by_keyword: bool = False
    reference_ran_with: KerasUsed | None = None
    loads: dict[str, dict[str, Load]] = field(default_factory=dict)


def check_models(
    suite: Suite, asked: Request, saved_in: str | None, imports: Sequence[str], inputs: Path | None
) -> ModelsResult:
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
        loads = [load for each in models for load in _describe_loads(each, job)]
    problems = {str(each.model.path): describe(each.problem) for each in models if each.problem}
    if job.faults:
        status = Exit.ERROR
    elif all(load.verdict == "same" for load in loads if load.loader == DEFAULT):
        status = Exit.OK
    else:
        status = Exit.CHANGED
    return ModelsResult(
        results=tuple(loads),
        problems=problems | job.faults,
        models=tuple(map(_describe_model, models)),
        not_run=job.faults,
        has_own_inputs=bool(inputs),
        has_build_model=code.can_build,
        today=asked.options.day is not None,
        exit_status=status,
    )


def _describe_model(checked: _Checked) -> CheckedModel:
    path, origin = str(checked.model.path), checked.model.origin
    return CheckedModel(
        path,
        origin.format,
        origin.tensorflow,
        origin.keras,
        checked.saver,
        checked.problem,
        checked.reference_ran_with,
    )


def _describe_loads(checked: _Checked, job: "_Job") -> Iterator[OwnLoad]:
    """Yield a model's loads by release, and within a release with the default loader first."""
    path, format = str(checked.model.path), checked.model.origin.format
    code = job.code
    for tf in sorted(checked.loads, key=versions.order):
        for loader in LOADERS[format]:
            load = checked.loads[tf].get(loader.name)
            if load is None:
                continue
            if checked.is_by_keyword:
                loader = loader.by_keyword()
            modules = [module for module in code.modules if module not in load.not_imported]
            yield OwnLoad(
                model=path,
                format=format,
                saved=checked.saver.tf,
                tf=tf,
                loader=loader.name,
                verdict=load.verdict,
                problem=load.problem,
                detail=describe(load.problem),
                difference=load.difference,
                code=loader.to_paste(path, modules, load.objects, code.folders),
                needs_tf_keras=loader.on_keras_2,
                ran_with=job.keras_used(tf, loader.on_keras_2),
            )


@dataclass
class _Job:
    asked: Request
    session: Session
    code: OwnCode
    inputs: bytes | None
    packages: PackageRecord
    faults: dict[str, str] = field(default_factory=dict)
    # The environment of each release that has loaded the models.
    _loaded_in: dict[str, Environment] = field(default_factory=dict)

    def prepare(self, found: Sequence[SavedFile], named: Saver | None) -> list[_Checked]:
        """Find what saved each model, and refuse those that cannot be checked."""
        keras_of = self._keras_of_each_release()
        models = []
        for model in found:
            saver = saver_of(model.origin, keras_of)
            if named:
                saver = replace(named, on_keras_2=saver is not None and saver.on_keras_2)
            if model.origin.format in WEIGHTS_ALONE and not self.code.can_build:
                problem = (
                    "holds weights alone; --import a module whose build_model() makes the model"
                )
            elif not saver:
                problem = "does not say what saved it; add --from, with a release that it works in"
            else:
                models.append(_Checked(model, saver))
                continue
            if model.is_named or (model is found[-1] and not models):
                raise InputError(f"{model.path}: {problem}")
            log.warning("left out: %s: %s", model.path, problem)
        return models

    def _keras_of_each_release(self) -> dict[str, str]:
        found = {}
        for release in self.session.suite.matrix.releases:
            lock = self.session.locks.find(EnvironmentSpec.plain(release))
            found[release.tf] = lock.versions.get("keras", "2") if lock else "2"
        return found

    def take_references(self, saver: Saver, models: Sequence[_Checked]) -> None:
        """Note the outputs of the models that one release saved.

        `--today` does not apply here: the reference must come from the Keras that saved the model.
        """
        saved_there = [each for each in models if each.saver == saver]
        try:
            release = find_release(self.session.suite, saver.tf, self.session.platform)
            spec = self._spec(release, [f"keras=={saver.keras}"] if saver.keras else [])
            with self.session.environment(spec) as environment:
                for each in saved_there:
                    log.info("running %s on %s, for reference", each.model.path, spec.label)
                    self._take_reference(each, environment)
        except (HarnessError, InputError) as error:
            self._note_fault(saver.tf, error)
            for each in saved_there:
                if not each.reference:
                    each.problem = LoadProblem("release-not-run")

    def load(self, release: Release, models: Sequence[_Checked]) -> None:
        """Load every model in one release. If it cannot be run, the other releases go on."""
        spec = replace(self._spec(release), day=self.asked.options.day)
        try:
            with self.session.environment(spec) as environment:
                self._loaded_in[release.tf] = environment
                keras_used.ask_early(self.session, spec, environment.lock)
                for each in models:
                    log.info("loading %s in %s", each.model.path, release.tf)
                    subject = self._subject(each, _REFERENCE if each.reference else None)
                    tried = load_all(environment, self._trial(each), [subject], "load")
                    each.loads[release.tf] = tried[subject]
        except HarnessError as error:
            self._note_fault(release.tf, error)

    def keras_used(self, tf: str, on_keras_2: bool) -> KerasUsed | None:
        """Describe the Keras with which one release ran a loader."""
        environment = self._loaded_in[tf]
        spec, packages = environment.spec, environment.lock.versions
        used = self._installed_keras(environment, on_keras_2)
        return keras_used.with_today(used, self.session, spec, packages, spec.forced)

    def _installed_keras(self, environment: Environment, on_keras_2: bool) -> KerasUsed | None:
        variables = dict(self.asked.options.env)
        if on_keras_2:
            variables |= LEGACY_KERAS
        tf, packages = environment.spec.release.tf, environment.lock.versions
        may_switch = keras_used.mentions_tf_keras(self.code.files)
        return keras_used.installed(tf, packages, variables, may_switch=may_switch)

    def _take_reference(self, each: _Checked, environment: Environment) -> None:
        each.reference_ran_with = self._installed_keras(environment, each.saver.on_keras_2)
        trial = with_keras(self._trial(each), each.saver.on_keras_2)
        subject = self._subject(each, _REFERENCE)
        each.reference, tried = make_reference(environment, trial, subject, "reference")
        if not each.reference and subject.format == "checkpoint":
            subject = replace(subject, is_by_keyword=True)
            each.reference = make_reference(environment, trial, subject, "reference")[0]
            each.is_by_keyword = bool(each.reference)
        if not each.reference:
            # A loader that got as far as calling the model has the more useful problem.
            loaded = [load for load in tried.values() if load.verdict == "other"]
            each.problem = loaded[0].problem if loaded else tried[DEFAULT].problem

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
        choices = add_ons.choose(spec, (*spec.extras, *spec.forced), self.packages.fits)
        return add_ons.apply(spec, choices)

    def _subject(self, each: _Checked, reference: str | None) -> Subject:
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

    def _trial(self, each: _Checked) -> Trial:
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
