"""Standard streams that outlast their reader, as in `tfrepro run | head -1`."""

import errno
import io
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Pipe(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a pipe with no reader as an invalid argument.
            is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
            if not (isinstance(error, BrokenPipeError) or is_closed_on_windows):
                raise
            return memoryview(data).nbytes


def outlasting_its_reader(stream: TextIO) -> TextIO:
    """Return a stream to the same place, which drops what it is given once nobody reads it.

    The command then runs to its end, writes its files, and exits with its true status. Catching
    the error further up would be too late, since the status is not yet known.
    """
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False)),
        encoding=stream.encoding,
        errors=stream.errors,
        line_buffering=stream.line_buffering or stream.write_through,
    )
