"""What the command prints, and what becomes of it when nobody reads that."""

import io
import logging
import os
import subprocess

import pytest

from tfrepro.console import LogLines, Terminal


@pytest.mark.parametrize(
    ("body", "flags", "status"),
    [("print(1)", [], 0), ("assert False", [], 1), ("assert False", ["--json"], 1)],
)
def test_a_closed_pipe_changes_neither_the_status_nor_the_report(tfrepro, body, flags, status):
    tfrepro.write("check.py", body)
    arguments = ["run", "check.py", "--tf", "2.8", "--expect", "pass", "--junitxml", "out.xml"]
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [*tfrepro.command, *arguments, *flags]
        done = subprocess.run(command, cwd=tfrepro.root, env=tfrepro.env, stdout=pipe, stderr=pipe)
    assert done.returncode == status
    assert (tfrepro.root / "out.xml").exists()


def test_an_error_shows_no_password(tfrepro):
    result = tfrepro("site", "out", "--url", "ftp://alice:hunter2@example.invalid")
    assert result.status == 2 and "ftp://***@example.invalid" in result.stderr


def test_a_logged_line_shows_no_password():
    record = logging.makeLogRecord(
        {"msg": "asking %s", "args": ("https://alice:hunter2@example.invalid",), "levelno": 20}
    )
    LogLines(Terminal(printed := io.StringIO())).emit(record)
    assert printed.getvalue() == "asking https://***@example.invalid\n"
