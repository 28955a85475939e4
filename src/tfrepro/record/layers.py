"""The one rule for laying a user's data over the bundled data.

An item of the user's replaces the bundled item of the same name, and hides nothing else. A repro
is named by its id, a survey's sheet by its probe and release, and a list of wheels by its package.
"""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from tfrepro.project.suite import Suite, bundled_root

ItemT = TypeVar("ItemT")


def of(suite: Suite) -> list[Suite]:
    """List the suites that answer a question: the bundled one, and above it the user's."""
    return [suite] if suite.is_bundled else [Suite(bundled_root()), suite]


def overlay(layers: Iterable[Mapping[str, ItemT]]) -> dict[str, ItemT]:
    """Join each layer's items by name, given in the order of `of`."""
    items: dict[str, ItemT] = {}
    for layer in layers:
        items.update(layer)
    return items
