"""Reading a new model's shapes or weights fails if `Embedding(input_length)` was to build it.

Keras 3 ignores `input_length`. A Sequential model that begins with such a layer is then not built
until it is called or fitted.
"""

import ast

from tfrepro.rewriting.module import is_constant, keyword_of
from tfrepro.rewriting.rule import Rule, on
from tfrepro.rewriting.site import Site


@on(ast.Call, "input_length")
def _rewrite(site: Site, call: ast.Call) -> None:
    length = keyword_of(call, "input_length")
    if not length or not site.makes(call, "layers", "Embedding"):
        return
    is_applied = getattr(site.module.parent[call], "func", None) is call
    if is_applied or keyword_of(call, "input_shape") or is_constant(length.value, None):
        site.remove_argument(length)
    else:
        site.rename(length, "input_shape")
        site.wrap(length.value, "(", ",)")


RULE = Rule(
    _rewrite,
    advice="Write `input_shape=(length,)`, or begin the model with an `Input`.",
    names=["tensorflow.keras.layers.Embedding(input_length)"],
    examples={
        "sequential": """
            model = tf.keras.Sequential([layers.Embedding(5, 2, input_length=3), layers.Flatten()])
            result = model.output_shape, model.count_params()
        """,
    },
)
