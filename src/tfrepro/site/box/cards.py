"""Facts that `diagnose` gave while the site was built, each kept once."""

from tfrepro.features.diagnose.explanations import tell
from tfrepro.features.diagnose.facts import Fact


class Cards:
    """Numbers the facts, so that many errors can refer to one."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, ...], int] = {}

    def add(self, fact: Fact, link: str) -> int:
        """Keep a fact's words with the page of its evidence, and return its number."""
        told = tell(fact)
        card = (told.kind, told.subject, link, told.summary)
        return self._numbers.setdefault(card, len(self._numbers))

    def for_script(self) -> list[dict[str, str]]:
        """List the cards by their numbers."""
        keys = ("kind", "subject", "link", "summary")
        return [dict(zip(keys, card, strict=True)) for card in self._numbers]
