# /// script
# [tool.tfrepro]
# package = "tensorflow-io"
# title = "TensorFlow IO"
# add-on = true
# compiled = true
# oldest = "0.18"
# every = 3
# ///
"""Resample, encode and decode sound with IO's compiled ops."""

import tensorflow as tf
import tensorflow_io as tfio

sound = tf.reshape(tf.cast(tf.range(1600), tf.int16), (-1, 1))
assert tfio.audio.resample(sound, 16000, 8000).shape == (800, 1)
decoded = tfio.audio.decode_wav(tfio.audio.encode_wav(sound, 16000), dtype=tf.int16)
assert decoded.numpy().tolist() == sound.numpy().tolist()
