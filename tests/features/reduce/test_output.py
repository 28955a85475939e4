"""`reduce` replaces only what it wrote itself."""

from pathlib import Path

import pytest

from tests.features.reduce.conftest import ALONE
from tfrepro.errors import InputError
from tfrepro.features.reduce import output

FAILS = "import json\njson.loads('')\n"


def test_a_file_of_the_user_s_is_refused_before_anything_is_installed(cold):
    cold.write("train.py", FAILS)
    notes = cold.write("notes.py", "# Years of work.\n")
    result = cold("reduce", "train.py", *ALONE, "--out", "notes.py")
    assert (result.status, notes.read_text()) == (2, "# Years of work.\n")
    assert "notes.py would be lost" in result.stderr and "installing" not in result.stderr


def test_a_result_and_a_draft_are_replaced_until_they_are_edited(tfrepro, reduce):
    flags = (*ALONE, "--out", "small.py", "--new", "no-json")
    assert [reduce(FAILS, *flags).status for _ in range(2)] == [0, 0]
    for name in ("small.py", "repros/core/no_json.py"):
        written = (tfrepro.root / name).read_text()
        edited = tfrepro.write(name, f"{written}# Mine.\n")
        assert reduce(FAILS, *flags).status == 2
        assert edited.read_text() == f"{written}# Mine.\n"
        edited.write_text(written)


def test_an_edited_result_in_the_cache_is_passed_over(reduce):
    first = Path(reduce(FAILS, *ALONE).json["out"])
    first.write_text("# Mine.\n")
    assert reduce(FAILS, *ALONE).code.endswith('json.loads("")\n')
    assert first.read_text() == "# Mine.\n"


def test_an_edit_that_is_made_during_the_run_is_kept(suite, tmp_path):
    path = tmp_path / "small.py"
    output.write(path, "first = 1\n")
    output.write(path, "second = 2\n")
    path.write_text("first = 1\n")
    with pytest.raises(InputError, match="edited since"):
        output.write(path, "third = 3\n")
    assert path.read_text() == "first = 1\n"
