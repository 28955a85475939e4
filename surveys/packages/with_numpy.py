# /// script
# [tool.tfrepro]
# package = "numpy"
# title = "NumPy"
# oldest = "1.19"
# ///
"""Pass arrays to TensorFlow and back: directly, through a generator, and in training."""

import numpy as np
import tensorflow as tf

x = np.arange(12, dtype="float32").reshape(4, 3)
np.testing.assert_allclose(tf.matmul(x, x.T).numpy(), x @ x.T)
np.testing.assert_array_equal(tf.make_ndarray(tf.make_tensor_proto(x)), x)
assert tf.constant(np.array(["a", "b"])).numpy().tolist() == [b"a", b"b"]

rows = tf.data.Dataset.from_generator(lambda: x, output_signature=tf.TensorSpec([3]))
np.testing.assert_array_equal(list(rows.as_numpy_iterator()), x)

model = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.fit(x, x[:, :1], verbose=0)
assert model.predict(x, verbose=0).shape == (4, 1)
