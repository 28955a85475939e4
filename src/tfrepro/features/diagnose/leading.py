"""Choosing the one sentence and the one thing to do with which an answer begins. Pure."""

import re
from collections.abc import Collection, Sequence

from tfrepro.features.diagnose.errors import LoggedError
from tfrepro.features.diagnose.result import KnownFact, KnownMatch, Lead
from tfrepro.features.diagnose.rules import MAY_NOT_GO, NONE_IS_KNOWN, REPAIR

# What TensorFlow raises after it has logged the real trouble with a GPU.
_OF_THE_GPU = re.compile(r"(?i)cuda|dnn|blas|ptx|libdevice|convolution algorithm|JIT compil")
_OUT_OF_MEMORY = re.compile(r"(?i)out.of.memory|\bOOM\b|ALLOC_FAILED")
# TensorFlow runs on after it has logged these causes of `sources/machines.py`.
_WARNINGS_OF_THE_MACHINE = ("cuda library", "new card")
# A failed import is often raised again, in other words, by each package on the way.
_WRAPS_AN_IMPORT = ("ImportError", "SystemError", "RuntimeError")
# With one of these, something has stopped the program even if no error was recognised.
# See `cleaning.squeezed`.
SIGNS_OF_A_STOP = ("traceback(most", "killed", "usage:", ".py:error:", "segmentationfault")
# With one of these it has crashed, which a known failure may explain, but a mere log line does not.
SIGNS_OF_A_CRASH = ("coredumped", "checkfailed:", "fatalpythonerror", "illegalinstruction")


def lead_of(
    matches: Sequence[KnownMatch],
    facts: Sequence[KnownFact],
    errors: Sequence[LoggedError],
    not_seen: Sequence[str],
    *,
    only_logged: Collection[str],
    signs: Collection[str],
) -> Lead | None:
    """Take the best answer to the log's last error. A warning leads only if nothing else is wrong.

    An answer in `not_seen` was not seen on the log's own release, so any other comes before it.
    The repros in `only_logged` are about a line that is logged while the program runs on.
    `signs` are the signs of a stop or of a crash that the log has.
    """
    likely = [match for match in matches if match.confidence == "likely"]
    answers: list[KnownMatch | KnownFact] = [*likely, *facts]
    answers.sort(key=lambda answer: (_subject(answer) in not_seen, not _names_a_library(answer)))
    logged_lines = [match.line for match in likely if match.repro in only_logged]
    serious = [answer for answer in answers if _subject(answer) not in only_logged]
    fatal = [answer for answer in serious if _subject(answer) not in _WARNINGS_OF_THE_MACHINE]

    raised = [error for error in errors if error.type]
    # Some log lines quote an exception, which stopped nothing.
    stopping = [error for error in raised if error.line not in logged_lines]
    if any(sign in signs for sign in SIGNS_OF_A_CRASH) and not stopping:
        answers = fatal
    if not raised:
        has_stopped = any(sign in signs for sign in SIGNS_OF_A_STOP)
        return _lead(answers[0], facts) if answers and not has_stopped else None
    if stopping:
        raised, answers = stopping, serious

    last = raised[-1]
    is_wrapped = last.type in _WRAPS_AN_IMPORT or "was the direct cause" in last.earlier
    for error in reversed(raised) if is_wrapped else [last]:
        for answer in answers:
            if error.covers_unwrapped(answer.line):
                return _for_the_error(_lead(answer, facts), answer, error)
    causes = _logged_earlier(last, serious, fatal)
    return _lead(causes[0], facts) if causes else None


def _logged_earlier(
    error: LoggedError,
    serious: Sequence[KnownMatch | KnownFact],
    fatal: Sequence[KnownMatch | KnownFact],
) -> Sequence[KnownMatch | KnownFact]:
    """List the answers to other lines that may explain an error which does not give its cause."""
    said = f"{error.message} {error.after}"
    if _OUT_OF_MEMORY.search(said):
        return []
    # pip ends with an error that only sums up, and a log may be cut after its real one.
    if error.type in ("ERROR", "error", "Error", "Failed"):
        return fatal
    if _OF_THE_GPU.search(said):
        return [each for each in serious if isinstance(each, KnownMatch) or each.kind == "machine"]
    return []


def _for_the_error(lead: Lead, answer: KnownMatch | KnownFact, error: LoggedError) -> Lead:
    from tfrepro.features.diagnose import cautions  # An error with no answer does not need it.

    return _with_the_caller(cautions.added_to(lead, error), answer, error)


def _with_the_caller(lead: Lead, answer: KnownMatch | KnownFact, error: LoggedError) -> Lead:
    """A workaround or a fix may edit the call, which the user cannot do if a library makes it."""
    from tfrepro.features.diagnose.look_ups import libraries  # It loads the API survey's code.

    library = None
    if isinstance(answer, KnownMatch):
        library = libraries.caller(error)
    elif answer.fixes and answer.library is None:
        library = libraries.holder_of_the_call(error)
    if not library:
        return lead
    action = (
        f"{lead.action} The call is inside {library}: if that is where the edit would be,"
        f" try a newer {library}, or {REPAIR}."
    )
    return Lead(cause=lead.cause, action=action, line=lead.line)


def _subject(answer: KnownMatch | KnownFact) -> str:
    return answer.repro if isinstance(answer, KnownMatch) else answer.subject


def _names_a_library(answer: KnownMatch | KnownFact) -> bool:
    """Say whether a library asked, since an edit of the user's own code would then not help."""
    return isinstance(answer, KnownFact) and answer.library is not None


def _lead(answer: KnownMatch | KnownFact, facts: Sequence[KnownFact]) -> Lead:
    suspects = [each for each in facts if each.line == answer.line and MAY_NOT_GO in each.cause]
    if answer in suspects and len(suspects) > 1:
        names = ", ".join(each.subject for each in suspects)
        return Lead(
            cause=f"A package may not go with your TensorFlow. Each of these gives this: {names}.",
            action="Give `tfrepro diagnose` the whole traceback, which shows the package.",
            line=answer.line,
        )
    if isinstance(answer, KnownFact):
        has_a_fix = answer.fixes and answer.library is None
        action = answer.fixes[0].advice if has_a_fix else answer.action
        return Lead(cause=answer.cause, action=action, line=answer.line)
    working = [each.text for each in answer.workarounds if each.works_on]
    untried = [f"{each.text} (Not run.)" for each in answer.workarounds if not each.fails_on]
    fixes = [fix.advice for fix in answer.fixes]
    # Each of several rules suits only some code, while a workaround is for the whole failure.
    actions = [*fixes, *working, *untried] if len(fixes) == 1 else [*working, *fixes, *untried]
    otherwise = f"No workaround is known; {REPAIR} looks for versions that run your code."
    if answer.no_workaround not in (None, NONE_IS_KNOWN):
        otherwise = f"Workaround: {answer.no_workaround}"
    return Lead(cause=f"{answer.title}.", action=next(iter(actions), otherwise), line=answer.line)
