"""The table in a suite's own README."""

import pytest

from tfrepro.errors import InputError
from tfrepro.record.text import generated

START, END = "<!-- tfrepro table: a-bug -->", "<!-- end of table -->"


@pytest.fixture(autouse=True)
def a_repro(tfrepro):
    tfrepro.add("a_bug", "pass")


@pytest.mark.parametrize(
    "rest", [f"Close it with `{END}`.", f"It ends at {END}", f"<!--tfrepro table: a-bug -->\n{END}"]
)
def test_a_table_that_is_not_closed_takes_no_prose_with_it(tfrepro, suite, rest):
    readme = tfrepro.write("README.md", text := f"{START}\nMine.\n\n{rest}\n")
    with pytest.raises(InputError, match=r"README.md:1: this table is never closed"):
        generated.refresh(suite)
    assert readme.read_text() == text


def test_only_the_table_changes_in_a_linked_file_with_quoted_markers(tfrepro, suite):
    quoted = f"Write `{START}`:\r\n```\r\n{START}\r\nMine.\r\n{END}\r\n```\r\n".encode()
    real = tfrepro.write("real.md", quoted + f"{START}{END}\r\nMore.\r\n".encode())
    (tfrepro.root / "README.md").symlink_to(real)
    generated.refresh(suite)
    assert real.read_bytes().startswith(quoted)
    assert real.read_bytes().endswith(f"{END}\r\nMore.\r\n".encode())
    assert "[a-bug]" in real.read_text()
    assert generated.outdated(suite) == []


def test_a_brief_table_has_symptoms_and_no_releases(tfrepro, suite):
    readme = tfrepro.write("README.md", f"<!-- tfrepro table: --brief a-bug -->\n{END}\n")
    generated.refresh(suite)
    header, _, row = [line for line in readme.read_text().splitlines() if line.startswith("|")]
    assert header == "| Failure | Status | Appeared | Fixed |"
    title = suite.catalogue.select(["a-bug"])[0].settings.title
    assert row.startswith(f"| [{title}](repros/core/a_bug.py) | not measured |")


@pytest.mark.parametrize(
    ("old", "new"), [('"required"', '"needed"'), ('"verdict": {', '"outcome": {'), ("{", "")]
)
def test_a_schema_that_was_changed_is_out_of_date(suite, old, new):
    generated.refresh(suite)
    schema = suite.results / "schema/release.schema.json"
    schema.write_text(schema.read_text().replace(old, new))
    assert generated.outdated(suite) == [schema]
