# /// script
# [tool.tfrepro]
# package = "tensorflow-text"
# title = "TensorFlow Text"
# add-on = true
# compiled = true
# oldest = "2.5"
# ///
"""Normalize and split text with Text's compiled ops."""

import tensorflow as tf
import tensorflow_text as text

folded = text.case_fold_utf8(tf.constant(["Two Words"]))
assert text.WhitespaceTokenizer().tokenize(folded).to_list() == [[b"two", b"words"]]
