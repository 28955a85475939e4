"""Environments cost little disk, because equal files are stored once."""

import platform
from dataclasses import replace

from tfrepro.environments import installer, platforms
from tfrepro.environments.locks.store import Locks
from tfrepro.planning.spec import EnvironmentSpec


def inodes(sandbox, pattern):
    found = sandbox.cache.glob(f"envs/*/lib/*/site-packages/{pattern}")
    return [path.stat().st_ino for path in found]


def test_equal_files_of_different_wheels_are_one_file(cold, index):
    # uv shares files from 1 kB on. The smaller ones are a quarter of a percent of the disk.
    for version in ("1.0", "1.1"):
        index.add("steady", version, "2022-01-01", source="NEVER_CHANGED = True\n" * 100)
    cold.add("a_bug", "pass")
    for version in ("1.0", "1.1"):
        assert cold.run("--tf", "2.8", "--with", f"steady=={version}").verdicts == ["pass"]
    first, second = inodes(cold, "steady/__init__.py")
    assert first == second


def test_an_environment_starts_as_a_copy_only_of_one_with_the_same_python(suite):
    base = Locks(suite, platforms.current()).get(EnvironmentSpec.plain(suite.matrix.releases[0]))
    mark = "lib/left-by-a-script.txt"
    (installer.install(base) / mark).touch()
    fewer = replace(base, pins=base.pins[1:])
    assert (installer.install(fewer, base) / mark).exists()
    assert not list(installer.folder_for(fewer).glob(f"lib/*/*/{base.pins[0].name}"))
    assert list(installer.folder_for(base).glob(f"lib/*/*/{base.pins[0].name}"))

    other_python = replace(fewer, python=platform.python_version())
    assert not (installer.install(other_python, base) / mark).exists()
