"""A saved model that names a class or function which the loader does not know."""

import re
from dataclasses import dataclass

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.record.surveys.api.names import Names

_UNKNOWN = re.compile(
    r"(?:Unknown (?:layer|optimizer|initializer|regularizer|constraint"
    r"|(?:loss|metric|activation) function)\W+|Could not locate (?:class|function) ')"
    r"(?:\w+>)?(?P<name>\w+)"
)


@dataclass(frozen=True)
class UnknownObject:
    """A hint about a name in a model's file."""

    error: LoggedError
    name: str
    # Whether some release of Keras has a class or function of that name, public or not.
    is_built_in: bool


def unknown_object(error: LoggedError, names: Names) -> UnknownObject | None:
    """Read Keras's complaint of an unknown layer, loss or the like."""
    if not (found := _UNKNOWN.search(f"{error.message}\n{error.after}")):
        return None
    name = found["name"]
    modules = (node for node in names.subjects("members") if "keras" in node and ":" not in node)
    return UnknownObject(error, name, any(name in names.members_like(m, name) for m in modules))
