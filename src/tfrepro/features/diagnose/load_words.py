"""What the models survey says of an error in a log, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfrepro.console import count
from tfrepro.features.diagnose.loads import LoadFact, Mistake
from tfrepro.project.models.formats import Format
from tfrepro.record import installing
from tfrepro.record.surveys.models.crossings import (
    Cell,
    misleading_loaders,
)
from tfrepro.record.surveys.models.loaders import LOADERS
from tfrepro.record.surveys.models.words import CHECK, FROM_PYTHON, MOST_LINES, pairs, some, way_out
from tfrepro.record.surveys.packages import words

_MISTAKES: dict[Mistake, str] = {
    "path": "First check that the path is right.",
    "kind": "By its ending, that file is not a Keras model. Check what saved it.",
    "damage": "A damaged file gives this error.",
    "architecture": "A model that is not built like the saved one gives this error.",
}


def headline(fact: LoadFact) -> str:
    """Say between which releases an error was seen."""
    saved = words.releases((cell.saved for cell in fact.cells), fact.releases)
    loaded = words.releases((cell.tf for cell in fact.cells), fact.releases)
    return f"This error was seen with files saved in TensorFlow {saved} and loaded in {loaded}."


def hint(fact: LoadFact) -> str:
    """Put an error that a mistake gives too into words."""
    first = _MISTAKES[fact.mistake] if fact.mistake else ""
    otherwise = f" Otherwise the releases may be the cause: {CHECK}"
    return first + otherwise * (fact.mistake != "kind")


def details(fact: LoadFact) -> list[str]:
    """Give the pairs of releases for each route, and the ways out."""
    models = sorted({cell.model for cell in fact.cells})
    seen = f"Seen with {count(len(models), 'model')}: {some(models)}."
    doubt = ["With load_weights, a layer that the saved model did not have gives this error too."]
    ending = ["This holds if that is what the path has: Keras goes by the ending alone."]
    notes = doubt * fact.lacks_weights + ending * fact.presumes_format
    notes += [FROM_PYTHON] * fact.is_from_python
    if fact.could_be_a_pyc:
        notes.append("This holds only if a model was being loaded: a damaged .pyc says the same.")
    if any(installing.mentions_tf_keras(way) for cell in fact.cells for way in cell.ways_out):
        notes.append(installing.tf_keras())
    return [*_by_route(fact), seen, *notes, CHECK]


def _by_route(fact: LoadFact) -> Iterator[str]:
    by_route: dict[tuple[str, Format], list[Cell]] = defaultdict(list)
    for cell in fact.cells:
        by_route[cell.route.title, cell.load.format].append(cell)
    for (name, format), cells in by_route.items():
        seen = pairs(((cell.saved, cell.tf) for cell in cells), fact.releases)
        more = f"; and {len(seen) - MOST_LINES} more" * (len(seen) > MOST_LINES)
        inside = " (H5 inside)" * (format == "h5" and name == ".keras")
        yield f"{name}{inside}: {'; '.join(seen[:MOST_LINES])}{more}. {_helped(format, cells)}"


def _helped(format: Format, cells: Sequence[Cell]) -> str:
    """Say how often each way out gave the same outputs, and which gave wrong ones."""
    misleading = misleading_loaders(cells)
    working, warnings = [], []
    for loader in LOADERS[format]:
        name = way_out(format, loader.name)
        right = sum(loader.name in cell.ways_out for cell in cells)
        if loader.name in misleading:
            loads = [cell.tried[loader.name] for cell in cells if loader.name in cell.tried]
            wrong = sum(load.verdict == "differs" for load in loads)
            warnings.append(
                f"Do not trust {name}: its outputs were wrong with no error {wrong} of {len(cells)}"
                f" times ({some(misleading[loader.name])}), and right {right} times."
            )
        elif right:
            share = "every time" if right == len(cells) else f"{right} of {len(cells)} times"
            working.append(f"{name}, {share}")
    if working:
        return " ".join([f"Works: {'; '.join(working)}.", *warnings])
    return " ".join(
        [*warnings, "No way out that was tried is sure: load it in a release that reads it."]
    )
