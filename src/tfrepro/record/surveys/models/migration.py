"""Reading the loads in a survey file that has only a sentence for each problem.

tfrepro 0.1.0 wrote such files. Its sentences are copied here, so that today's can be reworded.
"""

import re
from functools import cache

from tfrepro.verdicts.loads import LoadProblem

_NUMBER = r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)"
_CALL_ERROR = "it loads, but calling it fails: "


@cache
def problem_of(verdict: str, detail: str) -> LoadProblem | None:
    """Find the problem that an old file's verdict and sentence stand for."""
    if verdict == "same":
        return LoadProblem("optimizer-not-restored") if detail else None
    if verdict == "differs":
        amount = re.fullmatch(f"its outputs differ by up to {_NUMBER}", detail)
        return LoadProblem("outputs-differ", difference=float(amount[1]) if amount else None)
    if detail.startswith(_CALL_ERROR):
        error, _, cause = detail.removeprefix(_CALL_ERROR).partition(" ... ")
        return LoadProblem("call-error", error, cause)
    if verdict == "refused":
        error, _, cause = detail.partition(" ... ")
        return LoadProblem("load-error", error, cause)
    if detail == "it loads, but there is nothing to compare it with":
        return LoadProblem("no-reference")
    if limit := re.fullmatch(f"it took over {_NUMBER} s", detail):
        return LoadProblem("timed-out", seconds=float(limit[1]))
    return LoadProblem("crashed", detail)
