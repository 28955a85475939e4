"""Environments cost little disk, because equal files are stored once."""


def inodes(sandbox, pattern):
    found = sandbox.cache.glob(f"envs/*/lib/*/site-packages/{pattern}")
    return [path.stat().st_ino for path in found]


def test_equal_files_of_different_wheels_are_one_file(cold, index):
    for version in ("1.0", "1.1"):
        index.add("steady", version, "2022-01-01", source="NEVER_CHANGED = True")
    cold.add("a_bug", "pass")
    for version in ("1.0", "1.1"):
        assert cold.run("--tf", "2.8", "--with", f"steady=={version}").verdicts == ["pass"]
    first, second = inodes(cold, "steady/__init__.py")
    assert first == second
