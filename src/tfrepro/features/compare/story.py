"""The few large events that explain most of what changes between two releases."""

from typing import NamedTuple

from tfrepro import versions
from tfrepro.features.compare.result import Event


class Milestone(NamedTuple):
    """An event, as it is told to someone who moves past it and to someone who moves back."""

    id: str
    # The first minor version after the event.
    first: str
    headline: str
    explanation: str
    undone: str


# The largest comes first. A test holds each to the record.
MILESTONES = (
    Milestone(
        "tensorflow-2",
        "2.0",
        "TensorFlow 2 runs code eagerly, without sessions.",
        "`tf.Session` and `tf.placeholder` move to `tf.compat.v1`, and `tf.contrib` is gone.",
        "TensorFlow 1 builds a graph first, and runs it in a session.",
    ),
    Milestone(
        "keras-3",
        "2.16",
        "`tf.keras` becomes Keras 3, a rewrite of Keras 2.",
        "Some code stops, some runs and gives other numbers, and many saved models no longer load."
        " Move your code to Keras 3, or keep Keras 2 with the package tf-keras.",
        "`tf.keras` goes back from Keras 3 to Keras 2, which lacks `keras.ops` and much else.",
    ),
    Milestone(
        "optimizers",
        "2.11",
        "The optimizers are rewritten.",
        "They refuse `decay` and variables that their first step did not have, and `lr=` no longer"
        " sets the rate. Until 2.15, the old ones are in `tf.keras.optimizers.legacy`.",
        "The optimizers go back to those from before their rewrite in 2.11.",
    ),
    Milestone(
        "private-modules",
        "2.13",
        "Keras hides its inner modules.",
        "Imports from `keras.engine`, `keras.utils.np_utils` and their like fail.",
        "`keras.src` does not exist before 2.13.",
    ),
    Milestone(
        "numpy-2",
        "2.18",
        "TensorFlow accepts NumPy 2, so pip installs it.",
        "Names such as `np.NaN` and `np.product` are gone.",
        "TensorFlow needs NumPy 1 again.",
    ),
)


def between(old: str, new: str) -> list[Event]:
    """List the events that a move passes, in either direction."""
    events = []
    for milestone in MILESTONES:
        first = versions.order(milestone.first)
        was_before, is_before = versions.order(old) < first, versions.order(new) < first
        if was_before == is_before:
            continue
        events.append(
            Event(
                id=milestone.id,
                tf=milestone.first,
                headline=milestone.headline if was_before else milestone.undone,
                explanation=milestone.explanation if was_before else "",
            )
        )
    return events
