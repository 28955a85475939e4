"""The models survey in words and grids, for `models`, `compare`, `diagnose` and the site."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tfrepro import versions
from tfrepro.console import Part, Terminal
from tfrepro.project.models.formats import Format
from tfrepro.record import installing
from tfrepro.record.surveys.models.crossings import (
    ROUTES,
    LoadCompatibility,
    ModelRecord,
    Obstacle,
)
from tfrepro.record.surveys.models.loaders import DEFAULT, LOADERS
from tfrepro.record.surveys.packages import words
from tfrepro.verdicts.loads import LoadVerdict

LEGEND = (
    "A number counts the models that are refused. ! counts those that load, and compute something"
    " else. ok: all give the same outputs. -: that release saves no such file."
)
FAILURES: dict[LoadVerdict, str] = {
    "differs": "silently different",
    "refused": "refused",
    "other": "crashed or hung",
}
CHECK = "`tfrepro models FILE` reads what saved your file, and tries each way out on it."
FROM_PYTHON = "The cause is the version of Python: a Lambda layer is saved as bytecode."
MOST_MODELS, MOST_LINES = 4, 6
_WAYS = {
    "tf-keras": "tf-keras (TF_USE_LEGACY_KERAS=1)",
    "weights alone": "building the model in code, then load_weights",
    "renamed to .h5": "renaming the file to end in .h5",
}
_ORDINARY = {"savedmodel": "tf.saved_model.load", "checkpoint": "tf.train.Checkpoint.read"}


def way_out(format: Format, loader: str) -> str:
    """Name a loader as a thing to do."""
    return _ORDINARY.get(format, loader) if loader == DEFAULT else _WAYS.get(loader, loader)


def ways_out(crossing: LoadCompatibility, loaders: Sequence[str]) -> str:
    """Say which of some loaders gave the same outputs, and which of them can also mislead."""
    helping = [each.name for each in LOADERS[crossing.format] if each.name in loaders]
    misleading = {name: on for name, on in crossing.misleading.items() if name in helping}
    sound = [way_out(crossing.format, name) for name in helping if name not in misleading]
    sentences = [f"Works: {'; '.join(sound)}."] if sound else []
    for name, models in misleading.items():
        sentences.append(
            f"Check the outputs if you try {way_out(crossing.format, name)}: they were right for"
            f" these, but wrong with no error for {some(models)}."
        )
    return " ".join(sentences) or "No way out that was tried works."


def install_line(crossings: Sequence[LoadCompatibility]) -> str | None:
    """Say how to install tf-keras, if it helps on any route into a release."""
    for crossing in crossings:
        helping = (name for obstacle in crossing.obstacles for name in obstacle.ways_out)
        if any(map(installing.mentions_tf_keras, helping)):
            return installing.tf_keras(crossing.tf)
    return None


def tally(crossing: LoadCompatibility) -> str:
    """Count a crossing's models by verdict."""
    counts = [(len(crossing.models(verdict)), word) for verdict, word in FAILURES.items()]
    rest = "".join(f", {number} {word}" for number, word in counts if number)
    return f"{len(crossing.same)} of {crossing.total} the same{rest}"


def title(crossing: LoadCompatibility) -> str:
    """Name the route, and the real format where the file's name belies it."""
    is_h5 = crossing.format == "h5" and crossing.route.file.endswith(".keras")
    return crossing.route.title + " (H5 inside)" * is_h5


def mark(crossing: LoadCompatibility | None) -> tuple[str, str]:
    """Give a grid's cell as its text and its worst verdict."""
    if not crossing:
        return "-", "none"
    silent = len(crossing.models("differs"))
    refused = crossing.total - len(crossing.same) - silent
    text = f"{refused or ''}{f'!{silent}' * bool(silent)}" or "ok"
    return text, "differs" if silent else "refused" if refused else "same"


def some(models: Sequence[str]) -> str:
    """Name the first few models."""
    more = f" and {len(models) - MOST_MODELS} more" * (len(models) > MOST_MODELS)
    return ", ".join(models[:MOST_MODELS]) + more


def advice(crossing: LoadCompatibility, obstacle: Obstacle) -> str:
    """Say what helps some models, and whether the change of release is to blame."""
    home = "It is so in the release that saved it too. " * obstacle.fails_in_saving_release
    return home + ways_out(crossing, obstacle.ways_out)


def pairs(seen: Iterable[tuple[str, str]], known: Sequence[str]) -> list[str]:
    """Sum up pairs of a saving and a loading release."""
    loaded = defaultdict(set)
    for saved, tf in seen:
        loaded[saved].add(tf)
    spans = defaultdict(list)
    for saved in sorted(loaded, key=versions.order):
        spans[words.releases(loaded[saved], known)].append(saved)
    return [
        f"saved in {words.releases(saved, known)} and loaded in {where}"
        for where, saved in spans.items()
    ]


def show_crossings(out: Terminal, crossings: Sequence[LoadCompatibility]) -> None:
    """Print each route between two releases, with its errors."""
    for crossing in crossings:
        out.say("\n", (title(crossing), "bold"), f": {tally(crossing)}")
        for obstacle in crossing.obstacles:
            style = "bold red" if obstacle.verdict == "differs" else "yellow"
            out.say("  ", (obstacle.verdict, style), f"  {some(obstacle.models)}")
            is_silent = obstacle.verdict == "differs"
            what = "It loads, and computes something else" if is_silent else obstacle.detail
            out.paragraph(f"{what.rstrip('. ')}. {advice(crossing, obstacle)}", indent="    ")
    if line := install_line(crossings):
        out.say()
        out.paragraph(line, indent="")


def show_grids(out: Terminal, record: ModelRecord, saved: list[str], loaded: list[str]) -> None:
    """Print a grid for each route: a line for each saving release, a column for each loading."""
    styles = {"differs": "bold reverse red", "refused": "yellow", "same": "green", "none": "dim"}

    def cell(crossing: LoadCompatibility | None) -> Part:
        text, verdict = mark(crossing)
        return text, styles[verdict]

    out.paragraph(LEGEND, indent="")
    for route in ROUTES:
        rows = {old: [record.crossing(route, old, new) for new in loaded] for old in saved}
        if not any(map(any, rows.values())):
            continue
        out.heading(route.title)
        out.table(
            ["saved \\ loaded", *map(versions.minor, loaded)],
            ([versions.minor(old), *map(cell, row)] for old, row in rows.items() if any(row)),
        )
    out.say()
