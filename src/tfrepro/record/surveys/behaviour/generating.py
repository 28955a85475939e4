"""Generating calls: each name with its plainest arguments, and with one thing varied at a time."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import Template

from tfrepro.record.surveys.behaviour.cases import Case
from tfrepro.record.surveys.behaviour.public import Callable
from tfrepro.record.surveys.behaviour.recipes import Recipe, look_up, recipe_for
from tfrepro.record.surveys.behaviour.scripts import Helpers

Arguments = Mapping[str, str]
DEFAULTS = "its defaults"


def generate(
    callables: Sequence[Callable], recipes: Sequence[Recipe], helpers: Helpers
) -> list[Case]:
    """Make the cases of some classes and functions. Cases with the same code become one."""
    by_code: dict[str, Case] = {}
    for target in callables:
        recipe = recipe_for(target.module, target.name, recipes)
        for case in _cases_of(target, recipe, helpers):
            first = by_code.setdefault(case.code, case)
            if case.names[0] not in first.names:
                by_code[case.code] = replace(first, names=(*first.names, *case.names))
    return list(by_code.values())


def _cases_of(target: Callable, recipe: Recipe, helpers: Helpers) -> Iterator[Case]:
    if not recipe.code:
        return

    def case(template: str, arguments: Arguments, input_name: str) -> Case:
        title = f"{target.dotted}({_as_source(arguments)})"
        if input_name:
            title += f" with {input_name}"
        keywords = f"({', '.join(arguments)})" if arguments else ""
        return Case(
            id=title,
            title=title,
            probe=recipe.part,
            code=_fill(template, target, recipe, arguments, inputs.get(input_name, "$input")),
            helpers=helpers,
            uses=(target.dotted + keywords,),
            names=(target.dotted, *target.aliases),
            arguments=arguments,
            input=input_name,
        )

    inputs = recipe.inputs | recipe.more_inputs
    for input_name in ("", *inputs):
        yield case(recipe.code, {}, input_name)
    if recipe.defaults:
        yield case(recipe.defaults, {}, DEFAULTS)
    for arguments in _varied_arguments(target, recipe):
        special = (look_up(recipe.code_for, parameter) for parameter in arguments)
        template = next(filter(None, special), recipe.code)
        yield case(template, arguments, "")
        if arguments.keys() <= set(recipe.crossed):
            for input_name in inputs:
                yield case(template, arguments, input_name)


def _varied_arguments(target: Callable, recipe: Recipe) -> Iterator[Arguments]:
    parameters = list(dict.fromkeys([*target.parameters, *recipe.inherited]))
    for parameter in parameters:
        for value in look_up(recipe.values, parameter) or ():
            yield {parameter: value}
    for source in recipe.combined:
        call = ast.parse(f"call({source})", mode="eval").body
        assert isinstance(call, ast.Call)
        arguments = {str(keyword.arg): ast.unparse(keyword.value) for keyword in call.keywords}
        if arguments.keys() <= set(parameters):
            yield arguments


def _fill(template: str, target: Callable, recipe: Recipe, varied: Arguments, given: str) -> str:
    arguments = {}
    for parameter in target.parameters:
        if value := look_up(recipe.required, parameter):
            arguments[parameter] = value
    source = _as_source({**arguments, **varied})
    code = Template(template).safe_substitute(
        name=target.dotted,
        module=f"keras.{target.module}",
        arguments=source,
        call=f"{target.dotted}({source})",
        input=Template(given).safe_substitute(input=recipe.input),
    )
    return code.replace(", )", ")")


def _as_source(arguments: Arguments) -> str:
    return ", ".join(f"{name}={value}" for name, value in arguments.items())
