"""Load a model with each job's code, and compare what it computes with the reference."""

import contextlib
import functools
import importlib
import inspect
import os
import random
import sys

import numpy as np
import shared
import tensorflow as tf

# As a share of the largest output, by the bytes in a number.
TOLERANCES = {2: 1e-2, 4: 1e-4, 8: 1e-4}
# The least that inputs should move an output, as a share of it.
NOTICED = 0.05
BUILT_IN = ("tensorflow", "keras", "tf_keras")


@functools.lru_cache(maxsize=None)
def code_of(modules):
    """Gather the classes and functions of some modules by full name, and any import's error."""
    objects, errors = {}, {}
    for name in modules:
        try:
            held = vars(importlib.import_module(name))
        except Exception as error:
            errors[name] = shared.explain(error)
            continue
        for key, value in held.items():
            is_code = inspect.isclass(value) or inspect.isfunction(value)
            is_own = is_code and (value.__module__ or "").partition(".")[0] not in BUILT_IN
            if is_own or (key == "custom_objects" and isinstance(value, dict)):
                objects[f"{name}.{key}"] = value
    return objects, errors


def load(code, modules, seed=2):
    objects = {name.rpartition(".")[2]: value for name, value in code_of(modules)[0].items()}
    build_model = objects.pop("build_model", None)
    objects.update(objects.pop("custom_objects", {}))
    # So that a weight which is not restored is wrong by the same amount on each run.
    random.seed(seed)
    np.random.seed(seed)
    tf.random.set_seed(seed)
    names = {"tf": tf, "custom_objects": objects, "build_model": build_model}
    exec(code, names)
    return names["model"]


def difference(expected, actual):
    """Give the largest difference between two arrays, and whether that is only rounding."""
    if expected.shape != actual.shape:
        return float("inf"), False
    if expected.dtype.kind not in "fiu" or actual.dtype.kind not in "fiu" or not expected.size:
        return (0.0, True) if np.array_equal(expected, actual) else (float("inf"), False)
    gaps = np.abs(expected.astype("float64") - actual)
    gaps[(expected == actual) | (np.isnan(expected) & np.isnan(actual))] = 0
    gap = float(np.where(np.isnan(gaps), np.inf, gaps).max())
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    tolerance = TOLERANCES[expected.itemsize] * float(scale) if expected.dtype.kind == "f" else 0
    return gap, gap <= tolerance


def compare(expected, actual, is_ordered):
    if len(expected) != len(actual):
        return float("inf"), False
    left, found = list(actual), []
    for each in expected:
        # A signature gives its outputs by names that change with the way of loading.
        gaps = [difference(each, other) for other in (left[:1] if is_ordered else left)]
        found.append(min(gaps))
        left.pop(gaps.index(found[-1]))
    return max((gap for gap, _ in found), default=0.0), all(is_same for _, is_same in found)


class Unfit(Exception):
    """The model loads, and cannot give outputs to compare with. The code says why."""

    def __init__(self, code, **fields):
        super().__init__(code)
        self.result = {"unfit": code, **fields}


def noticeable_inputs(model):
    """Make up inputs. If it can hardly tell them from zeros, make them as large as pixels."""
    if not shared.open_model(model)[0]:
        raise Unfit("unknown-inputs")
    small = shared.made_up_inputs(model)

    def times(factor):
        return {k: x * factor if x.dtype.kind in "fu" else x for k, x in small.items()}

    def effect(inputs, blank):
        pairs = zip(blank, shared.outputs_of(model, inputs))
        return max(np.abs(a - b).max() / np.abs(b).max() for a, b in pairs if b.dtype.kind == "f")

    # It may refuse either, as when its numbers are looked up in a table.
    with contextlib.suppress(Exception):
        blank, large = shared.outputs_of(model, times(0)), times(127)
        slight = effect(small, blank)
        if slight < NOTICED and effect(large, blank) > slight:
            return large
    return small


def given_inputs(model, path):
    inputs, names = dict(np.load(path)), [name for name, _, _ in shared.open_model(model)[0]]
    if len(inputs) != len(names) and not set(names) <= set(inputs):
        raise Unfit("wrong-inputs", model_inputs=names, given_inputs=list(inputs))
    return inputs


def make_reference(model, again, path, given):
    inputs = given_inputs(model, given) if given else noticeable_inputs(model)
    outputs = shared.outputs_of(model, inputs)
    if not any(
        each.size and (each.dtype.kind != "f" or np.isfinite(each).any()) for each in outputs
    ):
        raise Unfit("no-finite-output")
    if not compare(outputs, shared.outputs_of(again, inputs), True)[1]:
        raise Unfit("unrepeatable-outputs")
    shared.write_reference(path, inputs, outputs, model)


def check(code, modules, reference, is_ordered, inputs=None):
    """With no `reference`, only load. With one that does not exist yet, make it."""
    modules = tuple(modules)
    objects, import_errors = code_of(modules)
    shared.hide_tf_keras()
    try:
        model = load(code, modules)
    except Exception as error:
        return {"error": shared.explain(error), "import_errors": import_errors}
    loaded = {"is_loaded": True, "objects": list(objects), "import_errors": import_errors}
    if not reference:
        return loaded
    try:
        if not os.path.exists(reference):
            make_reference(model, load(code, modules, seed=3), reference, inputs)
        saved = np.load(reference)
        given = {key[6:]: saved[key] for key in saved.files if key.startswith("input ")}
        actual = shared.outputs_of(model, given)
    except Unfit as error:
        return {**loaded, **error.result}
    except Exception as error:
        return {**loaded, "error": shared.explain(error)}
    expected = [saved[key] for key in saved.files if key.startswith("output ")]
    gap, is_same = compare(expected, actual, is_ordered)
    lost_steps = bool(saved["steps"]) and shared.steps_of(model) != saved["steps"]
    return {**loaded, "gap": gap, "is_same": is_same, "lost_steps": bool(lost_steps)}


sys.path.insert(0, os.path.abspath("code"))
shared.do_jobs(check)
