"""Turning an exception into plain data."""

from __future__ import annotations

import os
import traceback
import types

from .echoes import without_own_echoes
from .protocol import Raised

MAX_MESSAGE = 50_000
_HERE = os.path.dirname(os.path.abspath(__file__))


def describe(error: BaseException | None, folder: str) -> list[Raised]:
    """Describe an exception and then its causes. The files in `folder` are the script's own."""
    chain: list[BaseException] = []
    while error is not None and len(chain) < 20 and all(error is not seen for seen in chain):
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return [_raised(each, folder) for each in chain]


def user_frames(error: BaseException) -> types.TracebackType | None:
    """Get the traceback without the worker's own frames at its top."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_HERE):
        frames = frames.tb_next
    return frames


def _raised(error: BaseException, folder: str) -> Raised:
    def is_own(file: str) -> bool:
        return file.startswith((folder, "<ipython-input-")) and "site-packages" not in file

    try:
        message = without_own_echoes(str(error))
    except Exception:
        message = "<the exception could not be printed>"
    if len(message) > 2 * MAX_MESSAGE:
        message = f"{message[:MAX_MESSAGE]}\n...\n{message[-MAX_MESSAGE:]}"
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if not frame.filename.startswith(_HERE)]
    place = frames[-1].filename if frames else ""
    return Raised(
        types=[f"{cls.__module__}.{cls.__name__}" for cls in type(error).__mro__[:-1]],
        message=message.encode(errors="replace").decode(),
        frames=[f'File "{f.filename}", line {f.lineno}, in {f.name}' for f in frames[-100:]],
        in_script=is_own((error.filename or "") if isinstance(error, SyntaxError) else place),
        line=next((f.line or "" for f in reversed(frames) if is_own(f.filename)), ""),
    )
