"""What `tfrepro models` prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfrepro import versions
from tfrepro.console import Terminal
from tfrepro.features.models.check import Checked, ModelsReport
from tfrepro.features.models.origins import Saver
from tfrepro.formats import Model
from tfrepro.project.models.formats import Format
from tfrepro.record import installing
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.models.crossings import ModelRecord
from tfrepro.record.surveys.models.loaders import DEFAULT, LOADERS, Loader
from tfrepro.verdicts.loads import OTHER_PYTHON, Load, LoadVerdict

_FORMATS: dict[Format, str] = {
    "savedmodel": "SavedModel",
    "h5": "H5",
    "keras": ".keras archive",
    "weights": "weights",
    "h5-weights": "weights in H5",
    "checkpoint": "checkpoint",
    "tflite": "TFLite",
}
_STYLES = {"same": "green", "differs": "bold reverse red", "refused": "bold red", "other": "yellow"}


class LoadResult(Model):
    """What one loader made of one model in one release."""

    model: str
    format: Format
    # The release that gave the reference.
    saved: str
    tf: str
    loader: str
    verdict: LoadVerdict
    detail: str


class OwnLoadResult(LoadResult):
    """A load of the user's model, with its largest difference and the lines that were run."""

    difference: float | None
    code: str


class RecordedLoadResult(LoadResult):
    """A load in the survey, with the name that the model was saved under."""

    file: str


class ModelsResult(Model):
    """The result of `models`."""

    results: tuple[OwnLoadResult | RecordedLoadResult, ...]
    # For each model that has no reference, and each release that could not be run, why.
    problems: dict[str, str] = {}


def as_object(report: ModelsReport) -> ModelsResult:
    """Give the check of a user's models for `--json`."""
    results = (
        OwnLoadResult(
            model=str(each.model.path),
            format=each.model.origin.format,
            saved=each.saver.tf,
            tf=tf,
            loader=loader.name,
            verdict=load.verdict,
            detail=load.detail,
            difference=load.gap if load.gap != float("inf") else None,
            code=_code(report, each, loader, load),
        )
        for each in report.models
        for tf in each.loads
        for loader, load in _tried(each, tf)
    )
    problems = {str(each.model.path): each.problem for each in report.models if each.problem}
    return ModelsResult(results=tuple(results), problems=problems | report.faults)


def record_as_object(record: ModelRecord, saved: list[str], loaded: list[str]) -> ModelsResult:
    """Give a part of the survey for `--json`."""
    results = (
        RecordedLoadResult(**vars(loads) | {"model": sheet.probe, "saved": old, "tf": tf})
        for tf in loaded
        for sheet in record.sheets(tf).values()
        for loads in sheet.loads
        for old in loads.saved.split()
        if old in saved
    )
    return ModelsResult(results=tuple(results))


def show_record(out: Terminal, record: ModelRecord, saved: list[str], loaded: list[str]) -> None:
    """Print the errors between two releases, or grids for more."""
    if len(saved) == len(loaded) == 1:
        out.say((f"Small models saved in {saved[0]} and loaded in {loaded[0]}", "bold"))
        words.show_crossings(out, record.between(saved[0], loaded[0]))
        out.say("\n`tfrepro models FILE` checks a model of your own.")
    else:
        words.show_grids(out, record, saved, loaded)
        out.say("For the errors and ways out, name one release in each of --from and --tf.")


def show(out: Terminal, report: ModelsReport) -> None:
    """Print each model's verdicts, with lines to paste where the ordinary load fails."""
    for each in report.models:
        out.say((str(each.model.path), "bold"), f": {_origin(each)}")
        if each.problem:
            advice = _advice(each.problem, report)
            problem = f"In {each.saver.tf}: {each.problem.rstrip('.')}"
            out.paragraph(f"There are no outputs to compare with. {problem}.{advice}")
        alike = defaultdict(list)
        for tf in each.loads:
            alike[tuple((by.name, x.verdict, x.detail) for by, x in _tried(each, tf))].append(tf)
        for releases in alike.values():
            _show_loads(out, report, each, releases)
        if each.reference and [Saver(tf) for tf in each.loads] == [each.saver]:
            out.paragraph("It was compared with itself, which shows only that it loads.")
        out.say()
    for tf, fault in report.faults.items():
        out.say((f"{tf} could not be run", "bold red"), f": {fault}")
    if any(each.reference for each in report.models) and not report.has_own_inputs:
        out.say("Outputs were compared on made-up inputs; --inputs takes real ones.")


def _show_loads(
    out: Terminal, report: ModelsReport, each: Checked, releases: Sequence[str]
) -> None:
    (_, ordinary), *others = tried = list(_tried(each, releases[0]))
    is_same = ordinary.verdict == "same"
    gap = max(each.loads[tf][DEFAULT].gap or 0 for tf in releases)
    within = f"outputs within {gap:.1g}" if gap else "identical outputs"
    detail = ", but ".join(filter(None, (within * is_same, ordinary.detail)))
    verdict = (ordinary.verdict, _STYLES[ordinary.verdict])
    out.say(f"  {', '.join(map(versions.minor, releases))}: ", verdict, f": {detail}")
    if OTHER_PYTHON in ordinary.detail:
        advice = "" if report.code.can_build else " To load its weights, --import a build_model()."
        out.paragraph(words.FROM_PYTHON + advice, indent="    ")
    format = each.model.origin.format
    for loader, load in others:
        is_news = load.detail not in ("", ordinary.detail)
        name = words.way_out(format, loader.name)
        said = f": {load.detail}" * is_news
        out.say(f"    {name}: ", (load.verdict, _STYLES[load.verdict]), said)
    if all(load.is_sound for _, load in tried) or (is_same and format != "savedmodel"):
        return
    # Of a SavedModel that loads, the way back into Keras is what is still wanted.
    working = [pair for pair in (others if is_same else tried) if pair[1].verdict == "same"]
    for loader, load in working[:1]:
        out.say("    This gave the same outputs:\n")
        if loader.on_keras_2:
            for tf in releases:
                command = installing.tf_keras_command(tf)
                out.say(f"      # Beside TensorFlow {versions.minor(tf)}: {command}")
        for line in _code(report, each, loader, load).splitlines():
            out.say((f"      {line}", "cyan"))
        out.say()
    if not (working or is_same or each.problem):
        out.say("    No way out that was tried gives the same outputs.")


def _tried(each: Checked, tf: str) -> Iterator[tuple[Loader, Load]]:
    loads = each.loads[tf]
    return ((by, loads[by.name]) for by in LOADERS[each.model.origin.format] if by.name in loads)


def _code(report: ModelsReport, each: Checked, loader: Loader, load: Load) -> str:
    modules = [module for module in report.code.modules if module not in load.not_imported]
    loader = loader.by_keyword() if each.is_by_keyword else loader
    return loader.to_paste(str(each.model.path), modules, load.objects, report.code.folders)


def _origin(each: Checked) -> str:
    origin, saver = each.model.origin, each.saver
    writer = f"TensorFlow {origin.tensorflow}" if origin.tensorflow else f"Keras {origin.keras}"
    saved = f", saved by {writer}" * bool(origin.tensorflow or origin.keras)
    keras = f" with Keras {saver.keras}" if saver.keras else " with tf-keras" * saver.on_keras_2
    stand_in = ", the oldest that can be run here" * saver.is_stand_in
    return f"{_FORMATS[origin.format]}{saved}; compared with {saver.tf}{keras}{stand_in}"


def _advice(problem: str, report: ModelsReport) -> str:
    if problem.startswith("importing ") and "No module named" in problem:
        return " Install what it imports with --with."
    is_custom = "custom_object" in problem or "register_keras_serializable" in problem
    if is_custom or "Could not locate" in problem or "Unknown " in problem:
        return " Name the module that defines it with --import."
    is_about_inputs = "calling it fails" in problem and "--inputs" not in problem
    return " Try --inputs." * (is_about_inputs and not report.has_own_inputs)
