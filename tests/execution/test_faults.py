"""Interrupts, kills, full disks and lost networks: nothing recorded is lost."""

import shutil
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from tests.support.sandbox import wait_until

STOPS = pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
FAILS = "raise ValueError('boom')"


def stop_and_wait(process, stop):
    """Stop the harness, and wait for all that it started to end of its own accord."""
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    _, stderr = process.communicate()
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert "Traceback" not in stderr
    return family


def have_ended(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


@STOPS
def test_a_stopped_run_keeps_what_it_finished_and_resumes(tfrepro, tmp_path, stop):
    runs, waiting, go_on = (tmp_path / name for name in ("runs", "waiting", "go-on"))
    (scratch := tmp_path / "tmp").mkdir()
    tfrepro.env["TMPDIR"] = str(scratch)
    tfrepro.add("a_quick", f"open({str(runs)!r}, 'a').write('x')")
    blocked = (
        f"open({str(waiting)!r}, 'w')\nwhile not os.path.exists({str(go_on)!r}): time.sleep(0.05)"
    )
    tfrepro.add("b_slow", f"import os, time\n{blocked}")
    arguments = ("--tf", "2.8", "--jobs", "1")

    process = tfrepro.start("run", *arguments)
    wait_until(lambda: waiting.exists() and tfrepro.recorded("2.8.1"))
    family = stop_and_wait(process, stop)
    wait_until(lambda: have_ended(family))
    assert list(tfrepro.recorded("2.8.1")) == [("a-quick", None)]
    assert list(scratch.iterdir()) == []

    go_on.touch()
    assert tfrepro.run(*arguments, "--resume").verdicts == ["pass", "pass"]
    assert runs.read_text() == "x"


@STOPS
def test_a_half_built_environment_is_never_used(cold, index, stop):
    cold.add("a_bug", FAILS)
    assert cold("lock", "--tf", "2.8").status == 0
    shutil.rmtree(cold.cache / "downloads")
    reached, release = threading.Event(), threading.Event()

    def hold_the_wheel(path):
        if path.startswith("/files/tensorflow"):
            reached.set()
            release.wait(60)

    index.interfere = hold_the_wheel
    process = cold.start("run", "--tf", "2.8")
    assert reached.wait(60)
    family = stop_and_wait(process, stop)
    assert cold("envs", "--json").json["environments"] == []
    release.set()
    wait_until(lambda: have_ended(family))
    assert cold.run("--tf", "2.8").verdicts == ["fail"]
    assert list(cold.cache.glob("envs/.2*")) == []


@STOPS
def test_a_stop_in_the_middle_of_a_write_leaves_the_old_file(tfrepro, stop):
    tfrepro.add("a_bug", FAILS)
    tfrepro.run("--tf", "2.8")
    tfrepro.add("b_bug", FAILS)
    # The real command, which signals itself when the new bytes are written but not yet in place.
    dying = f"import os, tfrepro.cli; os.fsync = lambda _: os.kill(os.getpid(), {int(stop)})"
    usual, tfrepro.command = tfrepro.command, [sys.executable, "-c", f"{dying}; tfrepro.cli.main()"]
    assert tfrepro("run", "--tf", "2.8").status in (130, -stop)
    assert list(tfrepro.recorded("2.8.1")) == [("a-bug", None)]

    tfrepro.command = usual
    assert tfrepro.run("--tf", "2.8", "--resume").status == 0
    assert len(tfrepro.recorded("2.8.1")) == 2
    assert list(tfrepro.root.rglob("*.partial")) == []


def test_a_failed_download_is_an_error_for_its_release_alone(cold, index):
    cold.add("a_bug", FAILS)
    cold.run()
    before = cold.snapshot()
    assert cold("envs", "prune", "--tf", "2.9").status == 0
    index.interfere = lambda path: 503 if "2.9.4" in path else None
    result = cold.run()
    assert (result.verdicts, result.status) == (["fail", "error", "fail"], 3)
    assert cold.snapshot() == before


def test_cached_environments_need_no_index(cold, index):
    cold.add("a_bug", FAILS)
    cold.run("--tf", "2.8")
    index.close()
    result = cold.run("--tf", "2.8,2.9")
    assert result.verdicts == ["fail", "error"]
    assert "index" in result.cells[1]["detail"]


@pytest.mark.parametrize("harm", ["deleted", "edited", "no interpreter"])
def test_a_damaged_environment_is_built_again(cold, harm):
    cold.add("a_bug", "import sidekick; assert sidekick.__version__")
    cold.run("--tf", "2.8")
    (module,) = cold.cache.glob("envs/*/lib/*/site-packages/sidekick/__init__.py")
    if harm == "deleted":
        shutil.rmtree(module.parent)
    elif harm == "edited":
        module.write_text(FAILS + " # and the download cache shares this file")
    else:
        shutil.rmtree(cold.cache / "pythons")
    assert cold.run("--tf", "2.8").verdicts == ["pass"]


def test_two_runs_share_one_cache_and_one_record(cold):
    names = {run: [f"{run}{n}" for n in range(4)] for run in "ab"}
    for name in names["a"] + names["b"]:
        cold.add(name, FAILS)
    processes = [cold.start("run", *ids) for ids in names.values()]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert [len(cold.recorded(tf)) for tf in ("2.8.1", "2.9.4", "2.10.1")] == [8, 8, 8]
    assert cold("table", "--check").status == 0


@pytest.fixture
def small_disk(tmp_path):
    """Mounts a real file system of 2 MB."""
    mounted = []

    def mount(folder):
        folder.mkdir(exist_ok=True)
        command = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
        if sys.platform != "linux" or subprocess.run(command, capture_output=True).returncode:
            pytest.skip("mounting a small disk takes root, on Linux")
        mounted.append(folder)
        return folder

    yield mount
    for folder in mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    (folder / "ballast").write_bytes(b"x" * shutil.disk_usage(folder).free)


def test_a_full_disk_under_the_record_loses_nothing(tfrepro, small_disk):
    results = small_disk(tfrepro.root / "results")
    tfrepro.add("a_bug", FAILS)
    tfrepro.run("--tf", "2.8")
    tfrepro.add("b_bug", FAILS)
    fill(results)
    before = tfrepro.snapshot()
    result = tfrepro("run", "--tf", "2.8")
    assert (result.status, tfrepro.snapshot()) == (3, before)
    assert "No space left" in result.stderr


def test_a_full_disk_under_the_cache_is_an_error(cold, small_disk):
    cold.add("a_bug", FAILS)
    cold("lock", "--tf", "2.8")
    shutil.rmtree(cold.cache)
    fill(small_disk(cold.cache))
    result = cold.run("--tf", "2.8")
    assert (result.verdicts, result.status) == (["error"], 3)
    assert "no space left" in result.cells[0]["detail"].lower()
    (cold.cache / "ballast").unlink()
    assert cold.run("--tf", "2.8").verdicts == ["fail"]


def test_a_full_disk_under_a_script_is_not_its_verdict(tfrepro, small_disk, tmp_path):
    tfrepro.env["TMPDIR"] = str(small_disk(tmp_path / "tmp"))
    tfrepro.add("a_bug", "open('model', 'wb').write(b'x' * 10**7)")
    assert tfrepro.run("--tf", "2.8").verdicts == ["error"]
