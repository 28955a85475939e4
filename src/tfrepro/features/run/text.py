"""The report of `tfrepro run`, for a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tfrepro import versions
from tfrepro.console import Part, Terminal, count
from tfrepro.features.run import next_step
from tfrepro.features.run.result import CellResult, Gap, KnownError, RunResult
from tfrepro.planning.cells import row_name
from tfrepro.record.surveys.rewrites import offers
from tfrepro.record.text.ranges import STATUSES
from tfrepro.record.text.terminal import STYLES
from tfrepro.running import keras_words
from tfrepro.running.measuring import words
from tfrepro.running.measuring.result import Measured
from tfrepro.verdicts.judge import Verdict
from tfrepro.verdicts.printed import VARYING_OUTPUT, shortened
from tfrepro.versions import ReleaseSet

# Beyond this many rows, a known failure's message and a declared skip's reason are only noise.
FEW_ROWS = 12
FEW_LINES = 20
_DIFF_STYLES = {"-": "red", "+": "green", "@": "dim"}
# What `other` means depends on what the script was to show.
_OTHER = {"repro": "other", "with signature": "other error", "plain": "not run"}
_UNMET = "--expect pass is not met: "
_GAPS: dict[Gap, str] = {
    "nothing checked": "Nothing was checked: no script passed or failed on any release.",
    "nothing to run": f"{_UNMET}there was nothing to run.",
    "skipped": f"{_UNMET}a script was skipped. A skip counts only if the script asks for it, runs"
    " on another release, and leaves no release of --tf unchecked.",
    "output varies": f"{_UNMET}output that varies cannot be shown to be the same.",
    "no output": f"{_UNMET}a script printed nothing to compare. Only standard output is compared.",
    "one release": f"{_UNMET}--measure had only one release, so nothing was compared.",
}


def show(out: Terminal, result: RunResult) -> None:
    """Print the verdicts, their reasons, and what differs from the recorded ones."""
    _show_grid(out, result)
    _show_ranges(out, result)
    _show_details(out, result)
    _show_known_errors(out, result)
    _show_notices(out, result)
    _show_outputs(out, result)
    if result.known_bugs is None:
        _show_failed_workarounds(out, result)
    else:
        _show_known_bugs(out, result)
    _show_changes(out, result)
    _show_totals(out, result)
    _show_keras(out, result)
    for measured in result.measured:
        _show_measured(out, measured)
    for gap in result.gaps:
        out.say(_GAPS[gap])
    not_passed = (each for each in result.results if each.log and each.verdict is not Verdict.PASS)
    if any(each.verdict is Verdict.OTHER or each.compared == "no" for each in not_passed):
        out.say(f"Full logs are in {result.logs}.")
    out.say(f"Next: {next_step.after(result)}")


def word_for(verdict: Verdict, script: str) -> str:
    """Put a verdict on one kind of script into words."""
    return _OTHER[script] if verdict is Verdict.OTHER else verdict.value


def _name(each: CellResult) -> str:
    return row_name((each.repro, each.variant))


def _span(result: RunResult, releases: Iterable[str]) -> str:
    return ReleaseSet(map(versions.column, releases)).describe(result.matrix)


def _rows(result: RunResult) -> dict[tuple[str, str | None], list[CellResult]]:
    """Group the results by script and variant, with a script's variants side by side."""
    by_script: dict[str, dict[str | None, list[CellResult]]] = defaultdict(dict)
    for each in result.results:
        by_script[each.repro].setdefault(each.variant, []).append(each)
    rows = {}
    for repro, variants in by_script.items():
        for variant, results in variants.items():
            rows[repro, variant] = results
    return rows


def _show_grid(out: Terminal, result: RunResult) -> None:
    columns = list(ReleaseSet(versions.column(each.tf) for each in result.results))
    rows: list[tuple[str, dict[str, Part]]] = []
    previous = None
    for (repro, variant), results in _rows(result).items():
        name = f"  ↳ {variant}" if repro == previous else row_name((repro, variant))
        verdicts: dict[str, Part] = {}
        for each in results:
            word = word_for(each.verdict, each.script)
            verdicts[versions.column(each.tf)] = (word, STYLES[each.verdict])
        rows.append((name, verdicts))
        previous = repro
    out.grid({tf: versions.label(tf, result.matrix) for tf in columns}, rows)


def _show_ranges(out: Terminal, result: RunResult) -> None:
    if not result.ranges:
        return
    rows = []
    for each in result.ranges:
        status = STATUSES[each.status] if each.status else ""
        rows.append([row_name((each.repro, each.variant)), each.appeared, each.fixed, status])
    has_status = any(each.status for each in result.ranges)
    out.say()
    out.table(["", "Appeared", "Fixed", "Recorded status" if has_status else ""], rows)


def _show_details(out: Terminal, result: RunResult) -> None:
    """Say why each result came out as it did, once for each distinct reason."""
    rows = _rows(result)
    explained = {Verdict.OTHER, Verdict.ERROR}
    if len(rows) <= FEW_ROWS or any(each.script == "plain" for each in result.results):
        explained |= {Verdict.FAIL, Verdict.FLAKY, Verdict.SKIP}
    if result.expect or any(each.compared in ("no", "limited") for each in result.results):
        explained.add(Verdict.SKIP)

    names_by_reason: dict[tuple[Verdict, str, str, str], list[str]] = defaultdict(list)
    for row, results in rows.items():
        releases: dict[tuple[Verdict, str], list[str]] = defaultdict(list)
        for each in results:
            if each.verdict in explained:
                releases[each.verdict, each.detail].append(each.tf)
        for (verdict, detail), found in releases.items():
            word = word_for(verdict, results[0].script)
            names_by_reason[verdict, word, _span(result, found), detail].append(row_name(row))
    if names_by_reason:
        out.heading("Details")
    for (verdict, word, span, detail), names in names_by_reason.items():
        who = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
        out.say("  ", (word, STYLES[verdict]), f" {who} on {span}: {detail}")


def _show_known_errors(out: Terminal, result: RunResult) -> None:
    """Explain each place at which a user's script stopped, once for the releases that agree."""
    releases: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for error in result.known_errors:
        place = error.file
        if error.cell:
            place += f":cell {error.cell}"
        if error.line:
            place += f":{error.line}"
        releases[place, tuple(_explanation(error))].append(error.tf)
    if releases:
        out.heading("Known errors")
    for (place, lines), found in releases.items():
        out.say("  ", (place, "bold"), f" on {_span(result, found)}:")
        for line in lines:
            out.paragraph(line, indent="    ")


def _explanation(error: KnownError) -> Iterator[str]:
    for match in error.matches:
        fixes = offers.on_releases(match.fixes, [error.tf])
        for fix in fixes:
            yield f"Fix: {offers.in_words(fix)}"
        yield f"{match.title}; see `tfrepro show {match.repro}`."
        if match.workarounds and not fixes:
            yield f"Workaround: {match.workarounds[0].text} ({match.workarounds[0].status})"
    for fact in error.facts:
        fixes = offers.on_releases(fact.fixes, [error.tf])
        for fix in fixes:
            yield f"Fix: {offers.in_words(fix)}"
        yield f"{fact.subject}: {fact.headline}"
        if not fixes:
            yield from fact.details


def _show_notices(out: Terminal, result: RunResult) -> None:
    releases: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in result.results:
        for notice in each.notices:
            releases[_name(each), notice].append(each.tf)
    if releases:
        out.heading("Notices")
    for (name, notice), found in releases.items():
        out.say(f"  {name} on {_span(result, found)}: {notice}")


def _show_outputs(out: Terminal, result: RunResult) -> None:
    for group in result.outputs:
        name = row_name((group.repro, group.variant))
        if group.diff:
            out.heading(f"On {_span(result, group.tf)}, {name} prints, against the group above:")
            for line in shortened(group.diff).split("\n"):
                out.say((f"  {line}", _DIFF_STYLES.get(line[:1], "")))
            continue
        out.heading(f"On {_span(result, group.tf)}, {name} prints:")
        lines = (group.output or "(nothing on standard output)").split("\n")
        for line in lines[:FEW_LINES]:
            out.say(f"  {line}")
        if len(lines) > FEW_LINES:
            out.say(f"  ... and {len(lines) - FEW_LINES} more lines")
    if any(group.varies for group in result.outputs):
        out.say(f"\nWhere you see LOW..HIGH or {{a|b}}, {VARYING_OUTPUT}.")


def _show_measured(out: Terminal, measured: Measured) -> None:
    out.heading(f"{row_name((measured.repro, measured.variant))}: {words.title(measured)}")
    for line in words.chart(measured):
        out.say(f"  {line}")
    if any(step.ratio for step in measured.steps):
        out.say((f"  {words.ABOUT_RATIOS}", "dim"))
    out.say()
    sentences = [words.change(step, measured) for step in measured.changes]
    for sentence in [*(sentences or [words.no_change(measured)]), *words.caveats(measured)]:
        out.paragraph(sentence, indent="")


def _show_known_bugs(out: Terminal, result: RunResult) -> None:
    bugs = result.known_bugs or ()
    # The pass of a user's own script rules out no known bug.
    if tried := {each.repro for each in result.results if each.script == "repro" and each.trials}:
        out.heading(f"Known bugs in this environment: {len(bugs)} of {len(tried)} tried")
    for bug in bugs:
        out.say("\n", (bug.repro, "bold"), f": {bug.title}")
        for advice in bug.workarounds:
            out.paragraph(f"Workaround: {advice.text} ({advice.status})")
        if not bug.workarounds:
            out.paragraph(f"Workaround: {bug.no_workaround or 'none is known.'}")


def _show_failed_workarounds(out: Terminal, result: RunResult) -> None:
    """Show those of new results only, since `show` already says which of the others do not help."""
    lines = []
    for each in result.results:
        for name, verdict in each.workarounds.items():
            is_news = each.compared != "recorded" and verdict is not Verdict.PASS
            if is_news or verdict is Verdict.ERROR:
                detail = each.workaround_details[name]
                lines.append(f"  {_name(each)} {name} on {each.tf}: {verdict}: {detail}")
    if lines:
        out.heading("Workarounds that did not work")
        out.say("\n".join(lines))


def _show_changes(out: Terminal, result: RunResult) -> None:
    changed = [each for each in result.results if each.changes]
    if changed:
        out.heading("Differs from the saved results")
    for each in changed:
        for change in each.changes:
            what = f"{_name(each)} {change.workaround}" if change.workaround else _name(each)
            why = "with the same script and lock"
            if change.following:
                why = f"after a change of {' and '.join(change.following)}"
            out.say(f"  {what} on {each.tf}: {change.before} -> {change.after}, {why}")


def _show_keras(out: Terminal, result: RunResult) -> None:
    """Name the Keras of the user's own scripts. A repro's is in its lock, unless with `--today`."""
    used = []
    for each in result.results:
        if each.script != "repro" or result.today:
            used.append((versions.label(each.tf, result.matrix), each.ran_with))
    for line in (keras_words.ran_with(used, today=result.today), keras_words.pip_today(used)):
        if line:
            out.paragraph(line, indent="")


def _show_totals(out: Terminal, result: RunResult) -> None:
    in_order = sorted(result.results, key=lambda each: list(Verdict).index(each.verdict))
    tallies = Counter(word_for(each.verdict, each.script) for each in in_order)
    tally = ", ".join(f"{number} {word}" for word, number in tallies.items())
    out.say(f"\n{count(len(result.results), 'result')}: {tally or 'none'}.")
    compared = Counter(each.compared for each in result.results)
    if limited := compared["limited"]:
        out.say(f"{limited} depended on --timeout or --memory: neither compared nor recorded.")
    if any(each.changes for each in result.results):
        return
    if compared["recorded"]:
        out.say("Nothing differs from the saved results.")
    if compared["new"]:
        out.say(f"{compared['new']} had no up-to-date saved result to compare with.")
