"""What the API survey says of each use that was read."""

from collections.abc import Iterator, Set
from dataclasses import replace
from functools import cache, reduce
from operator import and_
from typing import NamedTuple

from tfrepro.features.scan.guards import Failure
from tfrepro.features.scan.values import Route, Use
from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.availability import Availability, of_keyword, of_name
from tfrepro.record.surveys.api.names import Found, Names, Releases, union
from tfrepro.record.surveys.api.public import keras_tail

# Functions that give a model.
_LOADERS = ("clone_model", "load_model", "model_from_json")


class _Reached(NamedTuple):
    """Where a route leads."""

    dotted: str
    found: Found
    is_instance: bool = False
    # Whether it goes on into a value that the survey does not look into.
    goes_on: bool = False


_NOWHERE = _Reached("", Found())


class Judge:
    """Looks uses up in the survey, but for the names that the project `patched` or `assigned`."""

    def __init__(
        self, names: Names, patched: Set[Route], assigned: Set[str], *, on_keras_2: bool
    ) -> None:
        self._names = names
        self._assigned = assigned
        self._patched = {".".join(step.name for step in route) for route in patched}
        # Where TF_USE_LEGACY_KERAS makes tf.keras another package.
        self._on_keras_2 = names.within(">=2.16") if on_keras_2 else 0
        self._follow = cache(self._follow)  # type: ignore[method-assign]
        self._judge = cache(self._judge)  # type: ignore[method-assign]

    def judge(self, use: Use) -> Iterator[tuple[int, Availability]]:
        """Yield the availability of the name and of each keyword, each with its line offset."""
        for keyword, lines_below in ((None, 0), *use.keywords):
            if availability := self._judge(use.routes, use.written, use.is_called, keyword):
                if availability.needs_ending and not use.names_keras_file:
                    availability = _refused_on(availability, availability.needs_ending)
                yield lines_below, availability

    def name_at(self, route: Route) -> str:
        """Give the full name that a route leads to, or an empty text if it leads to none."""
        reached = self._follow(route)
        return "" if reached.goes_on else reached.dotted

    def failure_of(self, use: Use, availability: Availability) -> Failure:
        """Say how a use goes wrong on the releases that lack it."""
        if availability.keyword:
            return "keyword"
        if use.failure == "import":
            # In `from a.b import c`, it may be `a.b` that is missing.
            modules = (self._follow(route[:-1]).found for route in use.routes)
            if all(not availability.absent & ~module.absent for module in modules):
                return "module"
        # Some names are there only to raise, such as Keras 3's legacy optimizers.
        raised = {message.partition(":")[0] for message in availability.messages}
        if "ImportError" in raised:
            return "import"
        if raised & {"RuntimeError", "NotImplementedError"}:
            return "withdrawn"
        return use.failure

    def _judge(
        self, routes: frozenset[Route], written: int, is_called: bool, keyword: str | None
    ) -> Availability | None:
        """Count a use as absent only where every route that gets as far as it then fails."""
        by_route = []
        for route in sorted(routes):
            dotted, found, is_instance, goes_on = self._follow(route)
            if not dotted or is_instance or (keyword and goes_on):
                return None
            if keyword:
                by_route.append(of_keyword(self._names, dotted, found, keyword))
                continue
            of_route = of_name(self._names, dotted, found, is_called=is_called)
            # What is gone before this place is reported where it was imported.
            gone = self._follow(route[: len(route) - written]).found.absent
            if any(step.kind == "star" for step in route) and not of_route.present:
                gone = self._names.everywhere
            by_route.append(replace(of_route, absent=of_route.absent & ~gone, out_of_reach=gone))
        gone = reduce(and_, (each.out_of_reach for each in by_route))
        absent = reduce(and_, (each.absent | each.out_of_reach for each in by_route)) & ~gone
        present = union(each.present for each in by_route)
        warned = reduce(and_, (each.warned | ~each.present for each in by_route)) & present
        chosen = max(by_route, key=lambda each: (each.absent & absent, each.warned))
        judged = replace(chosen, present=present, absent=absent, warned=warned, out_of_reach=gone)
        return None if gone == self._names.everywhere else judged

    def _follow(self, route: Route) -> _Reached:
        if not route:
            return _NOWHERE
        names, (kind, name) = self._names, route[-1]
        if kind == "import":
            return self._with_chosen_keras(name, names.module(name))
        owner = self._follow(route[:-1])
        dotted = f"{owner.dotted}.{name}"
        if not owner.dotted or dotted in self._patched:
            return _NOWHERE
        if kind == "call":
            return self._result_of(owner)
        if owner.found.present and not any(names.row("members", n) for n in owner.found.nodes):
            return owner._replace(goes_on=True)
        if name == "__init__" and owner.is_instance:
            # A model's keywords were tried with inputs and outputs, which a subclass has not.
            return _NOWHERE if dotted.endswith(".Model.__init__") else _Reached(*owner[:2])
        found = names.reach(owner.found, name)
        if kind != "dot":
            found = names.imported(owner.dotted, name)
        is_member = bool(names.as_class(owner.found).present)
        # Any code may add an attribute to an object, so only those of some release are judged.
        if is_member and (not found.present or name in self._assigned):
            return _NOWHERE
        if self._on_keras_2 and calls.refusals(names, owner.found, name):
            found = found.only(~self._on_keras_2)
        return self._with_chosen_keras(dotted, found)

    def _result_of(self, callee: _Reached) -> _Reached:
        module, _, name = callee.dotted.rpartition(".")
        tail = keras_tail(module)
        is_application = tail is not None and tail.startswith(".applications") and name[0].isupper()
        if tail is not None and (name in _LOADERS or is_application):
            model = f"{module.removesuffix(tail)}.Model"
            found = self._with_chosen_keras(model, self._names.lookup(model)).found
            return _Reached(model, found.without(callee.found.absent), is_instance=True)
        made = self._names.as_class(callee.found)
        if callee.is_instance or not made.present:
            return _NOWHERE
        raising = union(calls.withdrawn(self._names, made).values())
        return _Reached(
            callee.dotted, made.without(raising | callee.found.absent), is_instance=True
        )

    def _with_chosen_keras(self, dotted: str, found: Found) -> _Reached:
        if self._on_keras_2 and f"{dotted}.".startswith("tensorflow.keras."):
            legacy = self._names.lookup(dotted.replace("tensorflow.", "tf_", 1))
            kept, taken = found.only(~self._on_keras_2), legacy.only(self._on_keras_2)
            found = Found((kept | taken).nodes, kept.absent | taken.absent)
        return _Reached(dotted, found)


def _refused_on(availability: Availability, releases: Releases) -> Availability:
    return replace(
        availability,
        present=availability.present & ~releases,
        warned=availability.warned & ~releases,
        absent=availability.absent | releases,
    )
