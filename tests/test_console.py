"""A script's words never become commands of GitHub Actions."""

import pytest

from tfrepro.console import without_commands


def test_only_what_the_runner_would_obey_is_marked(monkeypatch):
    text = "::error::a\n\t ::add-mask::b\r::debug::c\nx ##[error]d tests/a.py::test std::vector"
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    assert without_commands(text) == text

    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert without_commands(text) == (
        ":?error::a\n\t :?add-mask::b\r:?debug::c\nx #?[error]d tests/a.py::test std::vector"
    )


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_run_prints_no_command(tfrepro, flags):
    tfrepro.env["GITHUB_ACTIONS"] = "true"
    tfrepro.write("talks.py", "raise ValueError('##[error]one\\n::warning::two')")

    result = tfrepro("run", "talks.py", "--tf", "2.8", *flags)

    printed = result.stdout + result.stderr
    assert "error]one" in printed and "##[" not in printed
    assert not any(line.lstrip().startswith("::") for line in printed.splitlines())
    assert not flags or "##[error]one" in result.cells[0]["detail"]
