"""The estimate before a run, against what the run then fetches from the index."""

import random
import shutil

import pytest

from tfrepro.execution import estimate
from tfrepro.execution.session import Session
from tfrepro.features.upkeep import caches
from tfrepro.planning.cells import plan
from tfrepro.planning.options import Options
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.surveys.packages.pairs import PackageRecord


@pytest.mark.parametrize(
    ("earlier", "drop_envs", "times"),
    [("", False, 1), ("", True, 2), ("installed", False, 0), ("pruned", False, 1)],
)
def test_a_package_that_releases_share_is_counted_as_often_as_it_is_fetched(
    cold, index, monkeypatch, earlier, drop_envs, times
):
    index.add("big", "1.0", "2021-01-01", source=f"# {random.randbytes(500_000).hex()}")
    cold.write("matrix.yaml", (cold.root / "matrix.yaml").read_text() + "companions: [big]\n")
    cold.add("a_bug", "pass")
    assert cold("lock", "--tf", "2.8-2.10").status == 0
    shutil.rmtree(cold.cache / "downloads")
    monkeypatch.setenv("TFREPRO_CACHE", str(cold.cache))
    suite = Suite(cold.root)
    if earlier:
        cold.run("--tf", "2.10")
    if earlier == "pruned":
        caches.prune(suite, None, everything=False)
    cells = plan(
        suite.repros, suite.matrix.releases[:2], suite.matrix, Options(), PackageRecord(suite).fits
    )
    with Session(suite, drop_envs=drop_envs) as session:
        expected = estimate.estimate(cells, session, drop_envs)
    index.requests.clear()

    cold.run("--tf", "2.8,2.9", *["--drop-envs"] * drop_envs)

    assert sum(path.startswith("/files/big") for path in index.requests) == times
    assert (expected.to_build, round(expected.download_gb * 1000)) == (2, times)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TFREPRO_CACHE", str(tmp_path))


def disk_gb(tf, repro="range-float-drift", backend="local"):
    suite = Suite(bundled_root())
    releases, repros = [suite.matrix.release(tf)], [suite.catalogue.repros[repro]]
    options = Options(workarounds=False)
    cells = plan(repros, releases, suite.matrix, options, PackageRecord(suite).fits)
    with Session(suite, backend) as session:
        return round(estimate.estimate(cells, session, drop_envs=False).disk_gb, 2)


def test_a_patch_without_a_lock_is_sized_by_its_minor_s(empty_cache):
    assert disk_gb("2.6.1") == disk_gb("2.6.5") < disk_gb("2.19.0") == disk_gb("2.19.1")


def test_a_variant_is_not_charged_for_the_files_that_it_shares(empty_cache):
    plain = disk_gb("2.12.1")
    assert disk_gb("2.12.1", "import-beside-protobuf-4") - plain < 0.05
    assert disk_gb("2.12.1", "eager-tensor-leak") < 1.75 * plain, "on a second Python"
