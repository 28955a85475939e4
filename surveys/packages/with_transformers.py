# /// script
# [tool.tfrepro]
# package = "transformers"
# title = "Transformers"
# add-on = true
# oldest = "4.8"
# every = 16
# ///
"""Run a tiny BERT with random weights in TensorFlow, save it and load it again."""

import numpy as np
import tensorflow as tf
from transformers import BertConfig, TFBertModel

config = BertConfig(
    vocab_size=10, hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4
)
tokens = tf.constant([[1, 2, 3]])
model = TFBertModel(config)
states = model(tokens).last_hidden_state
model.save_pretrained("saved")
restored = TFBertModel.from_pretrained("saved")
np.testing.assert_allclose(restored(tokens).last_hidden_state, states, atol=1e-5)
