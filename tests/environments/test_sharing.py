"""Environments cost little disk, because equal files are stored once."""

import shutil

READS_A_HEADER = """
with open(tf.__path__[0] + "/include/core/version.h") as header:
    assert header.read() == "// " + tf.__version__
"""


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


def test_a_variant_uses_the_bytecode_that_its_base_compiled(cold):
    cold.add("a_bug", "pass")
    cold.run("--tf", "2.8")
    assert cold.run("--tf", "2.8", "--with", "sidekick==1.1").verdicts == ["pass"]
    base, variant = inodes(cold, "tensorflow/__pycache__/*.pyc")
    assert base == variant


def test_releases_share_the_bytecode_of_an_unchanged_file(cold, index):
    index.add("steady", "1.0", "2022-01-01")
    cold.add("a_bug", "import steady; assert tf.__version__ in steady.__file__")
    for tf in ("2.8", "2.9"):
        assert cold.run("--tf", tf, "--with", "steady==1.0").verdicts == ["pass"]
    first, second = inodes(cold, "steady/__pycache__/*.pyc")
    assert first == second
    # TensorFlow's own source has changed, so its bytecode must not be taken over.
    assert len(set(inodes(cold, "tensorflow/__pycache__/*.pyc"))) == 2


def test_shared_headers_last_as_long_as_one_of_their_users(cold):
    cold.add("a_bug", READS_A_HEADER)
    assert cold.run("--tf", "2.8,2.9", "--with", "sidekick==1.1").verdicts == ["pass"] * 2
    assert len(set(inodes(cold, "tensorflow/include/core"))) == 2
    assert len(inodes(cold, "tensorflow/include/core")) == 4

    assert "Removed 2 of 4" in cold("envs", "prune").stdout
    assert cold.run("--tf", "2.8,2.9").verdicts == ["pass"] * 2
    assert len(list(cold.cache.glob("shared/headers-*"))) == 2


def test_nothing_shared_outlives_the_last_environment(cold):
    cold.add("a_bug", "pass")
    cold.run("--tf", "2.8")
    assert list(cold.cache.glob("shared/*"))
    cold("envs", "prune", "--tf", "2.8")
    assert list(cold.cache.glob("shared/*")) == []
    assert cold.run("--tf", "2.8", "--drop-envs").verdicts == ["pass"]
    assert list(cold.cache.glob("shared/*")) == []


def test_an_environment_that_lost_its_shared_headers_is_built_again(cold):
    cold.add("a_bug", READS_A_HEADER)
    cold.run("--tf", "2.8")
    shutil.rmtree(cold.cache / "shared")
    assert cold.run("--tf", "2.8").verdicts == ["pass"]


def test_headers_that_were_deleted_through_a_link_are_not_given_to_others(cold):
    cold.add("a_bug", READS_A_HEADER)
    cold.run("--tf", "2.8")
    next(cold.cache.glob("envs/*/lib/*/site-packages/tensorflow/include/core/version.h")).unlink()
    assert cold.run("--tf", "2.8", "--with", "sidekick==1.1").verdicts == ["pass"]


def test_damage_to_a_shared_file_does_not_spread(cold):
    record = "bystander-*/RECORD"
    cold.add("a_bug", "pass")
    cold.run("--tf", "2.8", "--with", "sidekick==1.1")
    base, variant = inodes(cold, record)
    assert base == variant
    next(cold.cache.glob(f"envs/*/lib/*/site-packages/{record}")).write_text("damaged")

    cold.run("--tf", "2.8", "--with", "sidekick==1.0")
    (newest,) = cold.cache.glob("envs/*/lib/*/site-packages/sidekick-1.0.dist-info")
    assert "bystander/__init__.py" in next(newest.parent.glob(record)).read_text()
