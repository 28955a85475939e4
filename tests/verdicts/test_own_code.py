"""The verdict on a user's script, notebook or tests, which have no signature."""

import pytest

from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts import setup, tests
from tfrepro.verdicts.judge import Verdict, judge
from tfrepro.verdicts.problems import ProblemCode
from tfrepro.worker import protocol
from tfrepro.worker.protocol import Ending, FailedCommand, Observation, Raised

TRACEBACK = 'Traceback (most recent call last):\n  File "t.py", line 1, in <module>\n    go()\n'


def error(types, message, *, frame=None, line=""):
    names = [name if "." in name else f"builtins.{name}" for name in types.split()]
    return Raised(names, message, [frame] if frame else [], in_script=True, line=line)


BOOM = error("ValueError", "boom")
NO_PANDAS = error("ModuleNotFoundError ImportError", "No module named 'pandas'")


def finished(**seen):
    return Observation(Ending.FINISHED, 0, **seen)


def exited(status, output=""):
    return Observation(Ending.EXITED, status, output=output)


def after_command(line, status, output=""):
    return finished(failed_commands=[FailedCommand(line, status, output)])


def with_tests(*outcomes):
    """Each outcome is `pass`, `skip`, `fail`, or the exception that a test raised."""
    reports = []
    for number, outcome in enumerate(outcomes):
        if isinstance(outcome, Raised):
            reports.append(protocol.Tested(f"test_{number}", "fail", [outcome]))
        else:
            reports.append(protocol.Tested(f"test_{number}", outcome))
    return finished(tests=reports)


@pytest.mark.parametrize(
    ("seen", "verdict", "words"),
    [
        (exited(3), "fail", "3"),
        (exited(1, f"{TRACEBACK}ValueError: boom"), "fail", "boom"),
        (exited(1, f"{TRACEBACK}ModuleNotFoundError: No module named 'yaml'"), "other", "yaml"),
        (exited(2, "usage: t.py [-h] data\nt.py: error: data is required"), "other", ""),
        (exited(1, "Please run pip install seaborn first"), "other", "seaborn"),
        (finished(output="usage: train.py DATA"), "other", "usage"),
        (finished(slow_pattern="(a+)+$"), "other", "(a+)+$"),
        (finished(listed_incomplete_folder="data"), "other", "--in-place"),
        (finished(in_threads=[BOOM]), "pass", "boom"),
        (after_command("nvidia-smi", 127), "pass", ""),
        (after_command("python t.py", 1, f"{TRACEBACK}ValueError: boom"), "fail", "boom"),
        (after_command("python t.py", 1), "fail", "python t.py"),
        (after_command("python t.py", 2, "python: can't open file 't.py'"), "other", "t.py"),
        (after_command("wget data.zip", 4), "other", "wget"),
        (with_tests("pass", "skip"), "pass", ""),
        (with_tests("skip", "skip"), "other", "skipped"),
        (with_tests("pass", BOOM), "fail", "1 of 2 tests failed"),
        (with_tests("pass", "fail"), "fail", "1 of 2 tests failed"),
        (with_tests("pass", NO_PANDAS), "other", "1 of 2 tests could not run"),
        (with_tests(NO_PANDAS, BOOM), "fail", "test_1: ValueError: boom"),
        (finished(tests=[protocol.Tested("", "fail", [BOOM])]), "fail", "boom"),
    ],
)
def test_only_a_check_that_ran_and_broke_is_a_failure(seen, verdict, words):
    judgement = judge(seen, [], plain=True)
    assert judgement.verdict == verdict
    assert words in judgement.detail


def test_arguments_that_pytest_refuses_are_no_failure():
    seen = exited(4, "pytest: error: unrecognized arguments: --epochs")
    assert judge(seen, [], plain=True, under_pytest=True).verdict == "other"


@pytest.mark.parametrize(
    "reason", [{"idle": "nothing is called"}, {"incomplete": ["a cell is cut"]}]
)
def test_reaching_the_end_is_no_pass_if_the_check_was_not_all_there(reason):
    assert judge(finished(), [], plain=True, **reason).verdict == "other"


def test_a_dead_thread_leaves_open_whether_a_known_failure_would_have_come():
    signature = Signature(output="lost callback")
    assert judge(finished(in_threads=[BOOM]), [signature], plain=False).verdict == "other"


def test_a_harmless_command_and_skipped_tests_are_mentioned():
    (command,) = judge(after_command("nvidia-smi", 127), [], plain=True).notices
    (skipped,) = judge(with_tests("pass", "skip"), [], plain=True).notices
    assert "nvidia-smi" in command and "1 of 2" in skipped


@pytest.mark.parametrize(
    ("raised", "code"),
    [
        (BOOM, None),
        (NO_PANDAS, "MISSING_PACKAGE"),
        (error("ModuleNotFoundError", "No module named 'keras.engine'"), None),
        (error("ModuleNotFoundError", "No module named 'ours'"), "OWN_MODULE_NOT_ON_PATH"),
        (error("ModuleNotFoundError", "No module named 'tomllib'"), "MODULE_OF_ANOTHER_PYTHON"),
        (error("ModuleNotFoundError", "No module named 'google.cloud'"), "MISSING_UNKNOWN_PACKAGE"),
        (error("SyntaxError", "invalid syntax"), "SYNTAX_ERROR"),
        (error("ImportError", "You must install pydot: pip install pydot"), "ASKS_FOR_A_PACKAGE"),
        (error("ImportError", "attempted relative import with no known parent"), "RELATIVE_IMPORT"),
        (error("OSError", "Temporary failure in name resolution"), "NEEDS_NETWORK"),
        (error("IndexError", "list index out of range", line="sys.argv[1]"), "NEEDS_ARGUMENTS"),
        (error("IndexError", "list index out of range", line="rows[1]"), None),
        (error("UnrecognizedFlagError", "Unknown command line flag"), "NEEDS_ARGUMENTS"),
        (error("KeyError", "'DATA'", frame='File "<frozen os>", in __getitem__'), "NEEDS_VARIABLE"),
        (error("TypeError", "not NoneType", line="int(os.getenv('N'))"), "NEEDS_VARIABLE"),
        (error("KeyError", "'db'", frame='File "/lib/configparser.py"'), "MISSING_SETTINGS"),
        (error("FileNotFoundError", "'ffmpeg'", frame="in _execute_child"), "MISSING_PROGRAM"),
        (error("CalledProcessError", "Command '['git', 'log']' failed"), "NEEDS_GIT_REPOSITORY"),
        (error("EOFError", "EOF when reading a line"), "NEEDS_KEYBOARD"),
        (error("FixtureLookupError", ""), "MISSING_FIXTURE"),
        (error("IPython.core.error.UsageError", "not found"), "BAD_MAGIC"),
        (error("FileNotFoundError", "No such file or directory: 'data.csv'"), "MISSING_FILE"),
        (error("FileNotFoundError", "No such file or directory: 'model.h5'"), None),
        (error("FileNotFoundError", "'out/a'", frame='File "a.py", line 1, in save'), None),
    ],
)
def test_a_problem_with_the_set_up_is_told_from_a_failure(raised, code):
    problem = setup.problem_in([raised], ["model.weights.h5"], {"ours": "src"}.get)
    assert (problem and problem.code) == (code and ProblemCode[code])


@pytest.mark.parametrize(
    ("reports", "verdict"),
    [
        ([("fail", [BOOM], "")], "fail"),
        ([("fail", [], "[XPASS(strict)]")], "fail"),
        ([("fail", [NO_PANDAS], "")], "other"),
        ([("fail", [error("SyntaxError", "invalid syntax")], "")], "other"),
        ([("fail", [error("FixtureLookupError", "")], "E   fixture 'mocker' not found")], "other"),
        ([("fail", [error("FileNotFoundError", "No such file: 'data.csv'")], "")], "fail"),
        ([("expected failure", [], "")], "skip"),
        ([("pass", [], ""), ("fail", [BOOM], "")], "fail"),
        ([("pass", [], ""), ("skip", [], "Skipped: one part")], "pass"),
    ],
)
def test_a_projects_test_gets_the_worst_verdict_of_its_reports(reports, verdict):
    reported = [protocol.Tested("test", *report) for report in reports]
    assert tests.results_of(reported, lambda _: None)["test"].verdict == verdict


def test_fail_and_flaky_agree_and_no_other_verdicts_do():
    agreeing = {(a, b) for a in Verdict for b in Verdict if a != b and not a.differs_from(b)}
    assert agreeing == {("fail", "flaky"), ("flaky", "fail")}
    assert {verdict for verdict in Verdict if verdict.is_conclusive} == {"pass", "fail", "flaky"}


@pytest.mark.parametrize(
    ("seen", "verdict"),
    [
        (Observation(Ending.TIMED_OUT), "fail"),
        (Observation(Ending.SIGNALLED, signal="SIGSEGV"), "fail"),
        (Observation(Ending.OUT_OF_MEMORY), "other"),
    ],
)
def test_the_test_that_was_running_is_charged_with_a_hang_or_a_crash(seen, verdict):
    assert tests.of_stop(seen, 600, is_group=False).verdict == verdict
