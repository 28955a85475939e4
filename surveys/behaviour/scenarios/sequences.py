"""Embeddings, masks, recurrent layers and attention inside models."""

import numpy as np
import tensorflow as tf
from showing import fix_weights, floats, show
from tensorflow import keras


def after_embedding(*layers):
    """Make a model that embeds ids, masks those that are 0, and applies the layers."""
    inputs = keras.Input((None,), dtype="int32")
    x = keras.layers.Embedding(4, 2, mask_zero=True)(inputs)
    for layer in layers:
        x = layer(x)
    return fix_weights(keras.Model(inputs, x))


def show_padded_and_not(model):
    show("output without padding", model(tf.constant([[1, 2]])))
    show("output with padding", model(tf.constant([[1, 2, 0, 0]])))


def embedding_after_fit(optimizer, *batches):
    """Train an embedding of zeros towards 1 on each batch of ids, and give its weights."""
    embedding = keras.layers.Embedding(3, 1, embeddings_initializer="zeros")
    model = keras.Sequential([keras.Input((4,), dtype="int32"), embedding])
    model.compile(optimizer, "mae")
    ids = np.array(batches)
    model.fit(ids, np.ones((*ids.shape, 1)), batch_size=1, shuffle=False, verbose=0)
    return embedding.get_weights()[0]


def running_sum(**options):
    """Make a recurrent layer that adds up its inputs."""
    ones = {"kernel_initializer": "ones", "recurrent_initializer": "ones"}
    return keras.layers.SimpleRNN(1, activation=None, unroll=True, **ones, **options)


def scenario_repeated_ids_with_adam():
    """Adam's step for an embedding when an id occurs several times in a batch.

    Uses: keras.layers.Embedding, keras.optimizers.Adam
    """
    show("embeddings", embedding_after_fit(keras.optimizers.Adam(0.1), [1, 1, 1, 2]))


def scenario_repeated_ids_with_adagrad():
    """Adagrad's step for an embedding when an id occurs several times in a batch.

    Uses: keras.layers.Embedding, keras.optimizers.Adagrad
    """
    show("embeddings", embedding_after_fit(keras.optimizers.Adagrad(0.1), [1, 1, 1, 2]))


def scenario_absent_ids_with_momentum():
    """Whether momentum keeps moving the embedding of an id that is absent from a batch.

    Uses: keras.layers.Embedding, keras.optimizers.SGD(momentum)
    """
    optimizer = keras.optimizers.SGD(0.1, momentum=0.5)
    show("embeddings", embedding_after_fit(optimizer, [1, 1, 1, 1], [2, 2, 2, 2]))


def scenario_pretrained_embedding_matrix():
    """An Embedding that is given a pretrained matrix with `weights=`.

    Uses: keras.layers.Embedding(weights)
    """
    embedding = keras.layers.Embedding(3, 1, weights=[np.array([[0], [10], [20]])], trainable=False)
    model = keras.Sequential([keras.Input((2,), dtype="int32"), embedding])
    show("output", model(tf.constant([[2, 1]])))
    show("trainable weights", len(model.trainable_weights))


def scenario_padded_steps_of_gru():
    """What a GRU that returns sequences gives at the padded steps.

    Uses: keras.layers.GRU(return_sequences), keras.layers.Embedding(mask_zero)
    """
    model = after_embedding(keras.layers.GRU(1, return_sequences=True))
    show("outputs", model(tf.constant([[0, 1, 2, 0]])))


def scenario_padding_before_bidirectional():
    """The output of a bidirectional layer for a padded sequence.

    Uses: keras.layers.Bidirectional, keras.layers.Embedding(mask_zero)
    """
    show_padded_and_not(after_embedding(keras.layers.Bidirectional(keras.layers.SimpleRNN(1))))


def scenario_pooling_after_bidirectional():
    """Average pooling of a padded sequence after a bidirectional layer that returns sequences.

    Uses: keras.layers.Bidirectional, keras.layers.GlobalAveragePooling1D,
    keras.layers.Embedding(mask_zero)
    """
    both_ways = keras.layers.Bidirectional(keras.layers.LSTM(1, return_sequences=True))
    show_padded_and_not(after_embedding(both_ways, keras.layers.GlobalAveragePooling1D()))


def scenario_mask_through_dense_and_normalization():
    """Average pooling of a padded sequence after Dense, Dropout and LayerNormalization.

    Uses: keras.layers.GlobalAveragePooling1D, keras.layers.Embedding(mask_zero)
    """
    layers = keras.layers.Dense(3), keras.layers.Dropout(0.5), keras.layers.LayerNormalization()
    show_padded_and_not(after_embedding(*layers, keras.layers.GlobalAveragePooling1D()))


def scenario_mask_through_time_distributed():
    """Average pooling of a padded sequence after TimeDistributed.

    Uses: keras.layers.TimeDistributed, keras.layers.Embedding(mask_zero)
    """
    each_step = keras.layers.TimeDistributed(keras.layers.Dense(1))
    show_padded_and_not(after_embedding(each_step, keras.layers.GlobalAveragePooling1D()))


def scenario_mask_through_nested_model():
    """Whether a mask reaches the layers of a nested Sequential model.

    Uses: keras.Sequential, keras.layers.Embedding(mask_zero)
    """
    head = keras.Sequential([keras.layers.Dense(1), keras.layers.GlobalAveragePooling1D()])
    show_padded_and_not(after_embedding(head))


def scenario_mask_through_arithmetic():
    """Whether a mask survives multiplying the embeddings by a number.

    Uses: keras.layers.Embedding(mask_zero), keras.layers.GlobalAveragePooling1D
    """
    show_padded_and_not(after_embedding(lambda x: x * 2.0, keras.layers.GlobalAveragePooling1D()))


def scenario_mask_through_concatenate():
    """Whether a mask survives concatenating embeddings with features that have no mask.

    Uses: keras.layers.Concatenate, keras.layers.Embedding(mask_zero)
    """
    embedded = after_embedding()(tf.constant([[1, 2, 0, 0]]))
    joined = keras.layers.Concatenate()([embedded, tf.constant([[[1.0], [1.0], [9.0], [9.0]]])])
    show("pooled feature", keras.layers.GlobalAveragePooling1D()(joined)[:, -1])


def scenario_padding_in_self_attention():
    """Whether self-attention ignores the steps that an Embedding masks.

    Uses: keras.layers.MultiHeadAttention, keras.layers.Embedding(mask_zero)
    """
    attention = keras.layers.MultiHeadAttention(num_heads=1, key_dim=2)
    model = after_embedding(lambda x: attention(x, x))
    show("real steps", model(tf.constant([[1, 2, 0]]))[0, :2])
    show("padded step", model(tf.constant([[1, 2, 0]]))[0, 2])


def scenario_padding_in_batch_statistics():
    """Whether BatchNormalization leaves masked steps out of its statistics.

    Uses: keras.layers.BatchNormalization, keras.layers.Masking
    """
    norm = keras.layers.BatchNormalization(momentum=0.0)
    model = keras.Sequential([keras.Input((4, 1)), keras.layers.Masking(), norm])
    model(tf.constant([[[2.0], [6.0], [0.0], [0.0]]]), training=True)
    show("moving mean", norm.moving_mean)


def scenario_state_carries_over_batches():
    """A stateful layer carries its state over the batches of `predict`, and to the next call.

    Uses: keras.layers.SimpleRNN(stateful), keras.Model.predict
    """
    model = keras.Sequential([keras.Input((2, 1), batch_size=1), running_sum(stateful=True)])
    show("first sums", model.predict(np.ones((2, 2, 1)), batch_size=1, verbose=0))
    show("later sums", model.predict(np.ones((2, 2, 1)), batch_size=1, verbose=0))


def scenario_state_after_fit():
    """The state that two epochs of `fit` leave in a stateful layer.

    Uses: keras.layers.SimpleRNN(stateful), keras.Model.fit
    """
    rnn = running_sum(stateful=True)
    model = keras.Sequential([keras.Input((2, 1), batch_size=1), rnn])
    model.compile(keras.optimizers.SGD(0.0), "mae")
    model.fit(np.ones((2, 2, 1)), np.ones((2, 1)), batch_size=1, epochs=2, verbose=0)
    show("state", rnn.states[0])


def scenario_encoder_state_starts_decoder():
    """An encoder's states as the initial state of a decoder.

    Uses: keras.layers.LSTM(return_state)
    """
    source, target = keras.Input((2, 2)), keras.Input((2, 1))
    _, *states = keras.layers.LSTM(2, return_state=True)(source)
    decoded = keras.layers.LSTM(2, return_sequences=True)(target, initial_state=states)
    model = fix_weights(keras.Model([source, target], decoded))
    show("outputs", model([tf.constant(floats(1, 2, 2)), tf.ones((1, 2, 1))]))


def scenario_text_model_from_strings():
    """A model that turns raw strings into ids, with a vocabulary that has ties.

    Uses: keras.layers.TextVectorization, keras.Model.predict
    """
    vectorize = keras.layers.TextVectorization(output_sequence_length=4)
    vectorize.adapt(["The cat sat.", "The dog's bed"])
    model = keras.Sequential([keras.Input((1,), dtype="string"), vectorize])
    show("ids", model.predict(tf.constant([["the DOG'S cat!"], ["a bed"]]), verbose=0))
