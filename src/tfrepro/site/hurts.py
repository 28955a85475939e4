"""What each upgrade harms in the surveys, for the head of the upgrade view."""

from itertools import product

from tfrepro.features.compare import risk_words as in_words
from tfrepro.features.compare import risks
from tfrepro.features.compare.risks import Harm, LostModels, LostNames
from tfrepro.features.compare.upgrade import PackageMove
from tfrepro.site.surveys import Surveys


def for_upgrade(surveys: Surveys, columns: list[str]) -> dict[str, object]:
    """Return each harm once, and for each pair of releases their numbers, the worst first."""
    numbers: dict[tuple[str, ...], int] = {}
    pairs = {}
    for old, new in product(columns, repeat=2):
        packages = surveys.packages.moves.get((old, new), ())
        found = risks.of_surveys(
            packages, surveys.names.changes(old, new), surveys.models.between(old, new)
        )
        told = ((*in_words.tell(h).model_dump().values(), _link(surveys, h)) for h in found)
        pairs[f"{old} {new}"] = [numbers.setdefault(each, len(numbers)) for each in told]
    keys = (*in_words.Hurt.model_fields, "link")
    return {
        "headings": in_words.SEVERITIES,
        "most": in_words.MOST_OF_A_KIND,
        "items": [dict(zip(keys, each, strict=True)) for each in numbers],
        "pairs": pairs,
    }


def _link(surveys: Surveys, found: Harm) -> str:
    what = found.what
    if isinstance(what, LostModels):
        return surveys.models.link([what.crossing])
    if isinstance(what, LostNames):
        return "#names"
    assert isinstance(what, PackageMove)
    return next(p.page for p in surveys.packages.packages if p.sheet.probe == what.package)
