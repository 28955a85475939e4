"""Writing a report to the file that the user names, without losing anything else.

A report ends with a comment that holds a hash of the text above it. So tfrepro can tell its own
earlier report, which it replaces, from any other file, and from a report that someone has edited.
"""

import os
import re
import sys
from pathlib import Path
from typing import TextIO

from tfrepro.errors import InputError
from tfrepro.hashing import digest

# A comment in both XML and Markdown.
_MARK = "<!-- tfrepro report "
_LARGEST_REPORT = 1 << 30
# Reports of tfrepro 0.1.0 have no mark, and are known by how they begin.
_UNMARKED_REPORT = re.compile(
    r'<\?xml version="1.0" encoding="utf-8"\?>\n<testsuites>\n'
    r'  <testsuite name="(tfrepro|TensorFlow \d[^"]*)" tests='
    r"|## (New failures since|No release could be|No test passes on|pytest found no|\d\S+: \d+ )"
    r".*\n\n- \*\*\d\S+\*\*: "
)


def check(path: Path | None) -> Path | None:
    """Raise `InputError` unless a report can go there. As an option's callback, it runs first."""
    if path is None or _standard_stream(path) or _is_added_to(path):
        return path
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))
    if nearest != path and not nearest.is_dir():
        raise InputError(f"{path}: {nearest} is not a folder", "name another place for the report")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{path}: cannot be written", "name another place for the report")
    if path.exists() and not _is_replaceable(path):
        raise InputError(
            f"{path}: was not written by tfrepro, or has been edited since",
            "name another file for the report, or delete this one",
        )
    return path


def check_apart(junitxml: Path | None, markdown: Path | None) -> None:
    """Raise `InputError` if writing one of the reports would replace the other, or prevent it."""
    if not (junitxml and markdown) or _standard_stream(junitxml) or _is_added_to(junitxml):
        return
    first, second = junitxml.resolve(), markdown.resolve()
    are_linked = first.exists() and second.exists() and first.samefile(second)
    if are_linked or first.is_relative_to(second) or second.is_relative_to(first):
        raise InputError(
            f"--junitxml {junitxml} and --markdown {markdown} would take the same place",
            "name a file for each report",
        )


def save(path: Path, text: str) -> None:
    """Write a report. Raises `InputError` if another file has appeared in its place."""
    text = text.encode(errors="replace").decode()
    if stream := _standard_stream(path):
        # Opening it again would empty the file that the shell has sent the stream to.
        stream.flush()
        stream.buffer.write(text.encode())
        stream.flush()
    elif _is_added_to(path):
        with path.open("ab") as file:
            file.write(text.encode())
    else:
        check(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_marked(text).encode())


def _marked(text: str) -> str:
    return f"{text}\n{_MARK}{digest(*text.split())} -->\n"


def _is_replaceable(path: Path) -> bool:
    """Say whether the file is empty, or is a report just as tfrepro wrote it."""
    if path.stat().st_size > _LARGEST_REPORT:
        return False
    content = path.read_text(encoding="utf-8", errors="replace")
    text, mark, _ = content.rpartition(_MARK)
    if mark:
        # Git and editors change the ends of lines, and that loses nothing.
        return content.split() == _marked(text).split()
    return not content.strip() or bool(_UNMARKED_REPORT.match(content))


def _standard_stream(path: Path) -> TextIO | None:
    for number, stream in ((1, sys.stdout), (2, sys.stderr)):
        try:
            if os.path.samestat(path.stat(), os.fstat(number)):
                return stream
        except OSError:
            continue
    return None


def _is_added_to(path: Path) -> bool:
    """Say whether this is a pipe, a device, or the summary of a step on GitHub Actions."""
    if os.path.exists(path) and not path.is_file():
        return True
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    return summary is not None and os.path.realpath(path) == os.path.realpath(summary)
