"""What the API survey says of an error about a missing module, attribute or keyword."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, partial
from typing import Literal

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.mentions import Mention, mention_in
from tfrepro.features.diagnose.refusals import Refusal, Refusals
from tfrepro.record.surveys.api import availability as availabilities
from tfrepro.record.surveys.api.aliases import as_written
from tfrepro.record.surveys.api.answer import Answer, explain
from tfrepro.record.surveys.api.availability import Availability
from tfrepro.record.surveys.api.names import ROOTS, Found, Names
from tfrepro.record.surveys.api.public import keras_tail, usual_first
from tfrepro.record.surveys.api.replacements import Replacer

# What a model is an instance of, or gets its methods from.
MODELS = ("Functional", "Trainer", "TensorFlowTrainer")
DATASETS = re.compile(
    r"_?(Batch|Cache|Map|ParallelMap|Prefetch|Range|Repeat|Shuffle|Take|TensorSlice|Zip)Dataset"
)
# Where the things are whose keywords were tried.
_GROUPS = ("", "layers.", "optimizers.", "callbacks.", "models.")
# The best examples, where a message fits every layer or every optimizer.
MOST_USED = (".Adam", ".Dense", ".LSTM", ".InputLayer")
OURS = re.compile(r"tensorflow|keras|\btf\.", re.IGNORECASE)
# They have classes and functions of the same names.
OTHER_LIBRARIES = re.compile(r"\b(torch|sklearn|jax|flax|mxnet|paddle|lightning|xgboost|mlflow)\b")
MOST_MEANINGS = 3


@dataclass(frozen=True)
class NameFact:
    """A name or keyword that some releases have, and others lack."""

    error: LoggedError
    names: Names
    answer: Answer
    # Whether the log shows that this is TensorFlow's or Keras's, and no namesake.
    is_confirmed: bool = True
    # The installed package whose code asked for it.
    asked_by: str | None = None

    @property
    def subject(self) -> str:
        """The name."""
        return self.answer.availability.name

    @property
    def may_lack_more(self) -> bool:
        """Whether it is a module that went and came back, perhaps without what was in it."""
        mention, availability = mention_in(self.error), self.answer.availability
        # The newest release is the highest bit.
        has_hole = "01" in f"{availability.present:b}"
        return has_hole and mention is not None and mention.kind == "import"


@dataclass(frozen=True)
class Hint:
    """A cause that is no matter of versions."""

    error: LoggedError
    names: Names
    cause: Literal["unknown", "not-installed", "not-imported", "shadowed", "broken"]
    answer: Answer


class MissingNames:
    """Looks errors up in the API survey."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._replacer = Replacer(names)
        self._refusals = Refusals(names)
        self._look_up = cache(partial(availabilities.look_up, names))

    def explain(self, error: LoggedError) -> list[NameFact] | list[Hint]:
        """Find what the survey says of an error; nothing, if it is another library's."""
        mention = mention_in(error)
        if mention and mention.kind in ("import", "from", "attribute"):
            return self._in_module(error, mention)
        log = error.before + error.source + error.message
        if OTHER_LIBRARIES.search(log) and not _ends_in_ours(error):
            return []
        refused = list(self._refused(error))
        meanings = refused or (self._by_short_name(mention) if mention else ())
        is_confirmed = bool(refused or OURS.search(log))
        return [self._fact(error, each, is_confirmed) for each in _likeliest(meanings, log)]

    def _in_module(self, error: LoggedError, mention: Mention) -> list[NameFact] | list[Hint]:
        path = as_written(mention.owner)
        root = path.partition(".")[0]
        if root not in ROOTS:
            return self._misspelt_package(error, root) if mention.kind == "import" else []
        dotted = ".".join(filter(None, (path, mention.name)))
        owner, found = self._resolve(mention, path)
        availability = availabilities.of_name(self._names, dotted, found, is_called=False)
        if mention.is_shadowed:
            return [Hint(error, self._names, "shadowed", Answer(availability, ()))]
        if dotted == root:
            return [Hint(error, self._names, "not-installed", Answer(availability, ()))]
        # Only a release that has the module can complain of what is in it.
        lacking = found.absent & owner.present
        is_importable = not lacking & ~self._names.module(dotted).present
        if mention.kind == "attribute" and lacking and is_importable:
            return [Hint(error, self._names, "not-imported", Answer(availability, ()))]
        if found.present and lacking:
            return [self._fact(error, availability)]
        if owner.present & ~found.present & ~found.absent and not lacking:
            return []
        if found.present:
            return [Hint(error, self._names, "broken", Answer(availability, ()))]
        if mention.kind == "attribute" and self._names.module(dotted).present:
            return [Hint(error, self._names, "not-imported", Answer(availability, ()))]
        answer = explain(self._replacer, availability)
        if mention.kind == "import":
            modules = [name for name in answer.spellings if self._names.module(name).present]
            answer = replace(answer, spellings=modules)
        return [Hint(error, self._names, "unknown", answer)] if found.absent else []

    def _resolve(self, mention: Mention, path: str) -> tuple[Found, Found]:
        """Resolve what the error asked of, and what it asked for, in the way that it did."""
        names = self._names
        if mention.kind == "import":
            return names.module(path.partition(".")[0]), names.module(path)
        owner = names.lookup(path)
        found = names.attribute(owner, mention.name)
        is_import = mention.kind == "from"
        return owner, names.lookup(f"{path}.{mention.name}") if is_import else found

    def _misspelt_package(self, error: LoggedError, name: str) -> list[Hint]:
        # A longer name is more likely another package, such as tensorflow_io.
        near = get_close_matches(name.lower(), ROOTS[:2], cutoff=0.88) if "_" not in name else []
        near = [root for root in near if len(name) <= len(root)]
        answer = Answer(Availability(name, None, 0, 0), (), near)
        return [Hint(error, self._names, "unknown", answer)] if near else []

    def _by_short_name(self, mention: Mention) -> Iterator[Availability]:
        """Judge a member or keyword for each public class or function of that name."""
        *_, cls, function = ["", *mention.owner.removesuffix(".__init__").split(".")]
        if mention.kind == "member":
            tails = [f"{function}.{mention.name}"]
        else:
            # Before Python 3.10, a method's error does not name its class.
            tails = [f"{cls}.{function}"] if cls else [function, f"Model.{function}"]
        for tail in tails:
            first, dot, rest = tail.partition(".")
            for path in self._replacer.public.known_as(_public_class(first)):
                if mention.kind == "keyword":
                    yield self._look_up(path + dot + rest, mention.name)
                elif (owner := self._names.as_class(self._names.lookup(path))).present:
                    found = self._names.attribute(owner, rest)
                    yield availabilities.of_name(
                        self._names, f"{path}.{rest}", found, is_called=False
                    )

    def _refused(self, error: LoggedError) -> Iterator[Availability]:
        for refusal in self._refusals.within(error.message):
            if dotted := self.name_of(refusal):
                availability = self._look_up(dotted, refusal.keyword)
                # Otherwise the keyword was refused for what came with it, such as a file format.
                if refusal.releases & (availability.absent | availability.warned):
                    yield availability

    def name_of(self, refusal: Refusal) -> str | None:
        """Find the public name that a node has."""
        first, dot, method = refusal.node.partition(":")[2].partition(".")
        short = f"{_public_class(first)}{dot}{method}"
        if refusal.keyword:
            paths = (f"tensorflow.keras.{group}{short}" for group in _GROUPS)
            return next((path for path in paths if self._names.lookup(path).present), None)
        last = refusal.member or method
        owners = self._replacer.public.leading_to(refusal.node.removesuffix(dot + method))
        return f"{owners[0]}.{last}".rstrip(".") if owners else None

    def _fact(
        self, error: LoggedError, availability: Availability, is_confirmed: bool = True
    ) -> NameFact:
        inside = [f for f in error.frames if re.search(r"(site|dist)-packages/", f)]
        is_installed = bool(inside) and inside[-1] == error.frames[-1] and not availability.keyword
        asked_by = next(iter(error.packages[-1]), None) if is_installed else None
        answer = explain(self._replacer, availability)
        return NameFact(error, self._names, answer, is_confirmed, asked_by)


def _public_class(name: str) -> str:
    """Give the public class that stands for one which only appears in errors."""
    return "Model" if name in MODELS else "Dataset" if DATASETS.fullmatch(name) else name


def _ends_in_ours(error: LoggedError) -> bool:
    return bool(error.packages) and not error.packages[-1].isdisjoint(ROOTS)


def _likeliest(meanings: Iterable[Availability], log: str) -> list[Availability]:
    """Keep the meanings that versions explain: those that the log names, or else the most usual."""
    distinct: dict[tuple[str, str | None], Availability] = {}
    for each in sorted(meanings, key=lambda each: usual_first(each.dotted)):
        if each.present and (each.absent or each.warned):
            short = ".".join(each.dotted.split(".")[-2:]) if keras_tail(each.dotted) else ""
            distinct.setdefault((short, each.keyword), each)
    words = set(re.findall(r"\w+", log))
    named = [each for each in distinct.values() if each.dotted.rpartition(".")[2] in words]
    by_keyword: dict[str | None, Availability] = {}
    common = [each for each in distinct.values() if each.dotted.endswith(MOST_USED)]
    for each in named or common or distinct.values():
        by_keyword.setdefault(each.keyword, each)
    return list(by_keyword.values())[:MOST_MEANINGS]
