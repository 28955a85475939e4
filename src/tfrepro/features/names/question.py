"""Reading a name as people write it: dotted, short, as an import line, or as a call."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

from tfrepro.errors import InputError
from tfrepro.project.catalogue.code import try_parse
from tfrepro.record.surveys.api.aliases import SHORT

_MAX_LENGTH = 2000


@dataclass(frozen=True)
class Question:
    """One name that was asked about. It may still lack its package."""

    dotted: str
    keyword: str | None = None
    # An import line is asked about as written; a plain name may be reached in any way.
    form: Literal["name", "import", "from"] = "name"


def read_questions(*words: str) -> list[Question]:
    """Find the names in a line of code, or else in each of its words. Raises `InputError`."""
    text = " ".join(words)
    if found := _questions_in_line(text):
        return found
    for word in words:
        in_word = _questions_in_line(word)
        if not in_word:
            raise _not_a_name(text)
        found += in_word
    if not found:
        raise _not_a_name(text)
    return found


def _not_a_name(text: str) -> InputError:
    return InputError(
        f"{text[:80]!r} is not a name",
        "write it like tf.estimator, 'from keras.engine import Layer' or 'Model.fit(workers)';"
        " for an error message, use `tfrepro diagnose`",
    )


def _questions_in_line(text: str) -> list[Question]:
    # It may have been pasted with quotes around it, or after a prompt.
    line = re.sub(r"^(>>>|\$)\s*", "", text.strip().strip("`'\"\u2018\u2019\u201c\u201d").strip())
    tree = try_parse(line.replace("\xa0", " ").rstrip(".,")) if len(line) <= _MAX_LENGTH else None
    found = []
    for statement in tree.body if tree else ():
        found += _questions_in(statement)
    return found


def _questions_in(node: ast.AST) -> list[Question]:
    match node:
        case ast.Import(aliases):
            return [Question(alias.name, form="import") for alias in aliases]
        case ast.ImportFrom(str(module), [ast.alias("*")], 0):
            return [Question(module, form="import")]
        case ast.ImportFrom(str(module), aliases, 0):
            return [Question(f"{module}.{alias.name}", form="from") for alias in aliases]
        case ast.Expr(value) | ast.Assign(_, value):
            return _questions_in(value)
        case ast.Call(function, arguments, keywords) if dotted := _dotted(function):
            named = [each.arg for each in keywords if each.arg]
            # In `fit(workers)` the keyword stands alone, but `fit(x, y, workers=4)` is real code.
            bare = [each.id for each in arguments if isinstance(each, ast.Name)]
            if not named and len(bare) == len(arguments):
                named = bare
            return [Question(dotted, keyword) for keyword in named] or [Question(dotted)]
    return [Question(dotted)] if (dotted := _dotted(node)) else []


def _dotted(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name):
            return SHORT.get(name, name)
        case ast.Attribute(ast.Call(owner) | owner, name) if above := _dotted(owner):
            return above if name == "__init__" else f"{above}.{name}"
    return None
