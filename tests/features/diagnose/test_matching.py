import tracemalloc

import pytest

from tests.features.diagnose.cases import CASES, LOGS, MANGLINGS, UNTRACKED, answers_in, read
from tfrepro.features.diagnose.diagnosis import diagnose_log
from tfrepro.features.diagnose.reading import read_log
from tfrepro.features.diagnose.rules import NEAR
from tfrepro.features.diagnose.windows import OVERLAP, WINDOW
from tfrepro.record.tables import recorded_table

PROGRESS = "120/469 [======>.......] - ETA: 3s - loss: 0.3121 - accuracy: 0.9104\n"
COMMON = "ValueError: Cannot convert a partially known TensorShape (None,) to a Tensor.\n"
CLUE = '  File "optimizer.py", line 9, in add_variable_from_reference\n'


def found(log, table):
    return {match.repro: match.confidence for match in diagnose_log([log], table).matches}


def test_every_real_log_is_a_case():
    assert {path.stem for path in LOGS.iterdir()} == {case.file for case in CASES if case.file}


def test_every_case_gets_its_answers(table):
    answers = {case.log: answers_in(diagnose_log([case.log], table)) for case in CASES}
    assert answers == {case.log: case.answers for case in CASES}


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_real_logs_match_however_they_were_pasted(table, mangling):
    for case in CASES:
        if case.file:
            mangled = MANGLINGS[mangling](case.log)
            assert found(mangled, table) == found(case.log, table), case.file


@pytest.mark.parametrize("mangling", ["as it is", "Compose", "cut at 80", "cut and stamped"])
def test_a_real_log_is_found_in_the_middle_of_a_long_one(table, mangling):
    """A long log is thinned out before it is searched, which must lose nothing."""
    progress = MANGLINGS[mangling](PROGRESS).rpartition("\n")[0] + "\n"
    filler = progress * (WINDOW // len(progress))
    for name in ("untracked-2.8", "placeholder-2.12", "unrelated-matmul-2.13"):
        log = MANGLINGS[mangling](read(name))
        alone = diagnose_log([log], table)
        within = diagnose_log([filler, filler, log, "\n\n", filler], table)
        assert answers_in(within) == answers_in(alone)
        assert (within.unmatched, within.versions) == (alone.unmatched, alone.versions)


@pytest.mark.not_quick
def test_each_failure_is_found_from_its_own_excerpt_on_every_release(bundled, table):
    """An excerpt may be too short to hold its clue; any other must be `likely`."""
    failing = [
        (row.repro, row.cells[tf])
        for device in ("cpu", "gpu")
        for row in recorded_table(bundled, device=device).rows
        for tf, verdict in row.verdicts.items()
        if verdict.shows_bug
    ]
    assert failing
    missed = [
        (repro.id, result.tf, result.excerpt)
        for repro, result in failing
        if found(result.excerpt, table).get(repro.id)
        not in (("likely", "possible") if repro.settings.diagnose.clues else ("likely",))
    ]
    assert missed == []


@pytest.mark.parametrize(
    "log",
    [
        "",
        "Segmentation fault (core dumped)",
        "ModuleNotFoundError: No module named 'torch'",
        "ResourceExhaustedError: OOM when allocating tensor with shape[32,64,224,224]",
        "AssertionError",
        "error[E0382]: borrow of moved value: `model`",
        # The halves of a known line, from two different records.
        "I executor.cc:1197] Executor start aborting\nI x.cc:1] You must feed a value for"
        " placeholder tensor",
        'File "a.py", line 3, in f\n    log("Tried to export a function which references'
        " untracked resource\")\nKeyError: 'model'",
    ],
)
def test_an_unrelated_error_matches_nothing(table, log):
    assert found(log, table) == {}


@pytest.mark.parametrize(("between", "confidence"), [(NEAR - 1, "likely"), (NEAR, "possible")])
def test_a_clue_counts_only_near_its_message(table, between, confidence):
    log = CLUE + PROGRESS * between + COMMON
    assert found(log, table) == {"optimizer-partial-shape": confidence}


def test_a_numpy_error_is_laid_to_class_weight_only_when_it_comes_from_there(table):
    error = "TypeError: only length-1 arrays can be converted to Python scalars\n"
    frame = '  File "data_adapter_utils.py", line 9, in class_weight_to_sample_weights\n'
    assert found(error, table) == {}
    assert found(frame + error, table) == {"class-weight-3d-targets": "likely"}


def test_a_confirmed_occurrence_replaces_an_earlier_doubtful_one(table):
    [match] = diagnose_log([COMMON + PROGRESS * 500 + CLUE + COMMON], table).matches
    assert (match.confidence, match.line, match.quote) == ("likely", 503, COMMON.strip())


def test_an_exception_comes_before_a_logged_line_and_both_before_a_guess(table):
    log = COMMON + read("placeholder-2.12") + read("keras-tensor-2.22")
    assert list(found(log, table)) == [
        "tf-op-on-keras-tensor",
        "iterator-placeholder-log",
        "optimizer-partial-shape",
    ]


@pytest.mark.parametrize("edge", [WINDOW, WINDOW - OVERLAP, 2 * WINDOW - OVERLAP])
@pytest.mark.parametrize("before", [30, 100])
def test_an_error_across_the_edge_of_a_window_keeps_its_clue_and_its_line(table, edge, before):
    lines = (edge - before) // len(PROGRESS)
    start = (PROGRESS * lines).rjust(edge - before)
    [match] = diagnose_log([start, CLUE, COMMON, PROGRESS * 2000], table).matches
    assert (match.confidence, match.line) == ("likely", lines + 2)


def test_an_error_after_one_enormous_line_is_found(table):
    assert found(" " * 2 * WINDOW + COMMON, table) == {"optimizer-partial-shape": "possible"}


@pytest.mark.not_quick
def test_a_long_log_is_never_held_in_memory(table):
    long_line = PROGRESS.rstrip() * 100 + "\n"

    def log():
        yield from (long_line * 10 for _ in range(150))
        yield read("untracked-2.8")

    found(read("untracked-2.8"), table)  # So that the table is loaded beforehand.
    tracemalloc.start()
    try:
        matches = diagnose_log(log(), table).matches
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert {match.repro for match in matches} == set(UNTRACKED)
    assert peak < len(PROGRESS) * 150_000 / 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["\ufeff", ""], ids=["with a byte order mark", "without"])
def test_the_usual_encodings_are_read(table, tmp_path, encoding, mark):
    log = read("rich-2.13" if mark else "untracked-2.8").replace("\n", "\r\n")
    (tmp_path / "log").write_bytes(f"{mark}{log}".encode(encoding))
    assert found("".join(read_log(f"{tmp_path}/log")), table) == UNTRACKED


def test_bytes_that_are_not_text_do_not_hide_an_error(table, tmp_path):
    (tmp_path / "log").write_bytes(bytes(range(256)) + b"\n" + read("untracked-2.6").encode())
    assert found("".join(read_log(f"{tmp_path}/log")), table) == UNTRACKED


def test_a_message_that_differs_from_the_lines_around_it_only_in_digits_is_found(table):
    bar = "{0}/{0} [==============================] - 0s 20ms/step\n"
    filler = bar.format(32) * (WINDOW // 50)
    assert found(filler + filler, table) == {}
    assert found(filler + bar.format(1) * 5 + filler, table) == {"predict-progress-bar": "likely"}
