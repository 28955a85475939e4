"""What `diagnose` answers to each error of the models survey."""

from tfrepro.features.diagnose import loads
from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.record.surveys.models.crossings import ModelRecord
from tfrepro.record.surveys.models.pages import ModelPages
from tfrepro.site.box.cards import Cards
from tfrepro.site.box.regexes import Digest
from tfrepro.site.box.regexes import for_script as regex
from tfrepro.verdicts.loads import CALLING, CAUSE, PARTICULARS, WIDTH

_END = "\N{PILCROW SIGN}"
_MISTAKES = "|".join(known.pattern for known in loads.MISTAKES.values())
# The innermost cause, sentence by sentence. Nothing is left of what a mistake gives too.
SENTENCES = Digest(
    [
        *PARTICULARS,
        (rf"^.*(?:{CAUSE.pattern}| \.\.\. )", ""),
        (rf"^.*(?:{_MISTAKES}).*", ""),
        (rf"^ ?(.{{1,{WIDTH}}})(?: .*)?$", r"\1"),
        (loads.PARTICULAR.pattern, r" \1"),
        (r"^\w+(?:Error|File): ", ""),
        (r"\.\s+(?=[A-Z])|$", f" {_END} "),
    ],
    rf"[a-z0-9_]+|{_END}",
)
_LOADING = 'File "site-packages/keras/saving/any.py", line 1\n'


def for_script(record: ModelRecord, pages: ModelPages, cards: Cards) -> dict[str, object]:
    """Return how each error starts, with its card, and what shows that a model was loaded."""
    known = loads.LoadErrors(record)
    causes = (d.removeprefix(CALLING).split(" ... ")[-1] for d in sorted(known.details))
    errors = []
    for start, cause in {_start(cause): cause for cause in causes}.items():
        fact = known.fact(LoggedError(1, "", cause, _LOADING)) if start != f"{_END} " else None
        if fact and not fact.mistake and (link := pages.link(fact.cells)):
            errors.append((start, cards.add(fact, link)))
    return {
        "sentences": SENTENCES.for_script(),
        "cause": regex(CAUSE),
        "loading": regex(loads.LOADING),
        "telling": regex(loads.TELLING),
        "packages": sorted(loads.LOADERS),
        "errors": errors,
    }


def _start(cause: str) -> str:
    """Keep the first sentence; and the second, where it lists the formats that are supported."""
    sentences = SENTENCES.of(cause).split(_END)
    kept = 2 if cause.partition(loads.UNSUPPORTED)[1] else 1
    return _END.join(sentences[:kept]) + f"{_END} "
