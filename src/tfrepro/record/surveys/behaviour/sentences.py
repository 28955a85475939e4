"""Saying in a sentence what one case does differently."""

from tfrepro.record.surveys.behaviour.outcomes import ERROR

_LONGEST_VALUE = 60
_LONGEST_ERROR = 160
# How much to keep of what two long values have in common, before their first difference.
_LEAD_IN = 20


def sentence(title: str, aspect: str, before: str, after: str) -> str:
    """Give a case's title and its change. Long values are cut down to where they differ.

    >>> sentence("Dropout during `fit`", "dropout was on", "True", "False")
    'Dropout during `fit`: "dropout was on" goes from True to False'
    """
    if aspect == ERROR:
        return f"{title}: now raises {_part(after, 0, _LONGEST_ERROR).removesuffix('.')}"
    start = 0
    in_common = 0
    for old, new in zip(before, after, strict=False):
        if old != new:
            break
        in_common += 1
    if in_common > _LONGEST_VALUE - _LEAD_IN and max(len(before), len(after)) > _LONGEST_VALUE:
        start = before.rfind(" ", 0, in_common - _LEAD_IN) + 1
    before, after = _part(before, start, _LONGEST_VALUE), _part(after, start, _LONGEST_VALUE)
    return f'{title}: "{aspect}" goes from {before} to {after}'


def _part(shown: str, start: int, length: int) -> str:
    opening = "…" if start else ""
    ending = "…" if len(shown) > start + length else ""
    return f"{opening}{shown[start : start + length]}{ending}"
