"""Which of the survey's cases can be recognised in source, and by what.

A scenario's `Uses:` line seldom singles it out: ten scenarios use `fit(class_weight)`, and differ
only in their data. So `scan` warns only of the scenarios that are listed here.
"""

from typing import NamedTuple

from tfrepro.features.scan.behaviour.signs import Sign


class Situation(NamedTuple):
    """What a program must show to be in a scenario's situation, besides all of its uses."""

    # The index names a change's cases by their titles.
    title: str
    # The sign at which to warn. Without one, that is the first of the uses.
    at: Sign | None = None
    # Further signs, or uses, anywhere in the program.
    also: tuple[Sign | str, ...] = ()


class CallCondition(NamedTuple):
    """What a call must do to be affected, which the title of a generated call does not say."""

    passes: tuple[tuple[str, str], ...] = ()
    omits_one_of: tuple[str, ...] = ()


SCENARIOS = {
    "subclassing: dropout_without_training_argument": Situation(
        "Dropout during `fit` in a subclassed model whose `call` has no `training` argument",
        at=Sign.DROPOUT_WITHOUT_TRAINING,
    ),
    "subclassing: normalization_without_training_argument": Situation(
        "BatchNormalization during `fit` in a subclassed model whose `call` has no `training`",
        at=Sign.NORMALIZATION_WITHOUT_TRAINING,
    ),
    "subclassing: training_in_keyword_arguments": Situation(
        "Dropout during `fit` when a model's `call` takes `**kwargs` and passes them on",
        at=Sign.TRAINING_IN_KEYWORDS,
    ),
    "subclassing: dropout_inside_own_layer": Situation(
        "Dropout during `fit` inside a custom layer whose `call` has no `training` argument",
        at=Sign.LAYER_HIDES_TRAINING,
    ),
    "predict: predict_with_dropout_forced_on": Situation(
        "Monte Carlo dropout: `predict` with a Dropout that was called with `training=True`",
        at=Sign.DROPOUT_FORCED_ON,
    ),
    "sequences: repeated_ids_with_adam": Situation(
        "Adam's step for an embedding when an id occurs several times in a batch",
        at=Sign.TRAINED_EMBEDDING,
    ),
    "sequences: repeated_ids_with_adagrad": Situation(
        "Adagrad's step for an embedding when an id occurs several times in a batch",
        at=Sign.TRAINED_EMBEDDING,
    ),
    "sequences: absent_ids_with_momentum": Situation(
        "Whether momentum keeps moving the embedding of an id that is absent from a batch",
        at=Sign.TRAINED_EMBEDDING,
    ),
    "sequences: pretrained_embedding_matrix": Situation(
        "An Embedding that is given a pretrained matrix with `weights=`"
    ),
    "sequences: padded_steps_of_gru": Situation(
        "What a GRU that returns sequences gives at the padded steps"
    ),
    "sequences: padding_before_bidirectional": Situation(
        "The output of a bidirectional layer for a padded sequence"
    ),
    "sequences: pooling_after_bidirectional": Situation(
        "Average pooling of a padded sequence after a bidirectional layer that returns sequences"
    ),
    "sequences: mask_through_time_distributed": Situation(
        "Average pooling of a padded sequence after TimeDistributed"
    ),
    "sequences: padding_in_self_attention": Situation(
        "Whether self-attention ignores the steps that an Embedding masks"
    ),
    "sequences: state_carries_over_batches": Situation(
        "A stateful layer carries its state over the batches of `predict`, and to the next call"
    ),
    "sequences: state_after_fit": Situation(
        "The state that two epochs of `fit` leave in a stateful layer"
    ),
    "several_inputs: dict_for_list_of_inputs": Situation(
        "Passing a dict to a model that has a list of named inputs, not in alphabetical order",
        at=Sign.PREDICTS_FROM_DICT,
        also=(Sign.UNSORTED_INPUTS,),
    ),
    "several_inputs: loss_weights_by_name": Situation(
        "A dict of `loss_weights` with a list of losses, for outputs not in alphabetical order",
        at=Sign.LOSS_WEIGHTS_BY_NAME_FOR_A_LIST,
    ),
    "several_inputs: loss_of_each_output": Situation(
        "Whether the loss that is reported for each output includes its loss weight"
    ),
    "several_inputs: order_of_results_for_two_outputs": Situation(
        "The order of the list from `evaluate` for two outputs that each have a metric",
        at=Sign.EVALUATES_TO_LIST,
        also=(Sign.UNSORTED_OUTPUTS,),
    ),
    "weighting: class_weight_from_json": Situation(
        "Class weights that were read from JSON, whose keys are therefore strings",
        at=Sign.CLASS_WEIGHT_WITH_TEXT_KEYS,
    ),
    "evaluate: metrics_names_label_the_results": Situation(
        "The names in `metrics_names`, which tutorials zip with the list from `evaluate`",
        also=("keras.Model.compile(metrics)",),
    ),
    "evaluate: penalty_of_frozen_layer": Situation(
        "Whether the loss includes the kernel penalty of a frozen layer", at=Sign.FROZEN_PENALTY
    ),
    "evaluate: activity_penalty_and_batch_size": Situation(
        "Whether an activity penalty is divided by the size of the batch"
    ),
    "export: serving_output_names": Situation(
        "The keys of the outputs in the serving signature of a saved Keras model",
        at=Sign.DEFAULT_SIGNATURE,
    ),
    "export: serving_input_names": Situation(
        "The names of the inputs in the serving signature of a saved Keras model",
        at=Sign.DEFAULT_SIGNATURE,
        also=(Sign.SEVERAL_INPUTS,),
    ),
    "export: exported_signatures": Situation(
        "The signatures, and their keys, of a model that is saved with `export`"
    ),
    "custom_steps: loss_reported_by_compiled_loss": Situation(
        "The loss that `fit` reports for a `train_step` that uses `compiled_loss`",
        also=("keras.Model.metrics",),
    ),
    "custom_steps: penalty_passed_to_compiled_loss": Situation(
        "A kernel's penalty in a `train_step` that passes `regularization_losses`"
    ),
    "custom_steps: clipped_gradient_of_repeated_ids": Situation(
        "Clipping the gradient of an embedding when an id occurs several times in a batch",
        also=(Sign.TRAINED_EMBEDDING,),
    ),
    "data: sequence_is_told_of_each_epoch": Situation(
        "When `fit` calls `on_epoch_end` of a Sequence", also=("keras.utils.Sequence.on_epoch_end",)
    ),
    "data: several_steps_per_execution": Situation(
        "An epoch whose number of batches is not a multiple of `steps_per_execution`"
    ),
    "data: image_classes_in_given_order": Situation(
        "The labels of images when `class_names` is not in alphabetical order"
    ),
    "fit: history_keys_of_named_metrics": Situation(
        "The keys of the history when metrics are given as strings", at=Sign.METRIC_BY_CLASS_NAME
    ),
    "fit: time_based_decay": Situation("Training with the optimizer's old `decay` argument"),
    "fit: averaged_weights_after_fit": Situation(
        "The weights that `fit` leaves when the optimizer keeps a moving average of them"
    ),
}

# By the id of a change's plainest case. A condition holds for all of that change's cases.
CALLS = {
    "keras.regularizers.l1_l2()": CallCondition(omits_one_of=("l1", "l2")),
    "keras.callbacks.ModelCheckpoint(save_freq=2)": CallCondition(
        passes=(("save_best_only", "True"),)
    ),
}

# A call with any other special input, such as NaN, is never warned of. That includes the masked
# inputs of `Add` and its like: a program with masks has many merges that no mask reaches.
SIGNS_OF_INPUTS = {
    "masked input": Sign.MASKING,
    "padded input": Sign.MASKING,
    "a masked query": Sign.MASKING,
    "masked values": Sign.MASKING,
    "masked predictions": Sign.MASKING,
    "a sparse gradient": Sign.TRAINED_EMBEDDING,
    "a sparse gradient with repeated indices": Sign.TRAINED_EMBEDDING,
    "fractional weights": Sign.SAMPLE_WEIGHTS,
}

# What the survey observes, and programs do not: a metric's result when it has seen no data.
UNUSUAL_ASPECTS = ("result after a reset",)
