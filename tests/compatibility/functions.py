"""Print every public name of the package, and each function's parameters, as JSON.

It is a script, so that the Python of a release can run it too.
"""

import inspect
import json

import tfrepro


def describe(thing):
    if inspect.isclass(thing):
        return {"bases": [base.__name__ for base in thing.__mro__[1:]]}
    parameters = {}
    for name, parameter in inspect.signature(thing).parameters.items():
        parameters[name] = {"kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            parameters[name]["default"] = parameter.default
    return {"parameters": parameters}


def public_names():
    described = {name: describe(getattr(tfrepro, name)) for name in tfrepro.__all__}
    return json.loads(json.dumps(described, default=str))


if __name__ == "__main__":
    print(json.dumps(public_names()))
