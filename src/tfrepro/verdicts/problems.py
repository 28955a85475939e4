"""Problems with a script's set-up, such as a missing package or file, and the advice for each.

A set-up problem keeps a script from reaching its check, so it says nothing about the release. It is
a code with fields. The command that shows it asks for the sentence, because the right advice
depends on that command's flags: `run` can work in the user's own folder, and `reduce` cannot.
"""

import shlex
from dataclasses import dataclass
from enum import Enum, auto


class ProblemCode(Enum):
    """What is wrong with the set-up. A comment names the `subject`, where there is one."""

    MISSING_PACKAGE = auto()  # The requirement that installs it.
    MISSING_UNKNOWN_PACKAGE = auto()
    ASKS_FOR_A_PACKAGE = auto()
    OWN_MODULE_NOT_ON_PATH = auto()  # The folder that holds the module.
    MODULE_OF_ANOTHER_PYTHON = auto()
    NEEDS_COLAB = auto()  # The module.
    NEEDS_KAGGLE = auto()  # The module.
    SYNTAX_ERROR = auto()
    SYNTAX_ERROR_IN_A_TEST = auto()
    RELATIVE_IMPORT = auto()
    NEEDS_NETWORK = auto()
    NEEDS_ARGUMENTS = auto()
    NEEDS_VARIABLE = auto()  # The variable's name.
    NEEDS_KEYBOARD = auto()
    NEEDS_GIT_REPOSITORY = auto()
    MISSING_SETTINGS = auto()
    MISSING_PROGRAM = auto()
    MISSING_FIXTURE = auto()
    MISSING_FILE = auto()
    FOLDER_NOT_COPIED = auto()
    BAD_PYTEST_ARGUMENTS = auto()
    BAD_MAGIC = auto()


@dataclass(frozen=True)
class SetUpProblem:
    """One problem, with the package, folder or variable that it concerns."""

    code: ProblemCode
    subject: str = ""


_ADVICE = {
    ProblemCode.MISSING_PACKAGE: "add --with {subject}",
    ProblemCode.MISSING_UNKNOWN_PACKAGE: "add its package with --with",
    ProblemCode.ASKS_FOR_A_PACKAGE: "add what it asks for with --with",
    ProblemCode.OWN_MODULE_NOT_ON_PATH: "that is your own module; add --env {subject}",
    ProblemCode.MODULE_OF_ANOTHER_PYTHON: "that is part of other Pythons; choose one with --python",
    ProblemCode.NEEDS_COLAB: "it needs Colab; take out the lines that use {subject}",
    ProblemCode.NEEDS_KAGGLE: "it needs Kaggle; take out the lines that use {subject}",
    ProblemCode.SYNTAX_ERROR: "this Python cannot read it; choose another with --python",
    ProblemCode.SYNTAX_ERROR_IN_A_TEST: (
        "if that is the syntax of a newer Python, choose one with --python"
    ),
    ProblemCode.RELATIVE_IMPORT: "it is a module of a package; run a script that imports it",
    ProblemCode.NEEDS_NETWORK: (
        "it needs the network; download what it fetches, and put that beside it"
    ),
    ProblemCode.NEEDS_ARGUMENTS: "give the script its arguments after --",
    ProblemCode.NEEDS_VARIABLE: "set it with --env {subject}=VALUE",
    ProblemCode.NEEDS_KEYBOARD: (
        "it waits for someone to type, and a trial has no input; take the prompt out"
    ),
    ProblemCode.NEEDS_GIT_REPOSITORY: (
        "the copy that it runs in is no git repository; try --in-place"
    ),
    ProblemCode.MISSING_SETTINGS: "put its settings beside the script",
    ProblemCode.MISSING_PROGRAM: "it starts a program that a trial does not have",
    ProblemCode.MISSING_FIXTURE: "add the plugin that has this fixture with --with",
    ProblemCode.MISSING_FILE: "put it beside the script; if it is there already, try --in-place",
    ProblemCode.FOLDER_NOT_COPIED: "run it with --in-place",
    ProblemCode.BAD_PYTEST_ARGUMENTS: (
        "check pytest's arguments, and add the plugins that they need with --with"
    ),
    ProblemCode.BAD_MAGIC: "IPython cannot run this line; take it out",
}
_ADVICE_WITHOUT_IN_PLACE = _ADVICE | {
    ProblemCode.NEEDS_GIT_REPOSITORY: (
        "it runs in a copy that is not a git repository; take out the call to git"
    ),
    ProblemCode.MISSING_FILE: (
        "put it beside the script; if it is there already, name it in the script or in its"
        " arguments, so that it is copied"
    ),
    ProblemCode.FOLDER_NOT_COPIED: (
        "name the folder in the script or in its arguments, so that it is copied"
    ),
}


def advice_for(problem: SetUpProblem, *, can_run_in_place: bool = True) -> str:
    """Say what to do about a problem. A command without `--in-place` must not recommend it."""
    subject = problem.subject
    if problem.code is ProblemCode.OWN_MODULE_NOT_ON_PATH:
        subject = f"PYTHONPATH={subject}"
    sentences = _ADVICE if can_run_in_place else _ADVICE_WITHOUT_IN_PLACE
    return sentences[problem.code].format(subject=shlex.quote(subject))
