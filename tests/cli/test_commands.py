"""The commands around `run`."""

import subprocess
import sys

from tests.support.sandbox import BOOM, PYTHON

FAILS = "raise ValueError('boom')"


def test_from_new_to_a_recorded_row(tfrepro):
    written = tfrepro("new", "lost-weights")
    assert (written.status, "run lost-weights --tf latest --check" in written.stdout) == (0, True)
    assert tfrepro("new", "lost_weights", "--library", "data").status == 2
    assert tfrepro("new", "../escape").status == 2
    assert tfrepro.run("--tf", "2.8", "--check").verdicts == ["other"]
    assert tfrepro("lint").status == 1

    settings = f"{BOOM}\nsource = 'a forum'\nupstream = 'bug'"
    tfrepro.add("lost_weights", FAILS, settings, extra="def workaround():\n    'Wait.'")
    tfrepro.run()
    assert "not recorded on 2.11" in tfrepro("lint").stdout
    tfrepro.run("--tf", "all")
    assert tfrepro("lint").status == 0
    (listed,) = tfrepro("list", "--json").json["repros"]
    assert (listed["repro"], listed["library"], listed["kind"]) == (
        "lost-weights",
        "core",
        "exception",
    )
    assert (
        f"Wait. (works on 2.8–2.11 with Python {PYTHON})" in tfrepro("show", "lost-weights").stdout
    )


def test_a_deleted_repros_cells_stay_until_they_are_pruned(tfrepro):
    tfrepro.add("kept", FAILS)
    dropped = tfrepro.add("dropped", FAILS)
    tfrepro.run("--tf", "2.8")
    dropped.unlink()
    tfrepro.run("--tf", "2.8")
    assert len(tfrepro.recorded("2.8.1")) == 2
    assert "Forgot dropped." in tfrepro("table", "--prune").stdout
    assert list(tfrepro.recorded("2.8.1")) == [("kept", None)]


def test_adding_a_release_is_one_entry_and_lock(cold, index):
    matrix = cold.root / "matrix.yaml"
    *lines, last = matrix.read_text().splitlines()
    matrix.write_text("\n".join(lines) + "\n")
    assert [cold("lock", "--check").status, cold("lock").status] == [1, 0]
    assert cold("lock", "--check").status == 0

    without_cutoff = last.partition(", cutoff")[0] + "}"
    matrix.write_text("\n".join([*lines, without_cutoff]))
    assert cold("lock").stdout.count("locked") == 1
    lock = (cold.root / "locks/linux-x86_64/2.11.0/cpu.txt").read_text()
    assert "sidekick==10.2 --hash=sha256:" in lock
    assert "127.0.0.1" not in lock


def test_a_download_that_does_not_match_its_hash_is_refused(cold, index):
    cold.add("a_bug", "pass")
    cold("lock", "--tf", "2.8")
    cold("envs", "prune", "--all")
    index.projects["sidekick"].clear()
    index.add("sidekick", "2.2", "2022-01-01", source="tampered = True")
    assert cold.run("--tf", "2.8").verdicts == ["error"]


def test_environments_are_listed_pruned_and_dropped(cold):
    def installed():
        return [env["tf"] for env in cold("envs", "--json").json["environments"]]

    cold.add("a_bug", "pass")
    cold.run("--tf", "2.8,2.9.1")
    assert installed() == ["2.8.1", "2.9.1"]
    cold("envs", "prune")
    assert installed() == ["2.8.1"]
    assert cold.run("--drop-envs").verdicts == ["pass"] * 3
    assert installed() == []


def test_another_platform_never_overwrites_the_locked_ones_cells(tfrepro):
    tfrepro.add("a_bug", FAILS)
    matrix = tfrepro.root / "matrix.yaml"
    matrix.write_text(matrix.read_text().replace("2.9.4", "2.9.7"))
    on_arm = (
        "import platform; platform.machine = lambda: 'aarch64'; import tfrepro.cli as c; c.main()"
    )
    tfrepro.command = [sys.executable, "-c", on_arm]
    result = tfrepro.run("--tf", "2.8,2.9")
    assert (result.verdicts, result.status) == (["fail", "skip"], 0)
    assert "--backend docker" in result.cells[1]["detail"]
    (recorded,) = tfrepro.root.glob("results/*/cpu/*")
    assert recorded.match("*-aarch64/cpu/2.8.1.json")


def test_the_users_own_environment_is_read_and_left_untouched(cold, tmp_path):
    cold.add("known", FAILS, extra="def workaround():\n    'Try this instead.'")
    cold.run("--tf", "2.8", "--check")
    cold.add("needs_companion", FAILS, dependencies=["tensorflow", "latecomer"])
    cold.add("uses_path", "import site_module")
    (tmp_path / "site_module.py").touch()
    cold.env["PYTHONPATH"] = str(tmp_path)
    (python,) = cold.cache.glob("envs/2*/bin/python")
    before = set(python.parents[1].rglob("*")), cold.snapshot()

    assert cold.run("--python", python).verdicts == ["fail", "skip", "pass"]
    result = cold("run", "--python", python)
    assert "tensorflow" in result.stderr
    assert "2.8.1" in result.stderr
    assert "Try this instead. (works on 2.8)" in result.stdout
    assert "Known bugs in this environment: 1 of 2 tried" in result.stdout
    assert (set(python.parents[1].rglob("*")), cold.snapshot()) == before

    cold.write("mine.py", "raise ValueError('my own')")
    assert "Known bugs" not in cold("run", "mine.py", "--python", python).stdout


def test_help_and_list_import_nothing_heavy(tfrepro):
    tfrepro.add("a_bug", "pass")
    for command in ("--help", "list"):
        traced = [sys.executable, "-X", "importtime", "-m", "tfrepro", command]
        done = subprocess.run(traced, cwd=tfrepro.root, capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "typer" in imported
        assert not imported & {"tensorflow", "rattler", "docker", "requests", "jinja2", "nbformat"}
