"""How the box reads which name an error misses. The API survey is then asked in the browser."""

from collections import defaultdict

from tfrepro.features.diagnose import mentions, missing
from tfrepro.features.diagnose.refusals import Refusal, Refusals
from tfrepro.record.surveys.api.names import Names, Releases
from tfrepro.record.surveys.api.public import usual_first
from tfrepro.site.box.regexes import for_script as regex


def for_script(names: Names) -> dict[str, object]:
    """Return Python's messages as patterns, and Keras's with the names that gave each."""
    known = missing.MissingNames(names)
    meanings: dict[str, dict[tuple[str, str | None], Releases]] = {}
    for sentence, subjects in Refusals(names).sentences.items():
        meanings[sentence] = defaultdict(int)
        for subject, releases in (each for each in subjects if not each[0]["lazy"]):
            node, keyword = subject["node"].removesuffix(".__init__"), subject["keyword"] or None
            if dotted := known.name_of(Refusal(node, releases, keyword)):
                meanings[sentence][dotted, keyword] |= releases
    listed = sorted({dotted for each in meanings.values() for dotted, _ in each}, key=usual_first)
    place = {dotted: number for number, dotted in enumerate(listed)}
    return {
        "mentions": [(kind, regex(pattern)) for kind, pattern in mentions.MESSAGES.items()],
        "ellipses": mentions.ELLIPSES,
        "shadowed": regex(mentions.SHADOWED),
        "others": regex(missing.OTHER_LIBRARIES),
        "ours": regex(missing.OURS),
        "classes": [
            (regex(f"^(?:{'|'.join(missing.MODELS)})$"), "Model"),
            (regex(f"^(?:{missing.DATASETS.pattern})$"), "Dataset"),
        ],
        "names": listed,
        "most_used": missing.MOST_USED,
        "refusals": [
            (sentence, [(place[name], keyword, f"{on:x}") for (name, keyword), on in each.items()])
            for sentence, each in meanings.items()
        ],
    }
