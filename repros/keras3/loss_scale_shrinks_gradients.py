# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "With mixed precision, a custom training step silently learns 32,768 times too slowly"
# source = "https://github.com/keras-team/keras-core/pull/851"
# behaviour = "custom_steps: loss_scale_optimizer_in_a_loop"
# upstream = "intended"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the gradient was divided by the loss scale'
# ///
"""In Keras 3, a LossScaleOptimizer divides every gradient by its loss scale, at first 2**15.

It expects a loss from scale_loss. In Keras 2 it applies gradients as they are given, so a step that
never scaled its loss still learned. Under mixed_float16, compile wraps the optimizer in one.
"""

import tensorflow as tf


def check(scale):
    dense = tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
    optimizer = tf.keras.mixed_precision.LossScaleOptimizer(tf.keras.optimizers.SGD(1.0))
    with tf.GradientTape() as tape:
        loss = -dense(tf.ones((1, 1)))
        if scale and hasattr(optimizer, "scale_loss"):
            loss = optimizer.scale_loss(loss)
    gradients = tape.gradient(loss, dense.trainable_weights)
    optimizer.apply_gradients(list(zip(gradients, dense.trainable_weights)))
    step = dense.get_weights()[0].item()
    assert step != 1 / 2**15, "the gradient was divided by the loss scale"
    assert step == 1, step


def reproduce():
    check(scale=False)


def workaround():
    """Take the gradients of optimizer.scale_loss(loss), and call that inside the tape."""
    check(scale=True)


if __name__ == "__main__":
    reproduce()
