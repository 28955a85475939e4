"""The parts of an error that a rule can test. `partsOf` in site/static/errors.js has the same."""

import re
from collections.abc import Callable

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.verdicts.errors import CAUSE, normalise

# Stands between an error and its cause, where the models survey has left out the middle.
OMISSION = " ... "
TYPE_IN_A_MESSAGE = r"^\s*\w+(?:Error|File): "
END_OF_A_SENTENCE = r"\.\s+(?=[A-Z])"


def _cause(error: LoggedError) -> str:
    """Find the innermost of the errors that Keras wraps in one another, or else the message."""
    *outer, inner = re.split(CAUSE, f"{error.message}\n{error.after}")
    cause = _on_one_line(inner if outer else error.message)
    return re.sub(TYPE_IN_A_MESSAGE, "", cause.split(OMISSION)[-1])


def _first_sentence(text: str) -> str:
    return re.split(END_OF_A_SENTENCE, text)[0]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _spaced(packages: list[list[str]]) -> str:
    return "".join(f" {name} " for names in packages for name in names)


PARTS: dict[str, Callable[[LoggedError], str]] = {
    "type": lambda error: error.type,
    "message": lambda error: error.message,
    # Markdown swallows backticks, so they are left out.
    "one line": lambda error: _on_one_line(error.message.replace("`", "")),
    "lower case": lambda error: _on_one_line(error.message.lower()),
    "words": lambda error: normalise(error.message),
    "unwrapped words": lambda error: normalise(error.unwrapped),
    "unwrapped first line": lambda error: normalise(error.unwrapped.partition("\n")[0]),
    "paragraph": lambda error: f"{error.message}\n{error.after}",
    "cause": _cause,
    "cause words": lambda error: normalise(_cause(error)),
    "cause sentence": lambda error: normalise(_first_sentence(_cause(error))),
    "traceback": lambda error: error.before + error.message,
    "source": lambda error: f"{error.source}\n{error.message}",
    "earlier": lambda error: error.earlier,
    # Each name has a space on both sides.
    "packages": lambda error: _spaced(error.packages),
    "last package": lambda error: _spaced(error.packages[-1:]),
    # Followed by a line break, so that a rule can ask how the path ends. Empty with no traceback.
    "last file": lambda error: f"{error.files[-1]}\n" if error.files else "",
}
