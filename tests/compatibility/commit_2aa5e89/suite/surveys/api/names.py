# /// script
# [tool.tfrepro]
# # Releases from before the matrix, each with the standalone Keras that people used beside it.
# [tool.tfrepro.older]
# "1.15.5" = ["keras==2.3.1"]
# "2.0.4" = ["keras==2.3.1"]
# "2.1.4" = ["keras==2.3.1"]
# "2.2.3" = ["keras==2.4.3"]
# "2.3.4" = ["keras==2.4.3"]
# "2.4.4" = ["keras==2.4.3"]
# "2.5.3" = []
# ///
"""Import every module of TensorFlow and Keras, and write what each holds to found.json.

One import can make another succeed. So each module is imported in a fork that has imported only
its parents, which is the state that a new process would be in.
"""

import dis
import gc
import importlib
import importlib.util
import inspect
import json
import os
import pickle
import pkgutil
import re
import signal
import sys
from collections import ChainMap
from contextlib import suppress
from types import FunctionType, ModuleType

ROOTS = ("tensorflow", "keras", "tf_keras")
# Packages whose modules appear under those roots.
GUESTS = ("tensorflow_core", "tensorflow_estimator", "tensorboard")
# Tests and build files, and the further copies of the API that TensorFlow's __path__ allows.
NOT_ENTERED = re.compile(
    r"(_test|_benchmark)$|\.(tests?|benchmarks|integration_test|kernel_tests|include|__main__)$"
    r"|\.(setup|pip_package|xla_aot_runtime_src)$|\.contrib\.\w+\.\w+\.|(\.\w+){10}"
    r"|^tensorflow\.(_api\.|v\d$|compat\.v2\.(?!keras)|compat\.v1\.compat\.)"
)
PRIVATE = re.compile(r"\.(python|src|core|compiler|tools)\b|_pb2")
EXPORTED = re.compile(r"\._?api\b|\._tf_keras\b")
# What Python puts in every module or class.
DUNDERS = {
    f"__{name}__"
    for name in re.findall(
        r"\w+",
        "builtins cached doc file loader name package path spec all annotations warningregistry"
        " module dict weakref slots abstractmethods class",
    )
}
WRAPPED = (classmethod, staticmethod)
UNKNOWN = "no_such_name"
NO_ATTRIBUTE = re.compile(r"module '(.+)' has no attribute")
BY_NAME = re.compile(r"""kwargs(?:\.pop\(|\.get\(|\[)\s*["'](\w+)|["'](\w+)["'] in kwargs""")
LISTED = re.compile(r"(?:allowed|legacy)_kwargs = [{\[(]([^}\])]*)")
WITHDRAWN = re.compile("deprecated|no longer|removed|renamed|Keras 3")
IMPORT_SECONDS = 120
OWN_FAULT = 70

found = {table: ChainMap() for table in ("imports", "members", "parameters", "errors")}


def explain(error):
    return f"{type(error).__name__}: {error}"


def visit_apart(path):
    """Import a module in a fork, and take over what was found in and below it."""
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        found.update({table: rows.new_child() for table, rows in found.items()})
        try:
            visit(path)
            with open(writing, "wb") as pipe:
                pickle.dump({table: rows.maps[0] for table, rows in found.items()}, pipe)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(OWN_FAULT)
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        answer = pipe.read()
    status = os.waitpid(pid, 0)[1]
    assert os.WEXITSTATUS(status) != OWN_FAULT, f"the probe failed in {path}"
    if not answer:
        # Importing it ended the process.
        found["imports"][path] = ["?"]
        return
    for table, rows in pickle.loads(answer).items():
        found[table].update(rows)


def visit(path):
    signal.alarm(IMPORT_SECONDS)
    try:
        importlib.import_module(path)
    except BaseException as error:
        found["errors"][f"import {path}"] = explain(error)
        return
    signal.alarm(0)
    # All forks come first, since looking into a lazy module imports more.
    loaded = [(name, module, dict(vars(module)), is_bound(name)) for name, module in tree(path)]
    for name, module, held, bound in loaded:
        node = registered_name(module) or f"{name}/"
        found["imports"][name] = [node] if bound else [node, "unbound"]
        # One that is registered under another of our paths is described there.
        if node.rstrip("/") == name or not node.startswith(tuple(f"{root}." for root in ROOTS)):
            describe_module(node, module, held)


def tree(path):
    """List a module and the loaded ones below it, and visit the others apart."""
    loaded = [(path, sys.modules[path])]
    for child in children(path):
        if isinstance(sys.modules.get(child), ModuleType):
            loaded += tree(child)
        elif NOT_ENTERED.search(child):
            found["imports"][child] = ["?"]
        else:
            visit_apart(child)
    return loaded


def children(path):
    module = sys.modules[path]
    folders = list(vars(module).get("__path__", ()))
    if not folders and type(module) is not ModuleType:
        with suppress(Exception):
            folders = list(module.__path__)
    names = {each.name for each in pkgutil.iter_modules(folders)}
    # A folder without __init__.py can be imported too.
    for folder in filter(os.path.isdir, folders):
        names |= {entry.name for entry in os.scandir(folder) if entry.is_dir()}
    names |= {name[len(path) + 1 :] for name in sys.modules if name.startswith(f"{path}.")}
    return [f"{path}.{n}" for n in sorted(names) if n.isidentifier() and n != "__pycache__"]


def is_bound(path):
    """Say whether a module that has been imported is an attribute of its parent."""
    parent, _, name = path.rpartition(".")
    holder = sys.modules.get(parent)
    return type(holder) is not ModuleType or name in vars(holder)


def registered_name(module):
    name = vars(module).get("__name__")
    return name if sys.modules.get(name) is module else None


def is_lazy(module):
    return type(module) is not ModuleType or "__getattr__" in vars(module)


def behind(module):
    """Find the module that a lazy loader stands in for, which its errors name."""
    try:
        getattr(module, UNKNOWN)
    except Exception as error:
        named = NO_ATTRIBUTE.match(str(error))
        if named and not registered_name(module):
            return sys.modules.get(named[1], module)
    return module


def describe_module(node, module, held):
    if node in found["members"]:
        return
    words = found["members"][node] = ["."]
    if is_lazy(module):
        held = ask_for_each_name(node, module)
    is_public = bool(EXPORTED.search(node) or not PRIVATE.search(node))
    for name, value in held.items():
        if name.isidentifier() and not re.match(r"_tf(mw|ll)_", name) and name not in DUNDERS:
            words.append(word(node, name, target_of(value, node, name, is_public)))


def ask_for_each_name(node, module):
    """Get a lazy module's names by asking for them, and note how it refuses others."""
    names, held = set(vars(module)), {}
    try:
        getattr(module, UNKNOWN)
    except Exception as error:
        other = NO_ATTRIBUTE.match(str(error))
        if other:
            # It may pass the question on to the module that its error names.
            names |= set(dir(sys.modules.get(other[1], module)))
        else:
            found["errors"][f"{node}.*"] = explain(error).replace(UNKNOWN, "*")
    # A module's own __getattr__ may spell out the names that it answers to.
    with suppress(AttributeError, KeyError):
        names |= set(re.findall(r"\w+", str(vars(module)["__getattr__"].__code__.co_consts)))
    with suppress(Exception):
        names |= {*dir(module), *getattr(module, "__all__", ())}
    for name in sorted(names):
        with suppress(Exception):
            held[name] = getattr(module, name)
    return held


def word(node, name, target):
    """Write a member as `name=target`, leaving out what the target repeats."""
    if target is None:
        return name
    home, colon, own_name = target.partition(":")
    if not colon:
        return f"{name}={'.' if target == f'{node}.{name}' else target}"
    return f"{name}={'' if home == node else home}:{'' if own_name == name else own_name}"


def target_of(value, node, name, is_public):
    """Name a module, class or function by where it is defined, and describe it if it is public."""
    if issubclass(type(value), ModuleType):
        value = behind(value) if is_public else value
        target = registered_name(value)
        if target and target.partition(".")[0] in ROOTS:
            return target
        is_ours = target is None or target.partition(".")[0] in GUESTS
        if not (is_public and is_ours and node.count("/") < 2):
            return None
        target = target or f"{node}/{name}"
        describe_module(target, value, dict(vars(value)))
        return target
    if not issubclass(type(value), (type, FunctionType)):
        return None
    if not str(value.__module__).startswith((*ROOTS, *GUESTS)):
        return None
    target = home_of(value, name) or f"{node}:{name}"
    if is_public:
        (describe_class if isinstance(value, type) else describe_function)(target, value)
    return target


def home_of(value, *other_names):
    """Give `module:name`, if the class or function can be found again under it."""
    for name in (value.__qualname__, value.__name__, *other_names):
        if getattr(sys.modules.get(value.__module__), "__dict__", {}).get(name) is value:
            return f"{value.__module__}:{name}"
    return None


def describe_class(node, cls):
    if node in found["members"]:
        return
    words = found["members"][node] = ["."]
    # Numbered, since a member is looked up in this order.
    for number, base in enumerate(cls.__mro__[1:-1]):
        base_node = home_of(base) or f"{base.__module__}:{base.__qualname__}"
        words.append(f"<{number}:{base_node}")
        describe_class(base_node, base)
    if "__call__" in vars(type(cls)) and type(cls) is not type:
        words.append("__new__")
    for name, value in vars(cls).items():
        if name in DUNDERS or not name.isidentifier():
            continue
        words.append(name)
        function = getattr(value, "__func__", None) if isinstance(value, WRAPPED) else value
        function = function.fset if isinstance(function, property) else function
        if isinstance(function, FunctionType):
            words += [f"?{each}" for each in set_on_self(inspect.unwrap(function))]
            is_public = name in ("__init__", "__call__") or not name.startswith("_")
            if is_public and not isinstance(value, property):
                describe_function(f"{node}.{name}", function)


def set_on_self(function):
    """List the attributes that a method assigns."""
    code = getattr(function, "__code__", None)
    if code is None or dis.opmap["STORE_ATTR"] not in code.co_code[::2]:
        return []
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    pairs = zip(steps, steps[1:])
    return [b.argval for a, b in pairs if b.opname == "STORE_ATTR" and a.argval == "self"]


def describe_function(node, function):
    if node in found["parameters"]:
        return
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    words = found["parameters"][node] = [".", *(p.name for p in named if p.name != "self")]
    inner = inspect.unwrap(function)
    # Keras 2.3 wraps some functions, to rename the keywords of Keras 1.
    if hasattr(function, "_original_function") or any(p.kind is p.VAR_KEYWORD for p in parameters):
        words += ["**", *(f"?{name}" for name in handled_by_name(node, inner))]
    if only_raises(inner):
        try:
            inner(*[None] * inner.__code__.co_argcount)
        except Exception as error:
            # An abstract method only raises, too.
            if WITHDRAWN.search(str(error)):
                found["errors"][f"{node}()"] = explain(error)


def handled_by_name(node, function):
    """List the keywords that a Keras function's source picks out of its `**kwargs`."""
    if "keras" not in node:
        return []
    try:
        source = "".join(source_lines(function))
    except (OSError, AttributeError):
        return []
    listed = re.findall(r"""["'](\w+)["']""", " ".join(LISTED.findall(source)))
    return [*listed, *(a or b for a, b in BY_NAME.findall(source))]


def source_lines(function):
    code = function.__code__
    last = max(line or 0 for _, line in dis.findlinestarts(code))
    with open(code.co_filename, encoding="utf-8") as file:
        return file.readlines()[code.co_firstlineno - 1 : last + 1]


def only_raises(function):
    code = getattr(function, "__code__", None)
    if code is None or dis.opmap["RAISE_VARARGS"] not in code.co_code[::2]:
        return False
    for step in dis.get_instructions(code):
        if re.search("JUMP|RETURN|STORE|POP_TOP|SETUP|FOR_|WITH|YIELD|RAISE", step.opname):
            return step.opname == "RAISE_VARARGS"
    return False


# A collection would make each fork copy all of its memory.
gc.disable()
for root in ROOTS:
    if importlib.util.find_spec(root):
        visit_apart(root)
        assert found["imports"].get(root, ["?"]) != ["?"], found["errors"].get(f"import {root}")
with open("found.json", "w") as file:
    json.dump({table: dict(rows) for table, rows in found.items()}, file)
