"""A cache in a folder that also holds the user's files."""

import os
import shutil

import pytest
from platformdirs import user_cache_path

from tfrepro import cache, cache_migration
from tfrepro.environments import folders, inventory
from tfrepro.features.upkeep import caches

THEIRS = [
    "logs/20240101-120000-7/events",
    "projects/thesis/model.h5",
    "shared/notes.txt",
    "sources/main.c",
    "trials/2.8.1/scores.csv",
    "envs/2.8.1-gpu/pyvenv.cfg",
    "pythons/3.9/README",
    "locks/0123456789abcdef.txt",
]


def add_files(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
        # Old enough for the clean-up of logs.
        os.utime((folder / name).parent, (0, 0))


def lost(folder, names):
    return [name for name in names if not (folder / name).is_file()]


def test_nothing_else_in_the_folder_is_deleted(cold, tmp_path):
    shared, names = tmp_path / "scratch", [*THEIRS, "downloads/data.zip"]
    add_files(shared, names)
    cold.env["TFREPRO_CACHE"] = str(shared)
    cold.add("a_bug", "pass")

    assert cold.run("--tf", "2.8").verdicts == ["pass"]
    assert "Removed 0 of 1" in cold("envs", "prune").stdout
    assert "Removed 1 of 1" in cold("envs", "prune", "--all").stdout

    assert lost(shared, names) == []


def test_a_cache_in_the_old_layout_is_used_without_installing_again(cold, index, tmp_path):
    shared = tmp_path / "scratch"
    # The old layout had no index.
    shutil.rmtree(cold.cache / "index")
    cold.add("a_bug", "pass")
    assert cold.run("--tf", "2.8", "--check").verdicts == ["pass"]
    # Everything now lies directly in the folder, as it used to. The link keeps its paths valid.
    cold.cache.rename(shared)
    cold.cache.symlink_to(shared)
    assert list(shared.glob("envs/2.8.1-*"))
    shutil.rmtree(shared / "logs")
    # The old layout had no notes of ours among the downloads.
    for notes in shared.glob("downloads/tfrepro-*"):
        shutil.rmtree(notes)
    add_files(shared, THEIRS)
    cold.env["TFREPRO_CACHE"] = str(shared)
    index.interfere = lambda path: 403

    result = cold.run("--tf", "2.8", "--check")

    assert result.verdicts == ["pass"] and "installing" not in result.stderr
    assert (shared / cache.NAME / "downloads").is_dir() and not (shared / "downloads").exists()
    assert "Removed 1 of 1" in cold("envs", "prune", "--all").stdout
    cold("envs")
    assert [path.name for path in shared.glob("envs/2*")] == ["2.8.1-gpu"]
    assert lost(shared, THEIRS) == []


@pytest.mark.parametrize(
    "names",
    [
        ["envs/.locks/a.use", "downloads/CACHEDIR.TAG", "downloads/dataset-v2/a.csv"],
        ["downloads/CACHEDIR.TAG", "downloads/wheels-v5/of-their-own-uv"],
    ],
)
def test_downloads_that_are_not_all_ours_stay_where_they_are(tmp_path, names):
    add_files(tmp_path, names)
    cache_migration.migrate(tmp_path, tmp_path / cache.NAME)
    assert lost(tmp_path, names) == []


@pytest.fixture
def usual(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.delenv("TFREPRO_CACHE", raising=False)
    return user_cache_path("tfrepro")


def test_a_link_from_the_usual_place_does_not_claim_the_folder_that_it_leads_to(usual, tmp_path):
    usual.parent.mkdir(parents=True)
    usual.symlink_to(tmp_path / "scratch")
    assert cache.root() == tmp_path / "scratch" / cache.NAME


def test_naming_the_usual_place_does_not_move_the_cache(usual, monkeypatch):
    assert cache.root() == usual.resolve()
    monkeypatch.setenv("TFREPRO_CACHE", str(usual))
    assert cache.root() == usual.resolve()


def test_wheels_of_the_users_sources_are_pruned_once_no_run_is_active(suite, tmp_path, monkeypatch):
    monkeypatch.setenv("TFREPRO_CACHE", str(tmp_path / "scratch"))
    wheels, environment = cache.folder("sources"), inventory.root() / "2.8.1-0123456789abcdef"
    environment.mkdir(parents=True)

    with folders.in_use(environment):
        caches.prune(suite, None, everything=False)
    caches.prune(suite, "2.9", everything=False)
    assert wheels.exists()

    caches.prune(suite, None, everything=False)
    assert not wheels.exists()
