"""The files that are derived from the record: the table, the README's excerpt, and the schemas."""

import json
import re
from pathlib import Path

from tfrepro import files, versions
from tfrepro.environments import platforms
from tfrepro.formats import Model
from tfrepro.project.suite import Suite
from tfrepro.render import markdown
from tfrepro.results.model import EdgesRecord, ReleaseRecord
from tfrepro.results.sources import recorded_table
from tfrepro.results.store import Store

# In a README: `<!-- tfrepro table: ID ID ... -->`, the generated rows, `<!-- end of table -->`.
_EXCERPT = re.compile(r"(<!-- tfrepro table:(.*?)-->\n).*?(<!-- end of table -->)", re.DOTALL)


def schemas() -> dict[str, str]:
    models: dict[str, type[Model]] = {
        "release.schema.json": ReleaseRecord,
        "edges.schema.json": EdgesRecord,
    }
    return {name: json.dumps(m.model_json_schema(), indent=1) + "\n" for name, m in models.items()}


def expected_files(suite: Suite) -> dict[Path, str]:
    results = suite.results
    platform = table_platform(suite)
    cpu = recorded_table(suite, platform=platform)
    gpu = recorded_table(suite, platform=platform, device="gpu")
    expected = {results / "README.md": markdown.results_page(cpu, gpu, results, platform)}
    expected |= {results / "schema" / name: text for name, text in schemas().items()}

    def excerpt(block: re.Match[str]) -> str:
        by_repro = {entry.repro: entry for entry in cpu.entries}
        entries = [by_repro[repro] for repro in suite.catalogue.select(block[2].split())]
        rows = markdown.verdict_grid(cpu, entries, suite.root)
        return f"{block[1]}\n{rows}\n\n{markdown.LEGEND}\n\n{block[3]}"

    readme = suite.root / "README.md"
    if readme.is_file() and b"<!-- tfrepro table:" in readme.read_bytes():
        expected[readme] = _EXCERPT.sub(excerpt, files.read_text(readme))
    return expected


def table_platform(suite: Suite) -> str:
    """x86-64 Linux, unless the suite has only ever been recorded on this machine's platform."""
    results = suite.results
    only_here = (results / platforms.current()).exists() and not (
        results / platforms.LOCKED
    ).exists()
    return platforms.current() if only_here else platforms.LOCKED


def validate_inputs(suite: Suite) -> None:
    for device in ("cpu", "gpu"):
        store = Store(suite, table_platform(suite), device)
        for tf in (*suite.matrix.columns, versions.NIGHTLY):
            store.read(tf)
        for repro in suite.repros:
            store.read_edges(repro.id)


def outdated(suite: Suite) -> list[Path]:
    return [
        path
        for path, text in expected_files(suite).items()
        if not path.is_file() or files.read_text(path, limit=100 * files.MEGABYTE) != text
    ]


def refresh(suite: Suite) -> None:
    # Held while reading too, or the slower of two runs would write a table without the other's.
    with files.write_lock(suite.results / "README.md"):
        for path, text in expected_files(suite).items():
            files.write_text(path, text)
