# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "A train_step with compiled_loss and compiled_metrics reports the mean prediction as its loss"
# behaviour = "custom_steps: loss_reported_by_compiled_loss"
# upstream = "unknown"
# kind = "wrong-result"
# raises = "AssertionError"
# match = 'the reported loss is the mean prediction'
#
# [tool.tfrepro.diagnose]
# patterns = ['model\.compiled_metrics\(\). is deprecated']
# ///
"""In Keras 2, compiled_loss also updates the metric that is reported as the loss.

In Keras 3 it does not, and compiled_metrics.update_state feeds the predictions to that metric. The
gradients are right, but the history, EarlyStopping and ModelCheckpoint get a number that is no
loss. The warnings say only that both methods are deprecated.
"""

import tensorflow as tf
import numpy as np


class Net(tf.keras.Sequential):
    def train_step(self, data):
        x, y = data
        with tf.GradientTape() as tape:
            y_pred = self(x, training=True)
            loss = self.compiled_loss(y, y_pred)
        gradients = tape.gradient(loss, self.trainable_variables)
        self.optimizer.apply_gradients(zip(gradients, self.trainable_variables))
        self.update_metrics(loss, y, y_pred)
        return {metric.name: metric.result() for metric in self.metrics}

    def update_metrics(self, loss, y, y_pred):
        self.compiled_metrics.update_state(y, y_pred)


class MendedNet(Net):
    def update_metrics(self, loss, y, y_pred):
        for metric in self.metrics:
            if metric.name == "loss":
                metric.update_state(loss)
            else:
                metric.update_state(y, y_pred)


def check(model_class):
    model = model_class([tf.keras.Input((1,)), tf.keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", "mae")
    (loss,) = model.fit(np.array([[2.0]]), np.array([[9.0]]), verbose=0).history["loss"]
    assert loss != 2, "the reported loss is the mean prediction"
    assert loss == 9 - 2, loss


def reproduce():
    check(Net)


def workaround():
    """Update each of self.metrics yourself, and give the loss to the one that is named loss."""
    check(MendedNet)


if __name__ == "__main__":
    reproduce()
