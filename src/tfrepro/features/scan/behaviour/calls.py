"""A call's arguments by the names of their parameters, and the patterns that a call may fit."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tfrepro.features.scan.behaviour.written import UNSEEN, Arguments, Variables, Written
from tfrepro.features.scan.values import Scope

# The API survey does not record the order of parameters. These are the leading ones that people
# pass by position, as far as Keras 2 and 3 agree on them.
_POSITIONS = {
    "Model": "inputs outputs",
    "Input": "shape batch_size",
    "compile": "optimizer loss",
    "fit": "x y batch_size epochs verbose callbacks validation_split validation_data",
    "evaluate": "x y batch_size verbose sample_weight",
    "predict": "x batch_size",
    "(train|test)_on_batch": "x y sample_weight",
    "Dense": "units activation use_bias",
    "Activation": "activation",
    "Embedding": "input_dim output_dim",
    "LSTM|GRU|SimpleRNN": "units activation",
    "Bidirectional": "layer merge_mode",
    ".*Conv.D(Transpose)?": "filters kernel_size strides padding",
    "DepthwiseConv.D": "kernel_size strides padding",
    "(Max|Average|Avg)Pool(ing)?.D": "pool_size strides padding",
    "UpSampling.D": "size",
    "Resizing": "height width interpolation",
    ".*Dropout(.D)?": "rate",
    "(Batch|Layer)?Normalization|Softmax|Concatenate": "axis",
    "LeakyReLU|ELU": "alpha",
    ".*Crossentropy": "from_logits",
    "SGD": "learning_rate momentum nesterov",
    "Adam|Adamax|Nadam": "learning_rate beta_1 beta_2 epsilon",
    "AdamW|Adagrad|Adadelta|Adafactor|Ftrl|Lion|RMSprop": "learning_rate",
    "to_categorical": "x num_classes",
    "pad_sequences": "sequences maxlen dtype padding truncating value",
    "get_file": "fname origin",
    "l1_l2|L1L2": "l1 l2",
    "save": "obj export_dir signatures",
}
# Any regularizer or constraint does what the one that was tried does.
_ANY_VALUE = re.compile(r".*_(regularizer|constraint)")


class Call(NamedTuple):
    """What one place passes."""

    arguments: Arguments
    # Whether it may pass more than that: by `*`, by `**`, or at a position that is not known.
    may_pass_more: bool = False
    is_called: bool = True


def read_call(node: ast.Call, name: str, scope: Scope, variables: Variables) -> Call:
    """Name the arguments of a call of the function whose last name is given."""
    arguments: dict[str, Written] = {}
    parameters = _positions_of(name)
    may_pass_more = len(node.args) > len(parameters)
    for parameter, given in zip(parameters, node.args, strict=False):
        if isinstance(given, ast.Starred):
            may_pass_more = True
            break
        arguments[parameter] = variables.read(scope, given)
    for keyword in node.keywords:
        if keyword.arg:
            arguments[keyword.arg] = variables.read(scope, keyword.value)
        else:
            may_pass_more = True
    return Call(arguments, may_pass_more)


@cache
def _positions_of(name: str) -> list[str]:
    for pattern in reversed(_POSITIONS):
        if re.fullmatch(pattern, name):
            return _POSITIONS[pattern].split()
    return []


@dataclass(frozen=True)
class Pattern:
    """A use of a name with certain arguments."""

    # A name as the cases write it, and its aliases.
    names: tuple[str, ...]
    # Each parameter, with the source of the value that was tried. It is empty if any will do.
    passes: tuple[tuple[str, str], ...] = ()
    # If given, one of these parameters must be left at its default.
    omits_one_of: tuple[str, ...] = ()
    # Whether a function must be called here. Otherwise it may also be handed to Keras.
    must_be_called: bool = False
    # If given, the only parameters to which a call may pass a boolean or a string. Another mode
    # was either seen not to change, or was never tried.
    modes: frozenset[str] | None = None

    def fits(self, call: Call) -> bool:
        """Say whether a call of one of the names has these arguments."""
        if self.must_be_called and not call.is_called:
            return False
        omitted = [each for each in self.omits_one_of if each not in call.arguments]
        if self.omits_one_of and (call.may_pass_more or not omitted):
            return False
        for parameter, tried in self.passes:
            given = call.arguments.get(parameter)
            if given is None or not _acts_like(parameter, given, tried):
                return False
        if self.modes is not None:
            for parameter, given in call.arguments.items():
                if isinstance(given.literal, bool | str) and parameter not in self.modes:
                    return False
        return True


def _acts_like(parameter: str, given: Written, tried: str) -> bool:
    """Say whether an argument selects the same behaviour as the value that a case passed."""
    if not tried or _ANY_VALUE.fullmatch(parameter):
        is_off = given.form == "literal" and not given.literal
        return not is_off
    wanted = _literal(tried)
    if wanted == UNSEEN:
        return False
    if _is_amount(wanted):
        return given == UNSEEN or any(map(_is_amount, given.items or (given,)))
    return given == wanted


def _is_amount(written: Written) -> bool:
    """Say whether a value is a rate or a size. Zero and one usually turn something off instead."""
    return isinstance(written.literal, int | float) and written.literal not in (-1, 0, 1)


@cache
def _literal(source: str) -> Written:
    try:
        value = ast.literal_eval(source)
    except ValueError:
        return UNSEEN
    if isinstance(value, list | tuple):
        return Written("list", items=tuple(Written("literal", item) for item in value))
    return Written("literal", value)
