"""What `tfrepro models` prints."""

from collections import defaultdict
from collections.abc import Sequence

from tfrepro import versions
from tfrepro.console import Part, Terminal
from tfrepro.errors import Exit
from tfrepro.features.models.conversion_text import agreement, show_conversion, show_layers
from tfrepro.features.models.origins import Saver
from tfrepro.features.models.result import CheckedModel, ModelsResult, OwnLoad, SurveyPart
from tfrepro.project.models.formats import Format
from tfrepro.record import installing
from tfrepro.record.surveys.models import words
from tfrepro.record.surveys.models.crossings import ROUTES, LoadCompatibility
from tfrepro.record.surveys.models.loaders import DEFAULT
from tfrepro.running import keras_words
from tfrepro.verdicts.loads import UNCHECKED, LoadProblem

_FORMATS: dict[Format, str] = {
    "savedmodel": "SavedModel",
    "h5": "H5",
    "keras": ".keras archive",
    "json": "architecture in JSON",
    "weights": "weights",
    "h5-weights": "weights in H5",
    "checkpoint": "checkpoint",
    "tflite": "TFLite",
}
_STYLES = {"same": "green", "differs": "bold reverse red", "refused": "bold red", "other": "yellow"}
_GRID_STYLES = {**_STYLES, "refused": "yellow", "none": "dim"}
# The verdict `other` has several causes, and the problem that follows it says which.
_VERDICT_WORDS = {"other": "no verdict"}


def show(out: Terminal, result: ModelsResult) -> None:
    """Print each model's verdicts, or a part of the survey."""
    if result.survey:
        _show_survey(out, result.survey)
        return
    for model in result.models:
        _show_model(out, result, model)
    for path, reason in result.left_out.items():
        out.say((f"{path} was not checked", "yellow"), f": it {reason}")
    for tf, reason in result.not_run.items():
        out.say((f"{tf} could not be run", "bold red"), f": {reason}")
    _show_keras(out, result)
    if not result.has_own_inputs and any(model.problem is None for model in result.models):
        out.say("Outputs were compared on made-up inputs; --inputs takes real ones.")
    out.say(f"Next: {_next_step(result)}")


def _next_step(result: ModelsResult) -> str:
    if result.not_run:
        return "`tfrepro doctor` checks that this machine can install releases."
    if result.left_out or any(model.problem for model in result.models):
        return "supply what the unchecked models need, as said above, and run this again."
    if result.converted and result.exit_status is Exit.OK:
        return "load each converted model with the lines above."
    if result.exit_status is Exit.OK:
        return "`tfrepro scan . --from OLD --tf NEW` checks the code around your models."
    if any(load.verdict == "same" and load.loader != DEFAULT for load in result.results):
        return "where the usual loader fails, use a route above that gave the same outputs."
    return "keep each model that is not `same` on its old release, or follow the advice above."


def _show_keras(out: Terminal, result: ModelsResult) -> None:
    used = []
    for load in result.results:
        if isinstance(load, OwnLoad):
            used.append((versions.minor(load.tf), load.ran_with))
    for line in (keras_words.ran_with(used, today=result.today), keras_words.pip_today(used)):
        if line:
            out.paragraph(line, indent="")


def _show_model(out: Terminal, result: ModelsResult, model: CheckedModel) -> None:
    out.say((model.model, "bold"), f": {_origin(model)}")
    if model.problem:
        reason = _as_sentence(f"In {model.reference.tf}: {words.describe(model.problem)}")
        remedy = _remedy(model.problem, result)
        out.paragraph(f"There are no outputs to compare with. {reason} {remedy}")

    by_release: dict[str, list[OwnLoad]] = defaultdict(list)
    for load in result.results:
        if isinstance(load, OwnLoad) and load.model == model.model:
            by_release[load.tf].append(load)
    by_outcome = defaultdict(list)
    for loads in by_release.values():
        outcome = tuple((load.loader, load.verdict, load.problem) for load in loads)
        by_outcome[outcome].append(loads)
    conversion = next((each for each in result.converted if each.model == model.model), None)
    for alike in by_outcome.values():
        _show_loads(out, result, alike)
        if conversion is None:
            _show_workaround(out, model, alike)
    if conversion is not None:
        show_conversion(out, conversion)
        for alike in by_outcome.values() if conversion.out is None else ():
            _show_workaround(out, model, alike, "The next best route gave the same outputs")
    elif _may_convert(model, by_release):
        out.paragraph("`--convert DIR` tries to make a native Keras 3 model of it.")

    is_same_release = [Saver(tf) for tf in by_release] == [model.reference]
    if is_same_release and not (model.problem or result.today):
        out.paragraph("It was compared with itself, which shows only that it loads.")
    out.say()


def _may_convert(model: CheckedModel, by_release: dict[str, list[OwnLoad]]) -> bool:
    """Say whether a Keras 2 model gives no Keras model with the same outputs in Keras 3."""
    if model.problem or model.reference.has_keras_3 or model.format == "tflite":
        return False
    for tf, loads in by_release.items():
        with_keras = [load for load in loads if load.loader in (DEFAULT, "load_model")]
        load = with_keras[-1]
        if Saver(tf).has_keras_3 and load.verdict != "same" and not _is_unchecked(load):
            return True
    return False


def _is_unchecked(load: OwnLoad) -> bool:
    return load.problem is not None and load.problem.code in UNCHECKED


def _show_loads(out: Terminal, result: ModelsResult, alike: Sequence[list[OwnLoad]]) -> None:
    """Print the loads of some releases with the same outcomes. Each list starts at the default."""
    default, *others = alike[0]
    detail = words.describe(default.problem)
    if default.verdict == "same":
        difference = max(loads[0].difference or 0 for loads in alike)
        near = agreement(difference)
        # People expect `load_model`, so a bare "same" would be taken for a verdict on that.
        if default.format == "savedmodel":
            near += " with tf.saved_model.load"
        detail = f"{near}, but {detail}" if default.problem else near
    releases = ", ".join(versions.minor(loads[0].tf) for loads in alike)
    out.say(f"  {releases}: ", _verdict(default), f": {detail}")
    show_layers(out, default.problem, default.known_changes)

    if default.problem and default.problem.code == "timed-out":
        out.say("    If it is only slow, raise --timeout.")
    if default.problem and default.problem.is_from_other_python:
        advice = "" if result.has_build_model else " To load its weights, --import a build_model()."
        out.paragraph(words.FROM_PYTHON + advice, indent="    ")
    for load in others:
        line: list[Part] = [f"    {words.way_out(load.format, load.loader)}: ", _verdict(load)]
        if load.problem and load.problem != default.problem:
            line.append(f": {words.describe(load.problem)}")
        out.say(*line)
        if load.problem != default.problem:
            show_layers(out, load.problem, load.known_changes)
    if _holds_no_keras_model(alike[0]) and any(Saver(each[0].tf).has_keras_3 for each in alike):
        out.paragraph(
            "It holds no Keras model, so Keras 3's `load_model` refuses it. If you need that, save"
            " the model again under a name that ends in `.keras`.",
            indent="    ",
        )


def _holds_no_keras_model(loads: Sequence[OwnLoad]) -> bool:
    """`load_model` is tried on every SavedModel that holds one, and on no other."""
    is_loaded = loads[0].format == "savedmodel" and loads[0].verdict == "same"
    return is_loaded and all(load.loader != "load_model" for load in loads)


def _show_workaround(
    out: Terminal,
    model: CheckedModel,
    alike: Sequence[list[OwnLoad]],
    heading: str = "This gave the same outputs",
) -> None:
    """Print the lines of the first loader that worked, where the user needs another loader."""
    default, *others = alike[0]
    # `tf.saved_model.load` gives no Keras model, so a way back into Keras may still be wanted.
    keras_fails = model.format == "savedmodel" and any(load.verdict != "same" for load in others)
    if default.verdict == "same" and not keras_fails:
        return
    working = next((load for load in others if load.verdict == "same"), None)
    if working is None:
        if len(alike[0]) > 1 and default.verdict != "same" and not model.problem:
            out.say("    No workaround that was tried gives the same outputs.")
        return
    out.say(f"    {heading}:\n")
    if working.needs_tf_keras:
        for tf in (loads[0].tf for loads in alike):
            command = installing.tf_keras_command(tf)
            out.say(f"      # Beside TensorFlow {versions.minor(tf)}: {command}")
    for line in working.code.splitlines():
        out.say((f"      {line}", "cyan"))
    out.say()


def _verdict(load: OwnLoad) -> Part:
    return _VERDICT_WORDS.get(load.verdict, load.verdict), _STYLES[load.verdict]


def _origin(model: CheckedModel) -> str:
    text = _FORMATS[model.format]
    if model.weights:
        text += f" with the weights in {model.weights}"
    if model.tensorflow:
        text += f", saved by TensorFlow {model.tensorflow}"
    elif model.keras:
        text += f", saved by Keras {model.keras}"
    reference = model.reference
    text += f"; compared with {reference.tf}"
    if model.reference_ran_with:
        text += f" with {keras_words.name(model.reference_ran_with)}"
    elif reference.keras:
        text += f" with Keras {reference.keras}"
    elif reference.on_keras_2:
        text += " with tf-keras"
    if reference.python:
        text += f" on Python {reference.python}"
    if reference.is_stand_in:
        text += ", the oldest that can be run here"
    return text


def _remedy(problem: LoadProblem, result: ModelsResult) -> str:
    """Suggest the flag that may give a model its reference."""
    if problem.code == "timed-out":
        return "If it is only slow, raise --timeout."
    if problem.lacks_package:
        return "Install what it imports with --with."
    if problem.lacks_custom_object or problem.lacks_name:
        return "Name the module that defines it with --import."
    if problem.code == "call-error" and result.has_own_inputs:
        return "Check that the arrays of --inputs have the shapes and dtypes that it takes."
    if problem.code == "call-error":
        return "Try --inputs."
    return ""


def _as_sentence(text: str) -> str:
    """Add a full stop, which an error that Keras raised may already have."""
    return text if text.endswith(".") else f"{text}."


def _show_survey(out: Terminal, survey: SurveyPart) -> None:
    """Print the errors between two releases, or grids for more releases."""
    if len(survey.saved) == len(survey.tf) == 1:
        out.say((f"Small models saved in {survey.saved[0]} and loaded in {survey.tf[0]}", "bold"))
        _show_errors(out, survey.routes)
        out.say("\n`tfrepro models FILE` checks a model of your own.")
    else:
        _show_grids(out, survey)
        out.say("For the errors and workarounds, name one release in each of --from and --tf.")


def _show_errors(out: Terminal, routes: Sequence[LoadCompatibility]) -> None:
    for route in routes:
        out.say("\n", (words.title(route), "bold"), f": {words.tally(route)}")
        for obstacle in route.obstacles:
            if obstacle.verdict == "differs":
                style, symptom = "bold red", "It loads, and computes something else."
            else:
                style, symptom = "yellow", _as_sentence(obstacle.detail)
            out.say("  ", (obstacle.verdict, style), f"  {words.some(obstacle.models)}")
            out.paragraph(f"{symptom} {words.advice(route, obstacle)}", indent="    ")
    if line := words.install_line(routes):
        out.say()
        out.paragraph(line, indent="")


def _show_grids(out: Terminal, survey: SurveyPart) -> None:
    """Print a grid for each route: a row for each saving release, a column for each loading one."""
    out.paragraph(words.LEGEND, indent="")
    for route in ROUTES:
        measured = {(each.saved, each.tf): each for each in survey.routes if each.route == route}
        rows = []
        for saved in survey.saved:
            row = [measured.get((saved, tf)) for tf in survey.tf]
            if any(row):
                rows.append([versions.minor(saved), *map(_square, row)])
        if rows:
            out.heading(route.title)
            out.table(["saved \\ loaded", *map(versions.minor, survey.tf)], rows)
    out.say()


def _square(compatibility: LoadCompatibility | None) -> Part:
    text, verdict = words.mark(compatibility)
    return text, _GRID_STYLES[verdict]
