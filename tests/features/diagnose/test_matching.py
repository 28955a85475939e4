import tracemalloc

import pytest

from tests.features.diagnose.cases import EXPECTED, LOGS, MANGLINGS, PARTS, SHARED, UNTRACKED, read
from tfrepro.features.diagnose.matching import NEAR, OVERLAP, WINDOW, find_matches
from tfrepro.features.diagnose.reading import read_log
from tfrepro.record.tables import recorded_table

PROGRESS = "120/469 [======>.......] - ETA: 3s - loss: 0.3121 - accuracy: 0.9104\n"
COMMON = "ValueError: Cannot convert a partially known TensorShape (None,) to a Tensor.\n"
CLUE = '  File "optimizer.py", line 9, in add_variable_from_reference\n'


def found(log, rules):
    return {match.repro: match.confidence for match in find_matches([log], rules)}


def test_every_log_has_an_expectation():
    assert {path.stem for path in LOGS.iterdir()} == set(EXPECTED)


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_real_logs_match_however_they_were_pasted(rules, mangling):
    assert {name: found(MANGLINGS[mangling](read(name)), rules) for name in EXPECTED} == EXPECTED


def test_a_message_that_is_not_whole_is_a_possible_match(rules):
    assert {part: found(part, rules) for part in PARTS} == PARTS


def test_a_message_that_others_give_too_counts_only_as_far_as_the_log_bears_it_out(rules):
    assert {log: found(log, rules) for log in SHARED} == SHARED


def test_each_failure_is_found_from_its_own_excerpt_on_every_release(bundled, rules):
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
        (repro.id, cell.tf, cell.excerpt)
        for repro, cell in failing
        if found(cell.excerpt, rules).get(repro.id)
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
def test_an_unrelated_error_matches_nothing(rules, log):
    assert found(log, rules) == {}


@pytest.mark.parametrize(("between", "confidence"), [(NEAR - 1, "likely"), (NEAR, "possible")])
def test_a_clue_counts_only_near_its_message(rules, between, confidence):
    log = CLUE + PROGRESS * between + COMMON
    assert found(log, rules) == {"optimizer-partial-shape": confidence}


def test_a_numpy_error_is_laid_to_class_weight_only_when_it_comes_from_there(rules):
    error = "TypeError: only length-1 arrays can be converted to Python scalars\n"
    frame = '  File "data_adapter_utils.py", line 9, in class_weight_to_sample_weights\n'
    assert found(error, rules) == {}
    assert found(frame + error, rules) == {"class-weight-3d-targets": "likely"}


def test_a_confirmed_occurrence_replaces_an_earlier_doubtful_one(rules):
    [match] = find_matches([COMMON + PROGRESS * 500 + CLUE + COMMON], rules)
    assert (match.confidence, match.line, match.quote) == ("likely", 503, COMMON.strip())


def test_an_exception_comes_before_a_logged_line_and_both_before_a_guess(rules):
    log = COMMON + read("placeholder-2.12") + read("keras-tensor-2.22")
    assert list(found(log, rules)) == [
        "tf-op-on-keras-tensor",
        "iterator-placeholder-log",
        "optimizer-partial-shape",
    ]


@pytest.mark.parametrize("edge", [WINDOW, WINDOW - OVERLAP, 2 * WINDOW - OVERLAP])
@pytest.mark.parametrize("before", [30, 100])
def test_an_error_across_the_edge_of_a_window_keeps_its_clue_and_its_line(rules, edge, before):
    lines = (edge - before) // len(PROGRESS)
    start = (PROGRESS * lines).rjust(edge - before)
    [match] = find_matches([start, CLUE, COMMON, PROGRESS * 2000], rules)
    assert (match.confidence, match.line) == ("likely", lines + 2)


def test_an_error_after_one_enormous_line_is_found(rules):
    assert found(" " * 2 * WINDOW + COMMON, rules) == {"optimizer-partial-shape": "possible"}


def test_a_long_log_is_never_held_in_memory(rules):
    def log():
        yield from (PROGRESS * 1000 for _ in range(150))
        yield read("untracked-2.8")

    tracemalloc.start()
    try:
        matches = find_matches(log(), rules)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert {match.repro for match in matches} == set(UNTRACKED)
    assert peak < len(PROGRESS) * 150_000 / 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["\ufeff", ""], ids=["with a byte order mark", "without"])
def test_the_usual_encodings_are_read(rules, tmp_path, encoding, mark):
    log = read("rich-2.13" if mark else "untracked-2.8").replace("\n", "\r\n")
    (tmp_path / "log").write_bytes(f"{mark}{log}".encode(encoding))
    assert found("".join(read_log(f"{tmp_path}/log")), rules) == UNTRACKED


def test_bytes_that_are_not_text_do_not_hide_an_error(rules, tmp_path):
    (tmp_path / "log").write_bytes(bytes(range(256)) + b"\n" + read("untracked-2.6").encode())
    assert found("".join(read_log(f"{tmp_path}/log")), rules) == UNTRACKED
