"""Declaring an option once, for a public function and for its command alike.

An option is a parameter of the public function. Its annotation holds its type, its bounds and a
`Flag` with its help:

    Trials = Annotated[int | None, Field(ge=1), Flag("Trials for each script.", metavar="N")]

    @public
    def run(*, trials: Trials = None) -> RunResult: ...

The function then refuses `trials=0`, and `commands.py` gives the command `--trials N`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import ConfigDict, validate_call

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


@dataclass(frozen=True)
class Flag:
    """How a parameter is typed on the command line, and what `--help` says of it."""

    help: str
    # The heading under which `--help` lists it.
    group: str | None = None
    # By default, the parameter's name with hyphens. A flag for a parameter that is true by
    # default turns it off, and must be named accordingly.
    names: tuple[str, ...] = ()
    metavar: str | None = None
    is_hidden: bool = False
    # Called with the value as soon as the command line is parsed.
    on_parse: Callable[[Any], Any] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Positional:
    """A parameter that is typed without a flag."""

    help: str
    metavar: str


@dataclass(frozen=True)
class AfterDashes:
    """The parameter that gets all that follows `--`."""

    # Whether `--` is an ordinary end of options as long as no positional has been given.
    needs_a_target: bool = False


def public(function: FunctionT) -> FunctionT:
    """Have a function check its arguments against their annotations. They raise `ValueError`."""
    return validate_call(function, config=ConfigDict(defer_build=True))  # type: ignore[call-overload,no-any-return]
