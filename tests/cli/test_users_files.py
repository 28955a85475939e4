"""A suite in a folder where the user keeps files of their own."""

import pytest

from tests.support.records import add_recorded
from tfrepro import files
from tfrepro.environments import platforms

RECORD = f"results/{platforms.current()}/cpu"
RUN = ("run", "--tf", "2.8")
PACK = ("ci", "pack", "cpu-2.8.1", "run.json", "parts")


@pytest.mark.parametrize(
    ("theirs", "command"),
    [
        ("results/README.md", RUN),
        ("results/README.md", ("bisect", "a-bug")),
        ("results/README.md", ("table",)),
        ("results/README.md", ("table", "--check")),
        ("results/README.md", ("merge", "repros")),
        ("results", RUN),
        ("results/schema/release.schema.json", RUN),
        ("results/schema/api.schema.json", ("table",)),
        (f"{RECORD}/2.8.1.json", RUN),
        ("locks/linux-x86_64/2.8.1/cpu.txt", ("lock",)),
        ("parts/cpu-2.8.1/run.json", PACK),
    ],
)
def test_a_file_in_the_way_is_refused_before_anything_is_installed(cold, theirs, command):
    cold.add("a_bug", "pass")
    cold.write("run.json", '{"results": []}')
    cold.write(theirs, '{"title": "My experiments", "results": [{"accuracy": 0.9}]}')
    before = cold.snapshot()

    result = cold(*command)

    assert result.status == 2 and theirs in result.stderr
    assert cold.snapshot() == before
    assert not list(cold.cache.glob("envs/*"))


def test_files_that_are_not_in_the_way_are_left_alone(tfrepro):
    tfrepro.add("a_bug", "pass")
    for name in ("results/scores.json", "results/schema/mine.json", "locks/app/prod/pins.txt"):
        tfrepro.write(name, "mine")
    before = tfrepro.snapshot()

    for command in (RUN, ("table", "--prune"), ("lock",), ("lock", "--check")):
        assert tfrepro(*command).status == 0

    assert before.items() <= tfrepro.snapshot().items()


def test_a_run_that_records_nothing_does_not_mind_the_users_readme(tfrepro):
    tfrepro.add("a_bug", "pass")
    tfrepro.write("results/README.md", "# My experiments")
    assert tfrepro(*RUN, "--check").status == 0


def test_a_job_can_be_packed_again(tfrepro):
    add_recorded(tfrepro.root, "boom", "ffpp")
    for verdict in ("fail", "pass"):
        report = f'{{"results": [{{"repro": "boom", "tf": "2.8.1", "verdict": "{verdict}"}}]}}'
        tfrepro.write("run.json", report)
        assert tfrepro(*PACK).status == 0
    assert (tfrepro.root / "parts/cpu-2.8.1/run.json").read_text() == report


def test_a_draft_does_not_replace_a_script_in_a_linked_folder(tfrepro):
    script = tfrepro.write("scripts/train.py", "mine")
    (tfrepro.root / "repros/core").symlink_to(script.parent)
    assert tfrepro("new", "train").status == 2
    assert script.read_text() == "mine"


def test_a_file_that_is_written_again_keeps_its_mode(made_up):
    (path := made_up / "README.md").touch(mode=0o600)
    files.write_text(path, "New.")
    assert path.stat().st_mode & 0o777 == 0o600
