"""What is missing from a repro's recorded results, in a catalogue that covers every release."""

from collections.abc import Iterator

from packaging.version import Version

from tfrepro import versions
from tfrepro.formats import package_name
from tfrepro.record.advice import advice_for
from tfrepro.record.table import Entry, TableRow
from tfrepro.verdicts.judge import Verdict


def gaps(entry: Entry) -> Iterator[str]:
    """Yield a message for each result that a repro lacks, or that contradicts its claims."""
    repro = entry.repro
    # The CUDA build is gigabytes a release, so such a row may be measured on only some.
    may_be_partial = repro.needs_gpu or repro.settings.build == "cuda"
    for row in entry.rows:
        columns = set(row.matrix_columns)
        wanted = columns & row.cells.keys() if may_be_partial else columns
        if missing := wanted - row.verdicts.keys():
            command = f"tfrepro run {repro.id} --tf all"
            yield f"{row.name} is not recorded on {row.span(list(missing))}; run `{command}`"
            return
    verdicts = {verdict for row in entry.rows for verdict in row.verdicts.values()}
    if repro.needs_gpu and verdicts <= {Verdict.SKIP}:
        return
    if not entry.has_failed:
        yield "fails on no release; mend it or drop it"
    elif repro.workarounds and not any(advice.works_on for advice in advice_for(entry)):
        yield "no workaround works on a release that has the bug"
    default, *variants = entry.rows
    if default.ends_in_another_error and not default.is_open:
        yield "passes, and later breaks in another way; add that error's signature, or mend it"
    has_tf_keras = any(variant.is_on_tf_keras for variant in repro.settings.variants)
    if "keras" in repro.source and _ends_with_keras_2(default) and not has_tf_keras:
        yield "Keras 3 may only hide it; add a variant that sets TF_USE_LEGACY_KERAS"
    if repro.kind == "conflict":
        for row in variants:
            if untried := _untried(default, row):
                yield f"{row.name} leaves out {row.span(untried)}, where it may fail; widen `tf`"


def _version(row: TableRow, tf: str, package: str) -> Version | None:
    """The minor version of a package that a cell ran with."""
    environment = row.environment(tf)
    found = environment and environment.packages.get(package)
    return Version(versions.minor(found)) if found else None


def _ends_with_keras_2(row: TableRow) -> bool:
    """Whether the failure is last seen just before the first release that has Keras 3."""
    keras = {tf: _version(row, tf, "keras") for tf in sorted(row.verdicts, key=versions.order)}
    majors = {tf: version.major for tf, version in keras.items() if version}
    last = [tf for tf, major in majors.items() if major == 2][-1:]
    ends = [found.last_bad for found in row.failure_ranges]
    return 3 in majors.values() and any(tf in ends for tf in last)


def _untried(default: TableRow, row: TableRow) -> list[str]:
    """The releases that a variant leaves out, though they come with older packages than its own."""
    assert row.variant
    oldest_forced: dict[str, Version] = {}
    for package in map(package_name, row.variant.forced):
        used = [_version(row, tf, package) for tf in row.verdicts]
        if any(used):
            oldest_forced[package] = min(filter(None, used))
    untried = []
    for tf in filter(row.is_left_out, row.verdicts):
        for package, forced in oldest_forced.items():
            contemporary = _version(default, tf, package)
            if contemporary and contemporary < forced:
                untried.append(tf)
                break
    return untried
