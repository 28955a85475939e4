"""A run begins importing TensorFlow before it has a plan, and a wrong guess changes nothing."""

import psutil
import pytest

from tests.support.sandbox import Result, wait_until
from tfrepro.environments import folders

NAMES_ITS_SERVER = "raise ValueError(f'boom from {tf.IMPORTED_BY}.')"


@pytest.fixture
def environment(cold):
    """The folder in which the next run on 2.8 will make a head start."""
    cold.add("a_bug", "pass")
    cold.run("--tf", "2.8")
    (folder,) = cold.cache.glob("envs/2.8*")
    return folder


def run_after_the_head_start(sandbox, environment, *arguments):
    """Holds the harness up until the early fork server is ready; returns that and the cells."""

    def ready_server():
        family = psutil.Process(process.pid).children(recursive=True)
        # Harness, supervisor, server, and then the child that it forks after its import.
        return family[1] if len(family) > 2 else None

    with folders.building(environment):
        process = sandbox.start("run", "--tf", "2.8", "--json", *arguments)
        server = wait_until(ready_server)
    stdout, stderr = process.communicate()
    assert not server.is_running()
    return server, Result(process.returncode, stdout, stderr).cells


def test_the_early_import_is_the_one_that_the_run_uses(cold, environment):
    cold.add("b_bug", NAMES_ITS_SERVER)
    server, (cell,) = run_after_the_head_start(cold, environment, "b-bug")
    assert f"boom from {server.pid}." in cell["detail"]


def test_an_early_import_from_a_damaged_environment_is_thrown_away(cold, environment):
    (module,) = environment.glob("lib/*/site-packages/tensorflow/__init__.py")
    module.write_text(module.read_text() + "DAMAGED = True")
    cold.add("b_bug", "assert not hasattr(tf, 'DAMAGED')")
    _, (cell,) = run_after_the_head_start(cold, environment, "b-bug")
    assert (cell["verdict"], cell["forked"]) == ("pass", True)


def test_a_fresh_trial_does_not_wait_for_it(cold, environment):
    _, (cell,) = run_after_the_head_start(cold, environment, "--isolation", "fresh")
    assert (cell["verdict"], cell["forked"]) == ("pass", False)


def test_a_run_that_needs_another_environment_gets_it(cold, environment):
    cold.add("b_bug", "import sidekick; assert sidekick.__version__ == '1.0'")
    assert cold.run("b-bug", "--tf", "2.8", "--with", "sidekick==1.0").verdicts == ["pass"]
    assert cold.run("b-bug", "--tf", "2.8").verdicts == ["other"]


def test_bad_input_leaves_no_worker_behind(cold, environment, tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    cold.env["TMPDIR"] = str(scratch)
    assert cold("run", "--tf", "2.8", "--no-such-flag").status == 2
    assert list(scratch.iterdir()) == []
    assert [p for p in psutil.process_iter(["cmdline"]) if str(scratch) in str(p.info)] == []
