"""Which errors in a log the models survey has recorded, and for which releases."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.record.surveys.models.crossings import Cell, ModelRecord, cells_of
from tfrepro.verdicts.loads import CALLING, CAUSE, OTHER_PYTHON, gist

Mistake = Literal["path", "kind", "damage", "architecture"]
# A user's own mistake gives these too, so they blame no version.
MISTAKES: dict[Mistake, re.Pattern[str]] = {
    "path": re.compile(r"File not found|does not exist at"),
    "kind": re.compile(
        r"not supported: filepath=.*?\.(pkl|pickle|joblib|sav|pth?|onnx|json|txt|npy|npz|zip|bin"
        r"|safetensors|tflite)\.? Keras"
    ),
    "damage": re.compile(r"file signature not found|not a zip file|bad magic|Unable to parse"),
    "architecture": re.compile(
        r"Layer count mismatch|containing [1-9]\d* layers|received [1-9]\d* variables"
        r"|Nothing except the root|not bound to checkpointed|Table not initialized"
    ),
}
LOADING = re.compile(r"load_model|load_weights|saved_model|[/\\]saving|deserializ|Interpreter")
LOADERS = {"keras", "tf_keras", "tensorflow"}
UNSUPPORTED = "File format not supported"
# Without one of these or a traceback, the message could be anyone's.
TELLING = re.compile(
    r"keras|layer|savedmodel|optimizer|batch_shape|op type|opcode|keyword arguments? (passed|not)"
    r"|when deserializing class|objects could not be loaded|_UserObject|bad marshal data",
    re.IGNORECASE,
)
# A part of a message must have this many words, and not be advice, which many errors share.
_ENOUGH_WORDS = 8
_ADVICE = re.compile(r"Please |Make sure |If you ")
PARTICULAR = re.compile(
    r"(?:filepath=|exist at: )\S*?(?P<suffix>\.keras|\.h5)?(?=[.,]?(?:\s|$)|[/\\]\{)"
    r"|(?<=[Ll]ayer )['\"][a-z]\S*|in binary running on.*|<class '[\w.]+'>|Expected: .*"
    r"|(?:using|Full object config|List of objects).*|\b\d+\b(?! (?:variables during|layers into))"
)


@dataclass(frozen=True)
class LoadFact:
    """An error of the log that the survey saw in loading some files."""

    error: LoggedError
    cells: Sequence[Cell]
    releases: Sequence[str]
    # What else gives this error.
    mistake: Mistake | None

    @property
    def subject(self) -> str:
        """The kinds of file."""
        return "; ".join(dict.fromkeys(cell.route.title for cell in self.cells))

    @property
    def is_from_python(self) -> bool:
        """Whether the file holds the bytecode of another Python."""
        return OTHER_PYTHON in self.cells[0].load.detail

    @property
    def could_be_a_pyc(self) -> bool:
        """Whether the log has only Python's own words, which it also says of a damaged .pyc."""
        return OTHER_PYTHON in self.error.message

    @property
    def presumes_format(self) -> bool:
        """Whether Keras went by the path's ending, and never looked at what is there."""
        return UNSUPPORTED in self.cells[0].load.detail

    @property
    def lacks_weights(self) -> bool:
        """Whether a layer found no weights, as is also so when the file never had that layer."""
        return "received 0 variables" in self.cells[0].load.detail


class LoadErrors:
    """The survey's errors, ready to be looked up."""

    def __init__(self, record: ModelRecord) -> None:
        self._record = record

    def fact(self, error: LoggedError) -> LoadFact | None:
        """Find the files that gave this error, unless the log shows that none was being loaded."""
        is_loading = bool(LOADING.search(error.before + error.message))
        is_ours = any(names & LOADERS for names in error.packages)
        # `KeyError: 'layers'` has such a word, and tells nothing.
        is_telling = TELLING.search(error.message) and " " in error.message
        if not ((is_loading and is_ours) if error.frames else is_telling):
            return None
        cause = CAUSE.search(f"{error.message}\n{error.after}")
        text = gist(f"{error.message}\n{cause.string[cause.start() :] if cause else ''}")
        *outer, inner = text.split(" ... ")
        # A message that was cut short before its cause is known by how it begins.
        details = self._by_cause.get(_key(inner)) or (not outer and self._by_start.get(_key(inner)))
        is_whole = bool(details)
        if not (details := details or self._holding(inner)):
            return None
        cells = [
            cell
            for tf in self._record.releases
            for sheet in self._record.sheets(tf).values()
            if any(loads.detail in details for loads in sheet.loads)
            for cell in cells_of(sheet)
            if cell.load.detail in details
        ]
        # Of a part of a message, the rest may be what shows the mistake.
        said = inner if is_whole else " ".join([inner, *details])
        mistake = next((name for name, known in MISTAKES.items() if known.search(said)), None)
        return LoadFact(error, cells, self._record.releases, mistake) if cells else None

    def _holding(self, part: str) -> set[str]:
        """Find the recorded errors whose cause has a part of a message in it, word for word."""
        words = _words(part.removesuffix("..."))
        if len(words.split()) < _ENOUGH_WORDS:
            return set()
        # Releases word one error differently, so one wording brings the others.
        alike = (
            details
            for details in self._by_cause.values()
            if any(words in _words(_ADVICE.split(each.split(" ... ")[-1])[0]) for each in details)
        )
        return set().union(*alike)

    @cached_property
    def details(self) -> set[str]:
        """Every error with which a file was refused."""
        sheets = (s for tf in self._record.releases for s in self._record.sheets(tf).values())
        return {each.detail for s in sheets for each in s.loads if each.verdict == "refused"}

    @cached_property
    def _by_cause(self) -> dict[tuple[str, ...], set[str]]:
        return self._index(-1)

    @cached_property
    def _by_start(self) -> dict[tuple[str, ...], set[str]]:
        # Only a start that names a class says what went wrong.
        return {key: found for key, found in self._index(0).items() if "deserializing" in key}

    def _index(self, part: int) -> dict[tuple[str, ...], set[str]]:
        found = defaultdict(set)
        for detail in self.details:
            found[_key(detail.removeprefix(CALLING).split(" ... ")[part])].add(detail)
        return found


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _key(message: str) -> tuple[str, ...]:
    """Give the words of the first sentence, and of what Keras 3 says that it supports."""
    plain = PARTICULAR.sub(lambda found: found["suffix"] or " ", message)
    first, *others = re.split(r"\.\s+(?=[A-Z])", re.sub(r"^\w+(Error|File): ", "", plain))
    if first.startswith(UNSUPPORTED):
        # Releases word the list differently; only `load_weights` has weights in it.
        listed = " ".join(others[:1])
        first = f"{UNSUPPORTED} {listed[:24]}" + " weights" * (".weights.h5" in listed)
    elif not first.startswith(("Unknown", "Could not", "Unrecognized")):
        first = re.sub(r"[1-9]\d*", "1", first)
    return tuple(re.findall(r"[a-z0-9_]+", first.lower()))
