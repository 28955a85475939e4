import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts.evidence import scrub
from tfrepro.verdicts.judge import Judgement, Verdict, combine, judge
from tfrepro.worker.echoes import without_echoes
from tfrepro.worker.protocol import Ending, Observation, Raised

BOOM = Signature(raises="ValueError", match="boom")
LOG = Signature(output="lost callback")
ABORT = Signature(signal="SIGABRT")
HANG = Signature(hang=True)
FINISHED = Observation(Ending.FINISHED, 0)
LOGGED = {"lost callback": "W op.cc:1] lost callback"}


def raised(*chain, in_script=False, **more):
    exceptions = [Raised([f"builtins.{n}" for n in t.split()], m, [], in_script) for t, m in chain]
    return Observation(Ending.RAISED, 1, exceptions=exceptions, **more)


@pytest.mark.parametrize(
    ("signature", "seen", "verdict"),
    [
        (BOOM, FINISHED, "pass"),
        (BOOM, raised(("ValueError", "it went boom")), "fail"),
        (BOOM, raised(("UnicodeError ValueError", "boom")), "fail"),
        (BOOM, raised(("RuntimeError", "wrapped"), ("ValueError", "boom")), "fail"),
        (BOOM, raised(("ValueError", "bang")), "other"),
        (BOOM, raised(("NameError", "name 'boom' is not defined")), "other"),
        (BOOM, raised(("ValueError", "bang"), ("TypeError", "boom")), "other"),
        (BOOM, Observation(Ending.EXITED, 0), "other"),
        (BOOM, Observation(Ending.TIMED_OUT), "other"),
        (BOOM, Observation(Ending.SIGNALLED, signal="SIGSEGV"), "other"),
        (LOG, Observation(Ending.FINISHED, 0, matches=LOGGED), "fail"),
        (LOG, raised(("TypeError", "later"), matches=LOGGED), "fail"),
        (LOG, FINISHED, "pass"),
        (ABORT, Observation(Ending.SIGNALLED, signal="SIGABRT"), "fail"),
        (ABORT, Observation(Ending.SIGNALLED, signal="SIGSEGV"), "other"),
        (ABORT, Observation(Ending.TIMED_OUT), "other"),
        (
            Signature(signal="SIGABRT", match="x"),
            Observation(Ending.SIGNALLED, signal="SIGABRT"),
            "other",
        ),
        (HANG, Observation(Ending.TIMED_OUT), "fail"),
        (HANG, Observation(Ending.OUT_OF_MEMORY), "other"),
        (HANG, FINISHED, "pass"),
    ],
)
def test_only_the_signature_is_a_failure(signature, seen, verdict):
    assert judge(seen, [signature], plain=False).verdict == verdict


@pytest.mark.parametrize(
    ("seen", "verdict"),
    [
        (FINISHED, "pass"),
        (raised(("KeyError", "x")), "fail"),
        (Observation(Ending.EXITED, 4), "fail"),
        (Observation(Ending.SIGNALLED, signal="SIGSEGV"), "fail"),
        (Observation(Ending.TIMED_OUT), "other"),
        (raised(("SyntaxError", "x"), in_script=True), "other"),
        (raised(("SyntaxError", "in a library")), "fail"),
        (raised(("ModuleNotFoundError", "No module named 'pandas'")), "other"),
    ],
)
def test_a_plain_script_fails_by_exiting_badly(seen, verdict):
    assert judge(seen, [], plain=True).verdict == verdict


@given(st.sampled_from(Ending), st.text(), st.lists(st.sampled_from([BOOM, LOG, ABORT, HANG])))
def test_a_pass_was_seen_to_reach_its_end(ending, message, signatures):
    exceptions = [Raised(["builtins.ValueError"], message)] * (ending is Ending.RAISED)
    seen = Observation(ending, exceptions=exceptions, output=message)
    passed = judge(seen, signatures, plain=False).verdict is Verdict.PASS
    assert passed == (ending is Ending.FINISHED)


TRIALS = st.lists(st.sampled_from([Verdict.PASS, Verdict.FAIL, Verdict.OTHER]), min_size=1)


def combined(verdicts):
    return combine([Judgement(v, failed=int(v is Verdict.FAIL), trials=1) for v in verdicts])


@given(TRIALS)
def test_trials_combine_as_the_verdicts_are_defined(verdicts):
    result, kinds = combined(verdicts), set(verdicts)
    assert (result.failed, result.trials) == (verdicts.count(Verdict.FAIL), len(verdicts))
    assert (result.verdict is Verdict.PASS) == (kinds == {Verdict.PASS})
    assert (result.verdict is Verdict.FLAKY) == (kinds >= {Verdict.PASS, Verdict.FAIL})
    assert result.verdict.shows_bug == (Verdict.FAIL in kinds)


@given(TRIALS, TRIALS)
def test_more_trials_can_be_added_to_a_combination(first, second):
    def hides_a_pass(verdicts):
        return set(verdicts) == {Verdict.PASS, Verdict.OTHER}

    result = combine([combined(first), combined(second)])
    assert result.verdict.shows_bug == combined(first + second).verdict.shows_bug
    if not (hides_a_pass(first) or hides_a_pass(second)):
        assert result == combined(first + second)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("2024-01-02 03:04:05.678: W a/b.cc:1] x", "W a/b.cc:1] x"),
        ("W0000 00:00:1734.5   123 b.cc:1] x", "W b.cc:1] x"),
        ("<Layer at 0x7f3a2b1c>", "<Layer at 0x...>"),
        ('File "/home/a b/env/lib/python3.9/site-packages/keras/x.py"', 'File "keras/x.py"'),
        ('File "/srv/ann/mine.py", line 3', 'File "mine.py", line 3'),
        ("no /x/tfrepro-1/trial/tmp/tmpab12cd34/m.h5", "no <tmp>/tmp.../m.h5"),
        ("see /home/ann/data/x.csv", "see .../x.csv"),
        (
            "/job:localhost/replica:0 https://a.example/usr/b",
            "/job:localhost/replica:0 https://a.example/usr/b",
        ),
        ("\x1b[1mbold\x1b[0m\x07", "bold"),
    ],
)
def test_evidence_holds_nothing_of_one_machine_or_run(text, clean):
    assert scrub(text) == clean


@pytest.mark.parametrize(
    "text",
    [
        '  File "a.py", line 3, in f\n    raise X("secret")\n    ^^^\nX: kept',
        'in user code:\n\n    File "a.py", line 3, in f  *\n        secret()\n\n    X: kept',
        "in user code:\n\n    /a/b.py:3 f  *\n        secret()\n\n    X: kept",
        "/a b/c.py:3: UserWarning: kept\n  warn('secret')\n",
    ],
)
def test_echoed_source_is_removed_and_messages_are_kept(text):
    assert "secret" not in without_echoes(text)
    assert "kept" in without_echoes(text)
