"""The name that an error says is missing, read from Python's own messages."""

import re
from dataclasses import dataclass
from typing import Literal

from tfrepro.features.diagnose.errors import LoggedError

Kind = Literal["import", "from", "attribute", "member", "keyword"]

# Quotes go missing in titles and chats, and Python 2 had none.
_OWNER, _NAME = r"['\"`]?(?P<owner>[\w.]+)['\"`]?", r"['\"`]?(?P<name>\w+)"
MESSAGES: dict[Kind, re.Pattern[str]] = {
    "import": re.compile(rf"No module named {_OWNER}", re.I),
    "from": re.compile(rf"cannot import name {_NAME}\S? from (?:\w+ \w+ module )?{_OWNER}", re.I),
    "attribute": re.compile(rf"module {_OWNER} has no attribute {_NAME}", re.I),
    "member": re.compile(rf"(?:type object )?{_OWNER}(?: object)? has no attribute {_NAME}"),
    "keyword": re.compile(rf"(?P<owner>[\w.]+)\(\) got an unexpected keyword argument {_NAME}"),
}
ELLIPSES = ("...", "\u2026")
SHADOWED = re.compile(
    r"partially initialized|'(tensorflow|keras)' is not a package|consider renaming"
    r"|[/\\](tensorflow|keras)\.py[)']"
    # A folder that is not where pip installs, or one that holds no package.
    r"|from '(tensorflow|keras)' \((unknown location|(?!.*(packages|\.egg|\.\.\.|\u2026)).*\.py\))"
)


@dataclass(frozen=True)
class Mention:
    """What was asked for, and of which module, class or function."""

    kind: Kind
    owner: str
    name: str
    # Whether Python says that it found another file under the package's name, or half of one.
    is_shadowed: bool


def mention_in(error: LoggedError) -> Mention | None:
    """Read an error about a missing module, attribute or keyword."""
    message = " ".join(error.message.split())
    matches = ((kind, pattern.search(message)) for kind, pattern in MESSAGES.items())
    for kind, found in matches:
        # Half a name may be another name.
        if found and _is_cut_short(found):
            return None
        if found:
            name = found.groupdict().get("name", "")
            return Mention(kind, found["owner"].strip("."), name, bool(SHADOWED.search(message)))
    # Before Python 3.7, only the echoed line says where the name was looked for.
    bare = re.match(rf"cannot import name {_NAME}", message)
    if bare and (line := re.search(rf"from ([\w.]+) import .*\b{bare['name']}\b", error.source)):
        return Mention("from", line[1], bare["name"], is_shadowed=False)
    return None


def _is_cut_short(found: re.Match[str]) -> bool:
    """Whether an ellipsis follows the last name, with no quote to close it."""
    last = max(found.end(group) for group in found.groupdict())
    return found[0].endswith("...") or found.string.startswith(ELLIPSES, last)
