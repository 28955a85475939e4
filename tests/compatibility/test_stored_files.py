"""What a user stored with format 1 opens whole."""

import platform
import shutil
import sys

import pytest

from tests.compatibility import questions
from tests.compatibility.comparing import losses
from tests.compatibility.questions import FORMAT_1, RESULTS, read_json
from tests.support import card
from tests.support.sandbox import PYTHON

SUITE = FORMAT_1 / "suite"
RECORDS = sorted(path.relative_to(SUITE) for path in (SUITE / RESULTS).rglob("*.json"))
# A lock names its Python, so only the release that was recorded on this one can be run again.
COLUMN = {"3.10": "2.8.1", "3.11": "2.9.2", "3.12": "2.10.0", "3.13": "2.11.0"}.get(PYTHON)
runs_a_column = pytest.mark.skipif(
    not COLUMN or (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="the suite was recorded on x86-64 Linux, with Python 3.10 to 3.13",
)


def lost_from_the_record(tfrepro, **allowed):
    return [
        line
        for path in RECORDS
        for line in losses(
            read_json(SUITE / path), read_json(tfrepro.root / path), place=str(path), **allowed
        )
    ]


def locks(root):
    return {path.relative_to(root): path.read_text() for path in root.glob("locks/*/*/*")}


def extend_the_stand_in(tfrepro):
    """The stored locks fix its wheels, which are older than part of the GPU's health check."""
    tfrepro("doctor", "--tf", COLUMN, "--device", "gpu")
    for cudnn in tfrepro.cache.glob("envs/*/lib/*/site-packages/nvidia_cudnn_cu11"):
        source = f"import tensorflow; exec({card.COMPUTATIONS!r}, vars(tensorflow))"
        cudnn.with_name("extension.pth").write_text(source)


def test_no_cell_is_stale_and_no_edge_is_hidden(stored):
    """So a script's digest is the same, a notebook's and one with modules beside it included."""
    failures = questions.site_data(stored)["failures"]
    rows = {(f["repro"], row["variant"], row["device"]): row for f in failures for row in f["rows"]}

    assert {key: row["stale"] for key, row in rows.items() if row["stale"]} == {}
    for repro in ("plain-notebook", "with-modules"):
        assert {"2.8.1", "2.9.2", "2.10.0", "2.11.0"} <= rows[repro, None, "cpu"]["cells"].keys()
    assert len(rows["comes-and-goes", None, "cpu"]["edges"]) == 2


def test_the_table_and_the_schemas_are_recognised_and_written_again(stored):
    assert stored("table").status == 0
    assert stored("table", "--check").status == 0


def test_the_locks_are_current_and_locking_again_leaves_them_alone(stored):
    check = stored("lock", "--check")

    assert check.status == 0, check
    assert stored("lock").status == 0
    assert locks(stored.root) == locks(SUITE)


@runs_a_column
def test_running_again_contradicts_nothing_and_changes_only_the_day_of_the_check(warm):
    # This column has a variant on another Python, which the machine may lack.
    rows = ("--variant", "default") if COLUMN == "2.10.0" else ()

    on_cpu = warm.run("--tf", COLUMN, *rows)
    extend_the_stand_in(warm)
    on_gpu = warm.run("on-gpu", "--tf", COLUMN, "--device", "gpu")

    assert [cell for cell in on_cpu.cells + on_gpu.cells if cell["changes"]] == []
    assert (on_cpu.status, on_gpu.status, on_gpu.verdicts) == (0, 0, ["fail"])
    assert lost_from_the_record(warm, free={"checked"}) == []
    assert locks(warm.root) == locks(SUITE)


@runs_a_column
def test_recording_a_new_repro_keeps_all_that_the_file_held(warm):
    warm.add("newcomer", "pass")

    assert warm.run("newcomer", "--tf", COLUMN).verdicts == ["pass"]

    assert ("newcomer", None) in warm.recorded(COLUMN)
    assert lost_from_the_record(warm, growing={"cells"}) == []


@runs_a_column
def test_the_pytest_plugin_expects_a_stored_failure(warm):
    summary = questions.pytest_output(warm, "repros", "--tf", COLUMN, "-k", "flickers")
    assert "1 xfailed" in summary


def test_every_record_and_edge_is_read_and_written_again_with_every_key(stored):
    """Merging into an empty record rewrites each file: a GPU's, a patch's and the nightly's too."""
    shutil.rmtree(stored.root / "results")

    assert stored("merge", SUITE / "results").status == 0

    assert lost_from_the_record(stored) == []


def test_writing_the_table_forgets_no_row_and_fills_a_readme_between_its_markers(stored):
    readme = stored.write("README.md", "<!-- tfrepro table: crashes -->\n<!-- end of table -->\n")

    assert stored("table", "--prune").status == 0

    assert lost_from_the_record(stored) == []
    assert "repros/core/crashes.py" in readme.read_text()


def test_a_night_reads_a_packed_part_and_carries_on_the_count_of_bad_nights(stored):
    stored.write("parts/cpu-2.8.1/run.json", (FORMAT_1 / "packed-run.json").read_bytes())
    record = f"{RESULTS}/cpu/2.8.1.json"
    stored.write(record.replace("results", "parts/cpu-2.8.1"), (SUITE / record).read_bytes())
    expected = read_json(SUITE / "results/health.json")
    for streak in expected["troubled"].values():
        streak.update(last="2026-01-03", nights=streak["nights"] + 1)

    assert stored("ci", "report", "parts", "--date", "2026-01-03").status == 0

    health = read_json(stored.root / "results/health.json")
    assert losses(expected, health) == []
    assert health["troubled"].keys() == expected["troubled"].keys()


def test_a_site_can_be_built_again_in_its_folder(stored):
    manifest = (FORMAT_1 / "site-manifest.txt").read_text()
    stored.write("out/.tfrepro-site", manifest)
    for name in manifest.splitlines():
        stored.write(f"out/{name}", "An earlier build wrote this.")

    assert questions.site_data(stored)["failures"]
