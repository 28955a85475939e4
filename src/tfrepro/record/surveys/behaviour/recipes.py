"""The format of `surveys/behaviour/calls/*.toml`, which says how to call each public name.

A value is Python source. In it, `$name` is the dotted name, `$module` its module, `$arguments` the
keyword arguments, `$call` the name called with those, and `$input` the input.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator

from tfrepro.formats import Model, check_pattern

T = TypeVar("T")
Pattern = Annotated[str, AfterValidator(check_pattern)]
# A later recipe adds to these tables. It replaces any other key.
_ADDED_TO = ("required", "values", "code_for", "more_inputs")


class Recipe(Model):
    """How to call the names that a pattern matches."""

    names: Pattern
    # Only the names of this one among the file's modules.
    module: str = ""
    # The probe that runs these calls.
    part: str = ""
    # What to run. A name with no code is not called.
    code: str = ""
    # What to run instead when a matching parameter is varied.
    code_for: dict[Pattern, str] = {}
    # What shows the default values of the parameters.
    defaults: str = ""
    input: str = ""
    # Other inputs to try, each under a description.
    inputs: dict[str, str] = {}
    more_inputs: dict[str, str] = {}
    # By parameter: the value that every call passes, and the values to try one at a time.
    required: dict[Pattern, str] = {}
    values: dict[Pattern, tuple[str, ...]] = {}
    # Parameters to vary although only a base class declares them.
    inherited: tuple[str, ...] = ()
    # Arguments to pass together, such as `strides=2, padding='same'`.
    combined: tuple[str, ...] = ()
    # Parameters whose values are tried on every input.
    crossed: tuple[str, ...] = ()


class RecipeFile(Model):
    """The recipes for some modules of Keras, from the most general to the most particular."""

    modules: tuple[str, ...]
    recipe: tuple[Recipe, ...]


def recipe_for(module: str, name: str, recipes: Sequence[Recipe]) -> Recipe:
    """Lay the recipes that match a name over each other."""
    joined = Recipe(names=name)
    for recipe in recipes:
        if recipe.module not in ("", module) or not re.fullmatch(recipe.names, name):
            continue
        update = {key: getattr(recipe, key) for key in recipe.model_fields_set}
        for key in update.keys() & _ADDED_TO:
            earlier = getattr(joined, key).items()
            kept = {pattern: value for pattern, value in earlier if pattern not in update[key]}
            update[key] = kept | update[key]
        joined = joined.model_copy(update=update)
    return joined


def look_up(table: Mapping[str, T], parameter: str) -> T | None:
    """Find the entry of the last pattern that matches a parameter."""
    for pattern in reversed(list(table)):
        if re.fullmatch(pattern, parameter):
            return table[pattern]
    return None
