"""What a script was given stays out of its reduction, its draft and the report."""

from textwrap import dedent

import pytest

from tests.features.reduce.conftest import ALONE, PRELUDE
from tfrepro.features.reduce import output, reduction

SOURCE = """\
# Run it with --env COLOUR=quietheron
import json, os, sys
api_key = "walnut-orchard"
nickname = "pinkotter"
settings = json.load(open("settings.json"))
colour = os.environ["COLOUR"]
token = os.environ["API_TOKEN"]
pin = int(sys.argv[1])
target = f"exports/{settings['word']}-{colour}-{token}-{pin}-{api_key}-{nickname}"
int(target)
"""
GIVEN = ("--env", "COLOUR=quietheron", "--env", "API_TOKEN=zq")
PRIVATE = ("quietheron", "zq", "slowbadger", "walnut-orchard")


@pytest.fixture(autouse=True)
def settings(tfrepro):
    tfrepro.write("settings.json", '{"word": "slowbadger"}')


def shown(result, *paths):
    return "\n".join([result.stdout, result.stderr, *(path.read_text() for path in paths)])


def test_values_get_stand_ins_whatever_their_names(tfrepro, reduce):
    result = reduce(SOURCE, *ALONE, *GIVEN, "--out", "small.py", "--new", "no-int", "--", "48213")
    files = [tfrepro.root / "small.py", tfrepro.root / "repros/core/no_int.py"]
    assert (result.status, result.json["fresh"]["needs"]) == (0, [])
    assert [text for text in (*PRIVATE, "48213") if text in shown(result, *files)] == []
    assert "pinkotter" not in result.code
    assert tfrepro.run("no-int", "--tf", "2.9").verdicts == ["fail"]


def test_a_run_that_stops_early_has_written_no_secret(tfrepro, reduce):
    # The first run alone uses up the budget, however fast the machine is.
    slow = f"import time\ntime.sleep(1)\n{SOURCE}"
    result = reduce(slow, *ALONE, *GIVEN, "--budget", "1", "--", "48213")
    assert (result.status, result.json["stop"]) == (0, "budget")
    assert "pinkotter" not in shown(result) + result.code
    assert [text for text in PRIVATE if text in shown(result) + result.code] == []


def test_the_report_quotes_only_the_strings_that_the_result_still_has(reduce):
    # No variable holds the whole message, so the trace does not show it.
    source = """\
        nickname = "pinkotter"
        mode = "sideways"
        int(nickname + " " + mode if mode == "SIDEWAYS".lower() else "1")
    """
    result = reduce(f"import time\ntime.sleep(1)\n{dedent(source)}", *ALONE, "--budget", "1")
    assert result.json["stop"] == "budget"
    assert "pinkotter" not in shown(result) + result.code
    assert result.json["detail"].endswith("'*** sideways'")


def test_a_slow_trial_does_not_leave_a_string_in_the_result(reduce_here, monkeypatch):
    # With the usual timeout, no candidate would have time to fail.
    monkeypatch.setattr(reduction, "TIMEOUT_FACTOR", 0)
    monkeypatch.setattr(reduction, "SPARE_SECONDS", 1)
    source = f'{PRELUDE}import time\ntime.sleep(1.1)\nname = "pinkotter"\njson.loads(text)'

    result = reduce_here(source, budget=1)

    assert result.stop == "budget" and "pinkotter" not in result.source


def test_a_value_that_the_failure_needs_is_still_not_written(reduce):
    source = """\
        import os
        password = "walnut-orchard"
        colour = os.environ["COLOUR"]
        1 / (password.count("n") + colour.count("e") - 3)
    """
    result = reduce(source, *ALONE, *GIVEN)
    assert (result.status, result.json["fresh"]["needs"]) == (0, ["variables", "secrets"])
    assert [text for text in PRIVATE if text in shown(result) + result.code] == []


def test_a_draft_of_a_whole_script_holds_none(tfrepro):
    tfrepro.write("train.py", SOURCE.replace("int(sys.argv[1])", "1"))
    result = tfrepro("new", "whole", "--from", "train.py", "--tf", "2.9", *GIVEN)
    draft = tfrepro.root / "repros/core/whole.py"
    assert result.status == 0 and "# Run it with --env COLOUR=***" in draft.read_text()
    assert [text for text in PRIVATE if text in shown(result, draft)] == []


def test_no_version_that_is_saved_holds_a_password_under_an_innocent_name(reduce_here, monkeypatch):
    saved = []
    write = output.write

    def keeping(path, source):
        saved.append(source)
        write(path, source)

    monkeypatch.setattr(output, "write", keeping)
    source = f"""{PRELUDE}login = dict(user="bob", pw="Zq8madeup31")
json.loads(text + " " * len(login["pw"]))
"""

    assert reduce_here(source).confirmed
    assert saved and not any("Zq8madeup31" in version for version in saved)


def test_the_report_names_the_line_of_a_password_that_the_failure_needs(reduce):
    result = reduce('1 / ("Zq8madeup".count("8") - 1)', *ALONE)

    assert "Zq8madeup" in result.code and result.json["lines_to_review"] == [1]
    assert "nothing private is on line 1" in result.json["summary"]


def test_a_login_is_a_secret_and_every_line_with_a_string_of_the_user_s_is_named(reduce):
    source = """\
        import time
        time.sleep(1)
        auth = ("bob", "correcthorse")
        command = ["mysql", "-pwalnuts"]
        word = "pinkotter"
        1 / (len(auth[0]) + len(command[0]) + word.count("t") - 10)
    """
    result = reduce(source, *ALONE, "--budget", "1")

    assert "correcthorse" not in result.code and "walnuts" not in result.code
    lines = enumerate(result.json["source"].splitlines(), start=1)
    own = [n for n, line in lines if any(s in line for s in ("bob", "mysql", "pink", '"t"'))]
    assert own and result.json["lines_to_review"] == own
