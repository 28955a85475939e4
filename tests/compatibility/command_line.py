"""Print every command with its arguments and options, as JSON.

It is a script, so that the Python of a release can run it too.
"""

import json
from enum import EnumMeta
from typing import Literal, get_args, get_origin

import typer.main

from tfrepro import cli


def choices(parameter):
    if hasattr(parameter, "type"):
        found = getattr(parameter.type, "choices", ())
    elif isinstance(annotation := parameter.type_descriptor.annotation, EnumMeta):
        found = list(annotation)
    else:
        found = get_args(annotation) if get_origin(annotation) is Literal else ()
    return [getattr(choice, "value", choice) for choice in found]


def describe(parameter):
    """Only what a caller can tell: not the parameter's name in the code, nor its help."""
    # Older releases of typer keep the limits on a type of click's.
    kind = getattr(parameter, "type", parameter)
    facts = {
        "required": parameter.required,
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "choices": choices(parameter),
        "min": getattr(kind, "min", None),
        "max": getattr(kind, "max", None),
    }
    return {name: fact for name, fact in facts.items() if fact not in (None, [])}


def commands(command, name, parent=None):
    context = command.context_class(command, parent, **command.context_settings)
    parameters = command.get_params(context)
    is_group = hasattr(command, "list_commands")
    described = {
        "runs_alone": not is_group or command.invoke_without_command,
        "arguments": [describe(p) for p in parameters if p.param_type_name == "argument"],
        "options": {
            flag: describe(parameter)
            for parameter in parameters
            if parameter.param_type_name == "option"
            for flag in sorted([*parameter.opts, *parameter.secondary_opts])
        },
    }
    found = {name: described}
    for child in command.list_commands(context) if is_group else ():
        found |= commands(command.get_command(context, child), f"{name} {child}", context)
    return found


def every_command():
    # The releases had the whole command line ready, and today's is put together on demand.
    app = cli.build_app() if hasattr(cli, "build_app") else cli.app
    return commands(typer.main.get_command(app), "tfrepro")


if __name__ == "__main__":
    print(json.dumps(every_command()))
