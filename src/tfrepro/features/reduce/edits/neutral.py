"""Neutral stand-ins for values that may be private, so that none is copied into a bug report.

The tracer sees values that came from variables, arguments and files. Nothing tells a password
from the name of a layer, so a value is written as it was only if the script's own source holds it.
Any other gets a stand-in: `'runs/alice-hunter2/last.h5'` becomes `'text.h5'`. Like any cut, a
stand-in stays only if the failure does.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator

from tfrepro.features.reduce.edits import trees
from tfrepro.features.reduce.edits.redacting import REDACTED
from tfrepro.features.reduce.edits.trees import Edit

# Libraries choose a format by these endings, and they say nothing about the user.
_FILE_ENDING = re.compile(
    r"(\.weights)?\.(h5|hdf5|keras|tflite|pb|ckpt|tfrecords?|np[yz]|csv|json|ya?ml|txt|png|jpe?g)$"
)
# Such as `--learning-rate`, `data/train`, `TF_CPP_MIN_LOG_LEVEL` and `mixed_float16`.
_ORDINARY_WORD = re.compile(r"[a-z_./-]*|[A-Z_]*|[a-z_]*(int|float|complex)\d+")
_STAND_IN = re.compile(r"text\d*")
# Sizes and rates, such as 784, 10000 and 0.001, have at most this many. A PIN or an account number
# has more.
_MOST_SIGNIFICANT_DIGITS = 3
_SHORTEST_TEXT_TO_REPLACE = 4


class StandIns:
    """Makes stand-ins for values that are not in the script's source. Equal strings share one."""

    def __init__(self, tree: ast.Module, secrets: Collection[str] = ()) -> None:
        self._in_source = {value for value in constants(tree) if value not in secrets}
        self._given: dict[str, str] = {}

    def for_code(self, code: str) -> str:
        """Rewrite a value as the tracer wrote it. Code with nothing private comes back as it is."""
        try:
            value = ast.literal_eval(code)
        except ValueError:
            # An array of ones, which has only the shape of the user's data.
            return code
        if isinstance(value, list | tuple):
            return repr(type(value)(self._for_value(item) for item in value))
        return repr(self._for_value(value))

    def for_text(self, text: str) -> str:
        """Give the stand-in for a text, whether or not the script holds that text."""
        if text not in self._given:
            taken = {*self._in_source, *self._given.values()}
            ending = _FILE_ENDING.search(text)
            suffix = ending[0] if ending else ""
            name, number = f"text{suffix}", 1
            while name in taken:
                number += 1
                name = f"text{number}{suffix}"
            self._given[text] = name
        return self._given[text]

    def _for_value(self, value: object) -> object:
        if value in self._in_source:
            return value
        if isinstance(value, str):
            return self.for_text(value) if value else value
        if isinstance(value, int | float) and not is_plain_number(str(value)):
            return type(value)(1)
        return value


def texts(tree: ast.Module, facts: object) -> Iterator[Edit]:
    """Replace each string in the script's own source with a stand-in, as it may be private too."""
    return _replacing(tree, _can_be_replaced)


def password_like_texts(tree: ast.Module, facts: object) -> Iterator[Edit]:
    """Replace those of the script's strings that look like passwords."""
    return _replacing(tree, _looks_like_a_password)


def lines_with_own_texts(source: str) -> tuple[int, ...]:
    """List the numbers of the lines that hold a string of the user's, however harmless it looks."""
    lines: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and _is_the_user_s(node.value):
            lines.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    return tuple(sorted(lines))


def _is_the_user_s(value: object) -> bool:
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    if not isinstance(text, str) or not re.search(r"\w", text):
        return False
    return text not in (REDACTED, "__main__") and not _STAND_IN.fullmatch(
        _FILE_ENDING.sub("", text)
    )


def _replacing(tree: ast.Module, is_chosen: Callable[[str], bool]) -> Iterator[Edit]:
    equal: dict[str, list[ast.Constant]] = {}
    for node in trees.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            equal.setdefault(node.value, []).append(node)
    stand_ins = StandIns(tree)
    for text, nodes in equal.items():
        if is_chosen(text):
            yield {node: trees.changing(node, value=stand_ins.for_text(text)) for node in nodes}


def _can_be_replaced(text: str) -> bool:
    stem = _FILE_ENDING.sub("", text)
    return len(stem) >= _SHORTEST_TEXT_TO_REPLACE and not _STAND_IN.fullmatch(stem)


def _looks_like_a_password(text: str) -> bool:
    """Say whether a string is one word with digits, capitals or symbols, like `Zq8madeup`."""
    is_one_word = len(text.split()) == 1
    is_ordinary = _ORDINARY_WORD.fullmatch(_FILE_ENDING.sub("", text))
    return _can_be_replaced(text) and is_one_word and not is_ordinary


def constants(tree: ast.Module) -> set[object]:
    """Collect the texts and numbers that are written in a script."""
    return {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}


def is_plain_number(written: str) -> bool:
    """Say whether a number has too few digits to be a secret."""
    digits = re.sub(r"\D", "", written.partition("e")[0])
    return len(digits.strip("0")) <= _MOST_SIGNIFICANT_DIGITS


def has_file_ending(text: str) -> bool:
    """Say whether a text ends like the name of a model or of a file of data."""
    return bool(_FILE_ENDING.search(text))
