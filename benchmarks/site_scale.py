"""The site at ten times the catalogue, and `diagnose` on short and long logs.

Run it alone with `python -m benchmarks.site_scale`.
"""

import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.measures import CHECKOUT, TFREPRO, Row, seconds
from tests.features.diagnose import cases
from tests.site.browsers import chromium_path
from tests.support.records import DAY, cell
from tfrepro.environments.locks.store import Locks
from tfrepro.planning.cells import plan_cell
from tfrepro.planning.options import Options
from tfrepro.project.suite import Suite
from tfrepro.record.format import EnvironmentRecord
from tfrepro.record.store import Store, render
from tfrepro.record.surveys.packages.pairs import PackageRecord
from tfrepro.record.update import updated_release

FAILURES = 600
PROGRESS = "2026-03-01 10:11:12 Epoch 3: 120/469 [======>.......] - ETA: 3s - loss: 0.3121\n"
# From a change of a control until the browser has laid out and painted the result.
_TIME_CHANGE = """async ([selector, value]) => {
    const field = document.querySelector(selector);
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await frame();
    const start = performance.now();
    field[field.type === "checkbox" ? "checked" : "value"] = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    while (document.querySelector("[aria-busy=true]")) await frame();
    await frame();
    return performance.now() - start;
}"""
_FILTERS = [("library", "keras2"), ("release", "2.12"), ("q", "layer"), ("open", "1")]


def rows() -> list[Row]:
    with TemporaryDirectory() as folder:
        return [*_site(Path(folder)), *_diagnose(Path(folder))]


def _site(root: Path) -> Iterator[Row]:
    size = f"{FAILURES} failures by {_write_suite(root)} releases"
    took = seconds([*TFREPRO, "site", "out"], root)
    yield Row(f"Build the site, {size}", f"{took:.1f} s", "under 20 s", took < 20)
    if not chromium_path():
        yield Row("Filter that grid", "not measured: no Chromium", "under 100 ms", False)
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto((root / "out" / "index.html").as_uri())
        changes = [[f"[name={name}]", v] for name, value in _FILTERS for v in (value, "")]
        times = [page.evaluate(_TIME_CHANGE, change) for change in changes * 3]
        paste = page.evaluate(_TIME_CHANGE, ["#log", cases.read("federated-2.14")])
    median = statistics.median(times)
    value = f"{median:.0f} ms (slowest {max(times):.0f} ms)"
    yield Row(f"Filter that grid, median of {len(times)}", value, "under 100 ms", median < 100)
    yield Row("Answer a traceback in its box", f"{paste:.0f} ms", "under 1 s", paste < 1000)


def _diagnose(folder: Path) -> Iterator[Row]:
    traceback = cases.LOGS / "untracked-2.8.txt"
    for megabytes in (10, 100):
        log = folder / "long.log"
        with log.open("w") as file:
            file.writelines(PROGRESS for _ in range(megabytes * 10**6 // len(PROGRESS)))
            file.write(traceback.read_text())
        took, peak = _seconds_and_megabytes([*TFREPRO, "diagnose", log])
        value, met = f"{took:.1f} s, {peak:.0f} MB of memory", peak < 100
        yield Row(f"`diagnose` a {megabytes} MB log", value, "under 100 MB of memory", met)


def _write_suite(root: Path) -> int:
    """Copies of the real scripts, variants included, with made-up verdicts in every cell."""
    originals = Suite(CHECKOUT).repros
    for number in range(FAILURES):
        repro = originals[number % len(originals)]
        path = root / "repros" / str(repro.library) / f"{repro.path.stem}_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(repro.source, encoding="utf-8")
    suite, chance = Suite(root, writable=True), random.Random(0)
    store, locks, fits = Store(suite), Locks(suite), PackageRecord(suite).fits
    for release in suite.matrix.releases:
        cells, environments = [], {}
        for repro in suite.repros:
            for variant in repro.rows:
                planned = plan_cell(repro, variant, release, suite.matrix, Options(), fits)
                fields: dict[str, object] = {"variant": planned.row[1]}
                if not planned.skip and (lock := locks.find(planned.spec)):
                    fields["lock"] = lock.digest
                    described = EnvironmentRecord(python=lock.python, packages=lock.versions)
                    environments[lock.digest] = described
                letter = "s" if planned.skip else chance.choice("pppffo")
                cells.append(cell(repro, release.tf, letter, **fields))
        record = updated_release(store.read(release.tf), cells, environments, DAY)
        store.path(release.tf).parent.mkdir(parents=True, exist_ok=True)
        store.path(release.tf).write_text(render(record), encoding="utf-8")
    return len(suite.matrix.releases)


def _seconds_and_megabytes(command: list[str | Path]) -> tuple[float, float]:
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=CHECKOUT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 10**6


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
