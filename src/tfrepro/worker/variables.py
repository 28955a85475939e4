"""Writing out the variables of a test that has failed, so that their secrets can be found.

pytest shows a value without its name, as in `assert 'hunter22' == 'x'`, and it cuts the middle out
of a long one, as in `{'Authorizati... hunter22'}`. Nothing in such a text marks the secret. So the
harness also gets each variable whole, with its name, and masks the secrets that it finds there.

None of the user's code runs here, not even a `__repr__`, so no outcome can change.
"""

from __future__ import annotations

import types
from contextlib import suppress
from itertools import islice
from typing import Any

_MOST_VALUES_IN_A_VARIABLE = 300
_DEEPEST = 5
_LONGEST_TEXT = 10_000
_MOST_CHARACTERS = 50_000
_CODE = (type, types.ModuleType, types.FunctionType, types.MethodType)


def variables_of(error: BaseException | None, folder: str) -> str:
    """Write a line of `name=value` for each variable in the frames of the files in `folder`."""
    lines: list[str] = []
    # A test may have patched anything, and a thread may still be changing a value.
    with suppress(Exception):
        for frame in reversed(_own_frames(error, folder)):
            used = {n: frame.f_globals[n] for n in frame.f_code.co_names if n in frame.f_globals}
            # The locals include pytest's own, which hold each part of the assertion that failed.
            for name, value in {**used, **frame.f_locals}.items():
                written = _Writer().write(value, 0)
                if "'" in written or '"' in written:
                    lines.append(f"{name}={written}")
    # The shortest first, so that a variable full of data does not crowd the others out.
    return "\n".join(sorted(dict.fromkeys(lines), key=len))[:_MOST_CHARACTERS]


def _own_frames(error: BaseException | None, folder: str) -> list[types.FrameType]:
    frames = []
    step = error.__traceback__ if error is not None else None
    while step:
        path = step.tb_frame.f_code.co_filename
        if path.startswith(folder) and "site-packages" not in path:
            frames.append(step.tb_frame)
        step = step.tb_next
    return frames[-20:]


class _Writer:
    """Writes the strings in one value, with the keys and attributes that they stand under."""

    def __init__(self) -> None:
        self._values_left = _MOST_VALUES_IN_A_VARIABLE

    def write(self, value: Any, depth: int) -> str:
        kind = type(value)
        self._values_left -= 1
        if kind in (str, bytes):
            return repr(value[:_LONGEST_TEXT])
        if depth >= _DEEPEST or self._values_left <= 0 or issubclass(kind, _CODE):
            return "None"
        if issubclass(kind, dict):
            return self._write_pairs(dict.items(value), depth)
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self._write_pairs(zip(kind._fields, tuple.__iter__(value)), depth)
        if kind in (list, tuple, set, frozenset):
            items = ", ".join(self.write(v, depth + 1) for v in islice(value, self._values_left))
            return f"({items})" if kind is tuple else f"[{items}]"
        try:
            attributes = object.__getattribute__(value, "__dict__")
        except AttributeError:
            return "None"
        return self._write_pairs(attributes.items(), depth)

    def _write_pairs(self, pairs: Any, depth: int) -> str:
        written = []
        for key, value in islice(pairs, self._values_left):
            written.append(f"{self.write(key, depth + 1)}: {self.write(value, depth + 1)}")
        return "{" + ", ".join(written) + "}"
