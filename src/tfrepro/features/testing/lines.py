"""The lines that the terminal's report and the Markdown report share."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tfrepro.console import count
from tfrepro.features.testing.result import (
    MovedPackage,
    SharedError,
    TestedRelease,
    TestOutcome,
    TestsResult,
)
from tfrepro.record import installing
from tfrepro.running import keras_words
from tfrepro.running.projects.decisions import MoveReason
from tfrepro.verdicts.tests import TestVerdict

_VERDICTS: dict[TestVerdict, str] = {
    "pass": "pass",
    "fail": "fail",
    "other": "not run",
    "skip": "skip",
}
_REASONS: dict[MoveReason, str] = {
    "release": "each release brings its own",
    "forced": "--with asks for it",
    "survey": "that version was not seen to work with this release",
    "conflict": "that version cannot be installed here",
    "import": "an import failed",
}


def tally(outcomes: Iterable[TestOutcome], tf: str) -> str:
    """Count one release's verdicts."""
    own = [outcome for outcome in outcomes if outcome.tf == tf]
    counts = Counter(outcome.verdict for outcome in own if outcome.is_a_test)
    parts = [f"{counts[verdict]} {word}" for verdict, word in _VERDICTS.items() if counts[verdict]]
    text = ", ".join(parts) or "no tests"
    if any(outcome.verdict != "pass" and not outcome.is_a_test for outcome in own):
        return f"{text}, and pytest itself failed"
    return text


def of_release(result: TestsResult, release: TestedRelease) -> str:
    """Give one release's counts, and what Keras 2 rescues; or why it was not tested."""
    if release.problem:
        return f"not tested: {release.problem}"
    text = tally(result.results, release.tf)
    if release.rescued is not None:
        text += f"; {len(release.rescued)} of the {release.retried} pass on Keras 2"
        text += " (TF_USE_LEGACY_KERAS=1, with tf-keras)"
    if release.rescued:
        text += f". {installing.tf_keras(release.tf)}"
    return text


def on_keras(result: TestsResult) -> list[str]:
    """Say which Keras each release ran with, and where pip would install another today."""
    used = [(release.tf, release.ran_with) for release in result.releases]
    sentences = [keras_words.ran_with(used, today=result.today), keras_words.pip_today(used)]
    return [sentence for sentence in sentences if sentence]


def notes_on(release: TestedRelease) -> list[str]:
    """List what moved on a release and why, and then its notices."""
    return [*map(_move, release.moved), *release.notices]


def _move(moved: MovedPackage) -> str:
    text = f"{moved.asked} → {moved.version}: {_REASONS[moved.reason]}"
    return f"{text} ({moved.cause})" if moved.cause else text


def changed_rows(result: TestsResult) -> dict[str, list[TestOutcome]]:
    """Give the tests worth showing: new failures, then other changes, then old failures."""
    rows: dict[str, list[TestOutcome]] = defaultdict(list)
    for outcome in result.results:
        rows[outcome.test].append(outcome)
    names = [each.test for each in (*result.regressions, *result.unchecked, *result.fixes)]
    names += [name for name, row in rows.items() if len({each.verdict for each in row}) > 1]
    names += [each.test for each in result.results if each.verdict in ("fail", "other")]
    return {name: rows[name] for name in names}


def verdict_of(result: TestsResult, outcome: TestOutcome) -> str:
    """Put a verdict into words, with a star if Keras 2 rescues the test."""
    release = next(release for release in result.releases if release.tf == outcome.tf)
    word = _VERDICTS[outcome.verdict]
    return f"{word}*" if outcome.test in (release.rescued or ()) else word


def below_the_grid(result: TestsResult, changed: int, shown: int) -> str:
    """Account for the tests that the grid leaves out, and for its stars."""
    sentences = []
    if changed > shown:
        sentences.append(f"{changed - shown} more changed or failed.")
    if unchanged := len({outcome.test for outcome in result.results}) - changed:
        sentences.append(f"{count(unchanged, 'more test')} passed or skipped alike on each.")
    if any(release.rescued for release in result.releases):
        sentences.append("* passes on Keras 2.")
    return " ".join(sentences)


def tests_of(error: SharedError) -> list[str]:
    """List the tests that met an error, each once."""
    return list(dict.fromkeys(each.test for each in error.tests))


def where(result: TestsResult, error: SharedError) -> str:
    """Say how many tests met an error, and on which releases."""
    affected = {each.tf for each in error.tests}
    releases = ", ".join(release.tf for release in result.releases if release.tf in affected)
    text = f"{count(len(tests_of(error)), 'test')} on {releases}"
    return f"{text}, new" if error.is_new else text
