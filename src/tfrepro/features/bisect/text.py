"""The report of `tfrepro bisect`, as Markdown to paste into an issue."""

from collections.abc import Sequence
from itertools import groupby

from tfrepro.features.bisect.result import BisectedChange, BisectResult, SweptRelease
from tfrepro.record.text.markdown import escape, fenced, grid
from tfrepro.running import keras_words
from tfrepro.running.measuring import words
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.printed import shortened


def as_markdown(result: BisectResult, command: str) -> str:
    """Write the whole report, ending with the command that repeats it."""
    parts = [f"# {escape(result.title)}", *result.conclusions, *map(escape, result.notices)]
    for known in result.known:
        parts.append(f"This error is that of a known failure: {escape(known.summary)}")
    for variant in dict.fromkeys(each.variant for each in result.sweep):
        parts.append(
            f"## Releases, with the variant {escape(variant)}" if variant else "## Releases"
        )
        sweep = [each for each in result.sweep if each.variant == variant]
        heading = escape(result.package or "TensorFlow")
        if result.measured:
            parts.append(f"{escape(words.title(result.measured))}. {words.ABOUT_RATIOS}")
            parts.append(fenced("\n".join(words.chart(result.measured))))
        else:
            parts.append(_sweep(heading, [each for each in sweep if not each.keras]))
        used = [(each.tf, each.ran_with) for each in sweep if result.package != "keras"]
        parts.append(keras_words.ran_with(used))
        parts.append(keras_words.pip_today(used, "`tfrepro run --today`"))
        parts.append(_sweep("Keras", [each for each in sweep if each.keras]))
        for change in result.changes:
            if change.variant == variant:
                parts += _change(change)
    if result.error is not None:
        parts += ["## The error", fenced(result.error)]
    parts += ["## The script", fenced(result.script, "python")]
    for name, source in result.modules.items():
        parts += [f"{escape(name)}:", fenced(source, "python")]
    parts += ["## To repeat this", fenced(command, "sh")]
    return "\n\n".join(filter(None, parts))


def _word(verdict: Verdict) -> str:
    return "not judged" if verdict is Verdict.OTHER else verdict.value


def _sweep(heading: str, sweep: Sequence[SweptRelease]) -> str:
    """Write a table with one row for each run of releases that behave alike."""

    def behaviour(each: SweptRelease) -> object:
        return each.verdict, each.output, each.detail, each.tf if each.keras else None

    rows = []
    for _, run in groupby(sweep, key=behaviour):
        alike = list(run)
        first, names = alike[0], ", ".join(each.keras or each.version or each.tf for each in alike)
        if first.keras:
            names += f" on TensorFlow {first.tf}"
        output = f"output {first.output} " if first.output else ""
        rows.append([names, _word(first.verdict), f"{output}{escape(first.detail)}".strip()])
    return grid([heading, "Verdict", "Detail"], rows) if rows else ""


def _change(change: BisectedChange) -> list[str]:
    before, after = (side.packages for side in change.sides)
    rows = []
    for name in sorted(before | after):
        mark = "" if before.get(name) == after.get(name) else "changed"
        rows.append([name, before.get(name, "–"), after.get(name, "–"), mark])
    header = ["Package", *(f"{escape(s.label)}: {_word(s.verdict)}" for s in change.sides), ""]
    shown = fenced(shortened(change.diff), "diff") if change.diff else fenced(change.excerpt)
    if change.step:
        header, shown = ["Package", *(escape(side.label) for side in change.sides), ""], ""
    return [
        f"## {change.headline}",
        change.note,
        shown,
        f"<details><summary>Both environments</summary>\n\n{grid(header, rows)}\n\n</details>",
    ]
