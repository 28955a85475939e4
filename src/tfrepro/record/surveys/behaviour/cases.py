"""A case: one small script whose printed values are compared between releases."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tfrepro.record.surveys.behaviour.scripts import Helpers

_SCENARIO = "scenario_"


@dataclass(frozen=True, eq=False)
class Case:
    """A generated call, such as `keras.layers.Dense(use_bias=False)`, or a written scenario."""

    id: str
    title: str
    # The probe that runs it.
    probe: str
    code: str
    helpers: Helpers
    # What a program must use to be in the same situation, such as `keras.Model.fit(class_weight)`.
    uses: tuple[str, ...]
    is_scenario: bool = False
    # Of a generated call: the name that it calls, then that name's aliases.
    names: tuple[str, ...] = ()
    # How it differs from the name's plainest call: the source of each argument, and the input.
    arguments: Mapping[str, str] = field(default_factory=dict)
    input: str = ""

    @property
    def subject(self) -> str:
        """The public name that the case is mainly about."""
        return self.uses[0].partition("(")[0] if self.uses else self.probe

    @cached_property
    def script(self) -> str:
        """The whole script, which needs nothing but TensorFlow."""
        return self.helpers.script(self.title, self.code)


def scenarios_in(probe: str, helpers: Helpers) -> Iterator[Case]:
    """Yield a case for each function of a file whose name begins with `scenario_`."""
    for function in helpers.tree.body:
        if isinstance(function, ast.FunctionDef) and function.name.startswith(_SCENARIO):
            name = function.name.removeprefix(_SCENARIO)
            about, _, uses = (ast.get_docstring(function) or name).partition("Uses:")
            yield Case(
                id=f"{probe}: {name}",
                title=" ".join(about.split("\n\n")[0].split()).removesuffix("."),
                probe=probe,
                code=f"{function.name}()",
                helpers=helpers,
                uses=tuple(re.findall(r"[\w.]*\w(?:\([^)]*\))?", " ".join(uses.split()))),
                is_scenario=True,
            )
