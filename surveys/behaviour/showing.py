"""How a case prints what it sees, and the fixed inputs that cases share.

A case's script gets a copy of each function here that it uses, so that it runs by itself.
"""

import numpy as np
import tensorflow as tf


def show(name, value):
    print(name, "=>", describe(value))


def show_roughly(name, number):
    """Show a statistic of random values, which counts as changed only if it moves by a tenth."""
    print(name, "=>", f"about {float(number):.3g}")


def describe(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {describe(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(describe(each) for each in value) + "]"
    if isinstance(value, (float, np.floating)):
        return f"{value:.6g}"
    if isinstance(value, tf.RaggedTensor):
        return "ragged " + describe(value.to_list())
    if isinstance(value, tf.SparseTensor):
        return "sparse " + describe(tf.sparse.to_dense(tf.sparse.reorder(value)))
    if isinstance(value, tf.IndexedSlices):
        value = tf.convert_to_tensor(value)
    if isinstance(value, np.ndarray) or hasattr(value, "numpy"):
        return describe_array(np.asarray(value))
    return repr(value.item() if isinstance(value, np.generic) else value)


def describe_array(array):
    """Give the dtype, the shape and the values. Two weighted sums stand for a long array."""
    if array.dtype.kind in "OSU":
        return f"string{list(array.shape)} {array.ravel().tolist()}"
    numbers = array.astype("float64").ravel()
    text = f"{array.dtype.name}{list(array.shape)}"
    if numbers.size <= 8:
        return " ".join([text, *(f"{each:.6g}" for each in numbers)])
    weighted = numbers * np.linspace(1, 2, numbers.size)
    above, below = weighted[weighted > 0].sum(), weighted[weighted < 0].sum()
    first = " ".join(f"{each:.6g}" for each in numbers[:3])
    nans = f", {np.isnan(numbers).sum()} NaN" if np.isnan(numbers).any() else ""
    return f"{text} {first} ... (sums {above:.6g} {below:.6g}{nans})"


def floats(*shape):
    """Make fixed values between -1 and 1 that follow no simple pattern."""
    steps = np.arange(1, np.prod(shape) + 1)
    return np.sin(steps * steps * 0.7).reshape(shape).astype("float32")


def fractions(*shape):
    """Make fixed values between 0.05 and 0.95."""
    return 0.5 + 0.45 * floats(*shape)


def integers(below, *shape):
    """Make fixed whole numbers from 0 up to `below`, with repeats."""
    return (fractions(*shape) * below).astype("int32")


def fix_weights(layer):
    """Give a built layer or model weights that depend on nothing but their shapes."""
    for weight in layer.weights:
        # A model's weights may include its metrics' totals and counts, which are scalars.
        if len(weight.shape) > 0 and tf.as_dtype(weight.dtype).is_floating:
            # Vectors are kept positive, since some of them are variances.
            values = fractions(*weight.shape) if len(weight.shape) == 1 else floats(*weight.shape)
            weight.assign(tf.cast(0.5 * values, weight.dtype))
    return layer
