"""What the API survey says of an error about a missing module, attribute or keyword."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches

from tfrepro import versions
from tfrepro.features.diagnose.cautions import DECAY_IS_DROPPED
from tfrepro.features.diagnose.caveats import minors
from tfrepro.features.diagnose.look_ups import Question, Request, capitals, remedies
from tfrepro.features.diagnose.rules import AFTER_ITS_PACKAGE, Fact, Hint, fact, hint
from tfrepro.record import installing
from tfrepro.record.surveys.api import availability as availabilities
from tfrepro.record.surveys.api import words
from tfrepro.record.surveys.api.aliases import as_written
from tfrepro.record.surveys.api.answer import Answer, explain
from tfrepro.record.surveys.api.availability import Availability
from tfrepro.record.surveys.api.description import describe
from tfrepro.record.surveys.api.names import ROOTS, Found, Names
from tfrepro.record.surveys.api.public import keras_tail, usual_first
from tfrepro.record.surveys.api.replacements import replacer_of
from tfrepro.record.surveys.rewrites import fixes
from tfrepro.record.surveys.rewrites.offers import OfferedFix

# Classes that appear only in errors, each with the public class that stands for them.
PUBLIC_CLASSES = (
    ("^(?:Functional|Trainer|TensorFlowTrainer)$", "Model"),
    (
        "^_?(?:Batch|Cache|Map|ParallelMap|Prefetch|Range|Repeat|Shuffle|Take|TensorSlice|Zip)"
        "Dataset$",
        "Dataset",
    ),
)
# The best examples, where a message fits every layer or every optimizer.
MOST_USED = (".Adam", ".Dense", ".LSTM", ".InputLayer")
_MOST_MEANINGS = 3
_AN_EXAMPLE = "The log does not show which class was used, so this one is an example."


def missing_names(question: Question) -> list[Fact | Hint]:
    """Answer the requests of the rules in `sources/names.py`."""
    names = question.record.names
    refusals = [each for each in question.requests if each.values["how"] == "refusal"]
    # What Python's own message says, if the error has one.
    said = next((each.values for each in question.requests if each not in refusals), None)
    if said and said["how"] in ("import", "from", "attribute"):
        answer = _in_module(question, said)
        return [answer] if answer else []

    meanings = [meaning for refusal in refusals for meaning in _refused(names, refusal)]
    is_doubtful = False
    if said and not meanings:
        meanings, is_doubtful = list(_by_short_name(names, said)), "doubtful" in said
    error = question.error
    answers: list[Fact | Hint] = []
    log = f"{error.before}\n{error.all_source}\n{error.message}"
    for meaning in _likeliest(meanings, log):
        answers.append(found := _fact(question, meaning))
        if refusals and _is_an_example(meaning, meanings, log):
            found["cause"] += f" {_AN_EXAMPLE}"
            found["details"].append(_AN_EXAMPLE)
        if is_doubtful:
            found["cause"] = f"If the object comes from TensorFlow or Keras: {found['cause']}"
            found["details"].append(
                "This applies only if the object comes from TensorFlow or Keras."
            )
    return answers


def unknown_object(question: Question) -> Iterator[Hint]:
    """Say whether any Keras has the layer, loss or the like that a model's file names."""
    from tfrepro.record.surveys.models.words import CHECK  # Slow to import.

    names, name = question.record.names, question.requests[0].values["name"]
    modules = (node for node in names.subjects("members") if "keras" in node and ":" not in node)
    if any(name in names.members_like(module, name) for module in modules):
        yield hint(
            f"Some releases of Keras have a `{name}` of their own. Unless yours is a"
            f" namesake, another Keras may have saved the file: {CHECK}"
        )
    else:
        yield hint(
            f"No Keras that was measured has `{name}`, so it is custom code or a misspelling."
            " Import the code that defines it, and give it to the loader:"
            f" `load_model(path, custom_objects={{'{name}': {name}}})`."
        )


def public_class(name: str) -> str:
    """Give the public class that stands for a class which appears only in errors."""
    for pattern, public in PUBLIC_CLASSES:
        name = re.sub(pattern, public, name)
    return name


def _in_module(question: Question, said: Mapping[str, str]) -> Fact | Hint | None:
    """Explain a failed import, or an attribute that a module lacks."""
    how, path = said["how"], as_written(said["owner"].strip("."))
    root = path.partition(".")[0]
    if root not in ROOTS:
        return _misspelt_package(question, root) if how == "import" else None
    names = question.record.names
    dotted = path if how == "import" else f"{path}.{said['name']}"
    owner, found = _resolve(names, how, path, dotted)
    availability = availabilities.of_name(names, dotted, found, is_called=False)
    which_file = f"`print({root}.__file__)` shows which one Python loads."
    not_imported = hint(f"`{dotted}` is a module that has to be imported: add `import {dotted}`.")
    if "shadowed" in said:
        return hint(
            f"A file or folder of your own called {root} seems to hide the real package, or"
            f" {root} failed halfway through its import. {which_file}"
        )
    if dotted == root:
        advice = installing.missing_package(root, question.tf)
        return hint(f"{root} is not installed for the Python that ran this. {advice}")

    # Only a release that has the module can complain of what is in it.
    lacking = found.absent & owner.present
    is_importable = not lacking & ~names.module(dotted).present
    if how == "attribute" and lacking and is_importable:
        return not_imported
    if found.present and lacking:
        of_releases = _fact(question, availability, is_import=how == "import")
        if how != "import" and of_releases["library"] is None:
            capitals.correct(of_releases, question, dotted, found)
        return of_releases
    is_partly_unmeasured = owner.present & ~found.present & ~found.absent
    if is_partly_unmeasured and not lacking:
        return None
    if found.present:
        return _in_every_release(question, dotted, which_file)
    if how == "attribute" and names.module(dotted).present:
        return not_imported
    if not found.absent:
        return None
    answer = explain(replacer_of(names), availability)
    if how == "import":
        modules = [name for name in answer.spellings if names.module(name).present]
        answer = replace(answer, spellings=modules)
    return _in_no_release(names, answer)


def _in_every_release(question: Question, dotted: str, which_file: str) -> Hint:
    """Explain the lack of a name that every measured release has."""
    root, first = dotted.partition(".")[0], versions.minor(question.record.names.releases[0])
    mixed = f"the installation is broken, mixed or hidden by a file called {root}.py"
    is_new_enough = bool(question.tf and versions.within(question.tf, f">={first}"))
    # The releases before the first measured one have no wheels for Python 3.8.
    is_new_enough = is_new_enough or bool(
        question.python and versions.within(question.python, ">=3.8")
    )
    if is_new_enough or root == "tf_keras":
        return hint(
            f"Every release that could give this error has `{dotted}`, so {mixed}. {which_file}"
            " Otherwise install it again in a new environment."
        )
    return hint(
        f"Every release from {first} on that could give this error has `{dotted}`. If `python -m"
        f" pip list` shows an older one, upgrade it. If not, {mixed}. {which_file}"
    )


def _resolve(names: Names, how: str, path: str, dotted: str) -> tuple[Found, Found]:
    """Resolve the module that was asked, and what it was asked for, as the failed code did."""
    if how == "import":
        return names.module(path.partition(".")[0]), names.module(path)
    owner = names.lookup(path)
    if how == "from":
        return owner, names.lookup(dotted)
    return owner, names.attribute(owner, dotted.rpartition(".")[2])


def _misspelt_package(question: Question, name: str) -> Hint | None:
    # A longer name is more likely another package, such as tensorflow_io.
    near = get_close_matches(name.lower(), ROOTS[:2], cutoff=0.88) if "_" not in name else []
    near = [root for root in near if len(name) <= len(root)]
    if not near:
        return None
    return _in_no_release(question.record.names, Answer(Availability(name, None, 0, 0), (), near))


def _in_no_release(names: Names, answer: Answer) -> Hint:
    name = answer.availability.name
    if answer.attribute_only:
        root = name.partition(".")[0]
        return hint(
            f"`{name}` cannot be imported by that path. Write `import {root}`, and then `{name}`."
        )
    return hint(
        " ".join([f"No release that was measured has `{name}`.", *words.details(names, answer)])
    )


def _by_short_name(names: Names, said: Mapping[str, str]) -> Iterator[Availability]:
    """Judge a member or a keyword, for each public class or function of the name in the error."""
    *above, last = said["owner"].strip(".").removesuffix(".__init__").split(".")
    if said["how"] == "member":
        tails = [f"{last}.{said['name']}"]
    elif above:
        tails = [f"{above[-1]}.{last}"]
    else:
        # Before Python 3.10, a method's error does not name its class.
        tails = [last, f"Model.{last}"]
    for tail in tails:
        first, dot, rest = tail.partition(".")
        for path in replacer_of(names).public.known_as(public_class(first)):
            if said["how"] == "keyword":
                yield availabilities.look_up(names, path + dot + rest, said["name"])
            elif (owner := names.as_class(names.lookup(path))).present:
                found = names.attribute(owner, rest)
                yield availabilities.of_name(names, f"{path}.{rest}", found, is_called=False)


def _refused(names: Names, refusal: Request) -> Iterator[Availability]:
    """Judge all that one of Keras's own messages may be about."""
    said = refusal.values.get("said", "")
    for meaning in refusal.arguments:
        for word in re.findall(r"'(\w+)'", said) or [said]:
            keyword = word if meaning["keyword"] == "*" else meaning["keyword"]
            found = availabilities.look_up(names, meaning["name"].replace("*", word), keyword)
            # Otherwise the keyword was refused for what came with it, such as a file format.
            if names.bits(meaning["releases"]) & (found.absent | found.warned):
                yield found


def _likeliest(meanings: Iterable[Availability], log: str) -> list[Availability]:
    """Keep the meanings that versions explain: those that the log names, or else the most usual."""
    distinct: dict[tuple[str, str | None], Availability] = {}
    for each in sorted(meanings, key=lambda each: usual_first(each.dotted)):
        if each.present and (each.absent or each.warned):
            short = ".".join(each.dotted.split(".")[-2:]) if keras_tail(each.dotted) else ""
            distinct.setdefault((short, each.keyword), each)
    logged_words = set(re.findall(r"\w+", log))
    named = [each for each in distinct.values() if each.dotted.rpartition(".")[2] in logged_words]
    common = [each for each in distinct.values() if each.dotted.endswith(MOST_USED)]
    by_keyword: dict[str | None, Availability] = {}
    for each in named or common or distinct.values():
        by_keyword.setdefault(each.keyword, each)
    return list(by_keyword.values())[:_MOST_MEANINGS]


def _is_an_example(meaning: Availability, meanings: Iterable[Availability], log: str) -> bool:
    """Say whether the log leaves a class unnamed, and the message fits other classes as well."""
    short_name = meaning.dotted.rpartition(".")[2]
    if not short_name[:1].isupper() or re.search(rf"\b{re.escape(short_name)}\b", log):
        return False
    alike = (each for each in meanings if each.keyword == meaning.keyword)
    return any(not each.dotted.endswith(f".{short_name}") for each in alike)


def _fact(question: Question, availability: Availability, *, is_import: bool = False) -> Fact:
    names, error, subject = question.record.names, question.error, availability.name
    explained = explain(replacer_of(names), availability)
    details = list(words.details(names, explained))
    if error.type and not availability.absent:
        details.append(
            "Yours is an error, where the survey saw only a warning. It tried one value, with each"
            " release's own Keras; another value or Keras may be refused."
        )
    present = names.listed(availability.present)
    if is_import and _went_and_came_back(present, names.releases):
        details.append(
            "Where it is back, it may hold other things. Give `tfrepro api` the whole import line."
        )
    if ".optimizers.legacy." in subject:
        details.append(DECAY_IS_DROPPED)
    headline = words.headline(names, availability)
    answer = fact("api", subject, headline, details, AFTER_ITS_PACKAGE)
    answer["measured"] = minors(names.listed(availability.present | availability.absent))
    answer["unaffected"] = minors(names.listed(availability.present & ~availability.warned))
    remedies.add_to(answer, question, describe(names, explained), availability.dotted)
    answer["fixes"] = [fix.model_dump(mode="json") for fix in _fixes(question, availability)]
    return answer


def _fixes(question: Question, availability: Availability) -> list[OfferedFix]:
    """Find the fixes for a name. If it is a lost module, the line of code may say what in it."""
    candidates = [availability.name]
    last = re.escape(availability.dotted.rpartition(".")[2])
    written = re.search(rf"\b{last}((?:\.\w+)*)(?: import (\w+))?", question.error.source)
    if written and not availability.keyword:
        for part in filter(None, [*written[1].split("."), written[2]]):
            candidates.append(f"{candidates[-1]}.{part}")
    for name in candidates:
        if found := fixes.for_name(question.record, name):
            return found
    return []


def _went_and_came_back(present: list[str], releases: list[str]) -> bool:
    return releases.index(present[-1]) - releases.index(present[0]) >= len(present)
