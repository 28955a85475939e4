"""A fix as code: only the lines that it takes out and puts in."""

import difflib
import textwrap
from typing import NamedTuple


class Change(NamedTuple):
    """Some neighbouring lines before an edit and after it. One side may be empty."""

    old: str
    new: str


def changes_between(before: str, after: str) -> list[Change]:
    """Compare two pieces of code, and leave out all that they share."""
    old, new = before.splitlines(), after.splitlines()
    found = []
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        taken_out, put_in = old[old_start:old_end], new[new_start:new_end]
        if len(taken_out) == len(put_in):
            # Each line is easiest to read right under the line that it replaces.
            for old_line, new_line in zip(taken_out, put_in, strict=True):
                found.append(Change(old_line.strip(), new_line.strip()))
        else:
            found.append(Change(_dedented(taken_out), _dedented(put_in)))
    return [change for change in found if change.old != change.new]


def _dedented(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n")
