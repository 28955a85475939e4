"""Telling a problem with a script's set-up from a failure of the release.

A script that cannot find its data fails on every release, which says nothing about TensorFlow. The
functions here recognise such errors, and return a `SetUpProblem`. A `chain` is an exception
followed by its causes.
"""

import re
import sys
from collections.abc import Callable, Sequence

from tfrepro.verdicts.problems import ProblemCode, SetUpProblem, advice_for
from tfrepro.worker.output import as_shown
from tfrepro.worker.protocol import Raised

# Takes a module's name, and returns the folder in the user's project that holds it, or None.
FindOwn = Callable[[str], str | None]

# The package to install, for modules whose package has another name.
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "dotenv": "python-dotenv",
    "dateutil": "python-dateutil",
    "IPython": "ipython",
    "tree": "dm-tree",
    "sonnet": "dm-sonnet",
    "official": "tf-models-official",
    "tensorflow_models": "tf-models-official",
    "pkg_resources": "setuptools<82",
}
_STANDARD_LIBRARY = {*sys.stdlib_module_names, "tomllib", "zoneinfo", "imp", "distutils", "cgi"}
_HOSTED_MODULES = {
    "google.colab": ProblemCode.NEEDS_COLAB,
    "kaggle_secrets": ProblemCode.NEEDS_KAGGLE,
    "kaggle_datasets": ProblemCode.NEEDS_KAGGLE,
}
_NO_NETWORK = re.compile(
    r"URL fetch failure|urlopen error|HTTP Error \d|Network is unreachable|Max retries exceeded"
    r"|failure in name resolution|Name or service not known|nodename nor servname"
    r"|Could(n't| not) (resolve host|connect to ['\"]?http)",
    re.IGNORECASE,
)
_NO_FILE = re.compile(
    r"No such file or directory|No file or directory found|File not found|Could not find directory"
    r"|SavedModel file does not exist|Failed to find any matching files|No files matched pattern"
    r"|Could not open '"
)
# A missing library, or a file that TensorFlow should have made, is not the user's to supply.
_NOT_INPUT = re.compile(r"site-packages|\.so\b|/trial/tmp/|libdevice|\bcreate\b")
_READS_A_VARIABLE = re.compile(r"""(?:getenv|environ\.get)\(["'](\w+)["']\)""")
_USAGE = re.compile(r"^(ERROR: )?usage:|^FATAL Flags parsing error", re.IGNORECASE | re.MULTILINE)
_ERROR_LINE = re.compile(r"^(?:E +)?([\w.]*(?:Error|Exception|gaierror)): (.*)", re.MULTILINE)
_ASKS_TO_INSTALL = re.compile(r"\b(pip|please|must) install", re.IGNORECASE)


def problem_in(
    chain: Sequence[Raised], created: Sequence[str], find_own: FindOwn
) -> SetUpProblem | None:
    """Find the set-up problem behind an exception. `created` lists the files the script wrote."""
    raised = chain[0]
    last_frame = raised.frames[-1] if raised.frames else ""
    if module := missing_module(chain):
        return _problem_with_module(module, find_own)
    if is_syntax_error(raised):
        return SetUpProblem(ProblemCode.SYNTAX_ERROR)
    if _is_a(raised, "ImportError") and _ASKS_TO_INSTALL.search(raised.message):
        return SetUpProblem(ProblemCode.ASKS_FOR_A_PACKAGE)
    if raised.in_script and "relative import with no known parent" in raised.message:
        return SetUpProblem(ProblemCode.RELATIVE_IMPORT)
    if _needs_network(chain):
        return SetUpProblem(ProblemCode.NEEDS_NETWORK)
    if _lacks_arguments(raised):
        return SetUpProblem(ProblemCode.NEEDS_ARGUMENTS)
    if _is_a(raised, "KeyError") and re.search(r'(/os\.py|<frozen os>)".*__getitem__', last_frame):
        return SetUpProblem(ProblemCode.NEEDS_VARIABLE, raised.message.strip("'"))
    if "NoneType" in raised.message and (variable := _READS_A_VARIABLE.search(raised.line)):
        return SetUpProblem(ProblemCode.NEEDS_VARIABLE, variable[1])
    if _is_a(raised, "KeyError", "NoSectionError") and "/configparser.py" in last_frame:
        return SetUpProblem(ProblemCode.MISSING_SETTINGS)
    if _is_a(raised, "FileNotFoundError") and "_execute_child" in last_frame:
        return SetUpProblem(ProblemCode.MISSING_PROGRAM)
    if _is_a(raised, "CalledProcessError") and re.match(r"Command '(\[')?git\b", raised.message):
        return SetUpProblem(ProblemCode.NEEDS_GIT_REPOSITORY)
    if _is_a(raised, "EOFError") and (
        "reading a line" in raised.message or "getpass" in last_frame
    ):
        return SetUpProblem(ProblemCode.NEEDS_KEYBOARD)
    if _is_a(raised, "FixtureLookupError"):
        return SetUpProblem(ProblemCode.MISSING_FIXTURE)
    if "IPython.core.error.UsageError" in raised.types:
        return SetUpProblem(ProblemCode.BAD_MAGIC)
    if _lacks_a_file(raised, created):
        return SetUpProblem(ProblemCode.MISSING_FILE)
    return None


def problem_in_a_test(chain: Sequence[Raised], find_own: FindOwn) -> SetUpProblem | None:
    """Find out whether a project's test lacks a package, a plugin or the network."""
    if module := missing_module(chain):
        return _problem_with_module(module, find_own)
    if is_syntax_error(chain[0]):
        return SetUpProblem(ProblemCode.SYNTAX_ERROR_IN_A_TEST)
    if _is_a(chain[0], "FixtureLookupError") or _needs_network(chain):
        return problem_in(chain, (), find_own)
    return None


def advice_for_a_test(chain: Sequence[Raised], find_own: FindOwn) -> str | None:
    """Say what to do about a test's set-up problem, if it has one."""
    problem = problem_in_a_test(chain, find_own)
    return advice_for(problem) if problem else None


def missing_module(chain: Sequence[Raised]) -> str | None:
    """Name the top-level module that is not installed, if that is what the exception says.

    A missing submodule does not count. `No module named 'keras.engine'` means that Keras is
    installed and has dropped that part, which may be the very failure that the user is after.
    """
    outer = chain[0]
    if "cannot import name 'colab' from 'google'" in outer.message:
        return "google.colab"
    # Libraries catch the error and raise their own "please install X", so look at its causes too.
    asks_to_install = _is_a(outer, "ImportError") and "install" in outer.message
    for raised in chain if asks_to_install else [outer]:
        found = re.match(r"No module named '([\w.]+)'", raised.message)
        if not (found and _is_a(raised, "ModuleNotFoundError")):
            continue
        module = found[1]
        if module == "google" and "colab" in raised.line:
            return "google.colab"
        is_a_whole_package = re.fullmatch(r"\w+|google\.(?!protobuf)\w+", module)
        return module if is_a_whole_package else None
    return None


def is_syntax_error(raised: Raised) -> bool:
    """Say whether Python could not even read one of the script's files."""
    return raised.in_script and _is_a(raised, "SyntaxError")


def problem_at_exit(output: str) -> SetUpProblem | None:
    """Find out whether a program's last output asks for arguments or for a package."""
    shown = as_shown(output[-8000:]).strip()
    if _USAGE.search(shown):
        return SetUpProblem(ProblemCode.NEEDS_ARGUMENTS)
    last_line = shown.rpartition("\n")[2]
    if _ASKS_TO_INSTALL.search(last_line):
        return SetUpProblem(ProblemCode.ASKS_FOR_A_PACKAGE)
    return None


def raised_in(output: str) -> list[Raised]:
    """Read the traceback at the end of some output, as a chain of one exception or of none."""
    lines = as_shown(output[-20_000:]).strip().split("\n")
    errors = _ERROR_LINE.findall("\n".join(lines[-12:]))
    if not errors:
        return []
    type_name, message = errors[-1]
    types = [type_name]
    if type_name == "ModuleNotFoundError":
        types.append("ImportError")
    frames = [line.strip() for line in lines if line.lstrip().startswith('File "')]
    source_lines = [line.strip() for line in lines if re.match(r" {4}.*\w", line)]
    in_script = bool(frames) and "site-packages" not in frames[-1]
    return [Raised(types, message, frames, in_script, source_lines[-1] if source_lines else "")]


def _problem_with_module(module: str, find_own: FindOwn) -> SetUpProblem:
    if module in _HOSTED_MODULES:
        return SetUpProblem(_HOSTED_MODULES[module], module)
    if folder := find_own(module):
        return SetUpProblem(ProblemCode.OWN_MODULE_NOT_ON_PATH, folder)
    if module in _STANDARD_LIBRARY:
        return SetUpProblem(ProblemCode.MODULE_OF_ANOTHER_PYTHON)
    if module.startswith("google."):
        return SetUpProblem(ProblemCode.MISSING_UNKNOWN_PACKAGE)
    package = _DISTRIBUTIONS.get(module, module.replace("_", "-"))
    return SetUpProblem(ProblemCode.MISSING_PACKAGE, package)


def _needs_network(chain: Sequence[Raised]) -> bool:
    return any(_NO_NETWORK.search(raised.message) for raised in chain)


def _lacks_arguments(raised: Raised) -> bool:
    if _is_a(raised, "FlagValueError", "IllegalFlagValueError", "UnrecognizedFlagError"):
        return True
    is_too_short = re.match(r"list index out of range|not enough values", raised.message)
    return bool(is_too_short) and raised.in_script and "argv" in raised.line


def _lacks_a_file(raised: Raised, created: Sequence[str]) -> bool:
    is_absent = _is_a(raised, "FileNotFoundError") or _NO_FILE.search(raised.message)
    if not is_absent or _NOT_INPUT.search(raised.message):
        return False
    if any(re.search(r", in \w*(save|write|export)(?!d)", frame) for frame in raised.frames):
        return False
    # If the script saved a file with this stem, then the release chose another name for it, as in
    # `model.weights.h5` for `model`. That is the release's doing, and not a missing input.
    stems = {re.escape(name.rpartition("/")[2].partition(".")[0]) for name in created} - {""}
    return not any(re.search(rf"(?<![\w-]){stem}\b", raised.message) for stem in stems)


def _is_a(raised: Raised, *names: str) -> bool:
    return any(name.rpartition(".")[2] in names for name in raised.types)
