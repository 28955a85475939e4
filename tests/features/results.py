"""Checking that a command's text needs nothing but what `--json` prints."""

import io

from tfrepro.console import Terminal


def printed_from_json(result, show):
    """Write a result as JSON, read it back, and give the text that `show` prints for it."""
    read_back = type(result).model_validate_json(result.model_dump_json())
    printed = io.StringIO()
    show(Terminal(printed), read_back)
    return printed.getvalue()
