"""Telling trouble with a script's set-up from a failure of the release, and what to supply."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence

from tfrepro.worker.output import as_shown
from tfrepro.worker.protocol import Raised

# Given a module's name: the folder of the user's own tree that holds it, if one does.
FindOwn = Callable[[str], str | None]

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
    "pkg_resources": "'setuptools<82'",
}
_PYTHON_S_OWN = {*sys.stdlib_module_names, "tomllib", "zoneinfo", "imp", "distutils", "cgi"}
_HOSTED = {"google.colab": "Colab", "kaggle_secrets": "Kaggle", "kaggle_datasets": "Kaggle"}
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
_NEEDS_A_PACKAGE = "add what it asks for with --with"
NEEDS_ARGUMENTS = "give the script its arguments after --"


def advice_for(chain: Sequence[Raised], created: Sequence[str], find_own: FindOwn) -> str | None:
    """Say what to supply, if an exception and its causes are trouble with the set-up."""
    raised = chain[0]
    if module := missing_module(chain):
        return _how_to_get(module, find_own)
    if is_syntax_error(raised):
        return "this Python cannot read it; choose another with --python"
    if _is_a(raised, "ImportError") and _ASKS_TO_INSTALL.search(raised.message):
        return _NEEDS_A_PACKAGE
    if raised.in_script and "relative import with no known parent" in raised.message:
        return "it is a module of a package; run a script that imports it"
    if any(_NO_NETWORK.search(each.message) for each in chain):
        return "it needs the network; download what it fetches, and put that beside it"
    is_short = re.match(r"list index out of range|not enough values", raised.message)
    if _is_a(raised, "FlagValueError", "IllegalFlagValueError", "UnrecognizedFlagError") or (
        is_short and raised.in_script and "argv" in raised.line
    ):
        return NEEDS_ARGUMENTS
    last = raised.frames[-1] if raised.frames else ""
    if _is_a(raised, "KeyError") and re.search(r'(/os\.py|<frozen os>)".*__getitem__', last):
        return f"set it with --env {raised.message.strip(chr(39))}=VALUE"
    if "NoneType" in raised.message and (name := _READS_A_VARIABLE.search(raised.line)):
        return f"set it with --env {name[1]}=VALUE"
    if _is_a(raised, "KeyError", "NoSectionError") and "/configparser.py" in last:
        return "put its settings beside the script"
    if _is_a(raised, "FileNotFoundError") and "_execute_child" in last:
        return "it starts a program that a trial does not have"
    if _is_a(raised, "CalledProcessError") and re.match(r"Command '(\[')?git\b", raised.message):
        return "the copy that it runs in is no git repository; try --in-place"
    if _is_a(raised, "EOFError") and ("reading a line" in raised.message or "getpass" in last):
        return "it waits for someone to type, and a trial has no input; take the prompt out"
    if _is_a(raised, "FixtureLookupError"):
        return "add the plugin that has this fixture with --with"
    if "IPython.core.error.UsageError" in raised.types:
        return "IPython cannot run this line; take it out"
    if _lacks_a_file(raised, created):
        return "put it beside the script; if it is there already, try --in-place"
    return None


def advice_for_a_test(chain: Sequence[Raised], find_own: FindOwn) -> str | None:
    """Say what to supply, if a project's test lacks a package, a plugin or the network."""
    if module := missing_module(chain):
        return _how_to_get(module, find_own)
    if is_syntax_error(chain[0]):
        return "if that is the syntax of a newer Python, choose one with --python"
    if _is_a(chain[0], "FixtureLookupError") or any(
        _NO_NETWORK.search(each.message) for each in chain
    ):
        return advice_for(chain, (), find_own)
    return None


def missing_module(chain: Sequence[Raised]) -> str | None:
    """Name the package that is not installed. A part that has left a package may be the bug."""
    outer = chain[0]
    if "cannot import name 'colab' from 'google'" in outer.message:
        return "google.colab"
    explains = _is_a(outer, "ImportError") and "install" in outer.message
    for raised in chain if explains else chain[:1]:
        found = re.match(r"No module named '([\w.]+)'", raised.message)
        if found and _is_a(raised, "ModuleNotFoundError"):
            is_whole = re.fullmatch(r"\w+|google\.(?!protobuf)\w+", found[1])
            is_colab = found[1] == "google" and "colab" in raised.line
            return "google.colab" if is_colab else found[1] if is_whole else None
    return None


def is_syntax_error(raised: Raised) -> bool:
    """Say whether Python could not even read one of the script's files."""
    return raised.in_script and _is_a(raised, "SyntaxError")


def advice_for_exit(output: str) -> str | None:
    """Say what to supply, if a program has ended by asking for arguments or a package."""
    shown = as_shown(output[-8000:]).strip()
    if _USAGE.search(shown):
        return NEEDS_ARGUMENTS
    return _NEEDS_A_PACKAGE if _ASKS_TO_INSTALL.search(shown.rpartition("\n")[2]) else None


def raised_in(output: str) -> list[Raised]:
    """Read the exception that some output ends with, as when another process has printed it."""
    lines = as_shown(output[-20_000:]).strip().split("\n")
    *_, found = None, *_ERROR_LINE.finditer("\n".join(lines[-12:]))
    if not found:
        return []
    frames = [line.strip() for line in lines if line.lstrip().startswith('File "')]
    bases = ["ImportError"] * (found[1] == "ModuleNotFoundError")
    quoted = next((line for line in reversed(lines) if re.match(r" {4}.*\w", line)), "")
    is_own = bool(frames) and "site-packages" not in frames[-1]
    return [Raised([found[1], *bases], found[2], frames, is_own, quoted.strip())]


def _how_to_get(module: str, find_own: FindOwn) -> str:
    if module in _HOSTED:
        return f"it needs {_HOSTED[module]}; take out the lines that use {module}"
    if folder := find_own(module):
        return f"that is your own module; add --env {shlex.quote(f'PYTHONPATH={folder}')}"
    if module in _PYTHON_S_OWN:
        return "that is part of other Pythons; choose one with --python"
    if module.startswith("google."):
        return "add its package with --with"
    return f"add --with {_DISTRIBUTIONS.get(module, module.replace('_', '-'))}"


def _lacks_a_file(raised: Raised, created: Sequence[str]) -> bool:
    is_absent = _is_a(raised, "FileNotFoundError") or _NO_FILE.search(raised.message)
    if not is_absent or _NOT_INPUT.search(raised.message):
        return False
    if any(re.search(r", in \w*(save|write|export)(?!d)", frame) for frame in raised.frames):
        return False
    # The script has saved something by this name, and the release has named it otherwise.
    stems = {re.escape(name.rpartition("/")[2].partition(".")[0]) for name in created} - {""}
    return not any(re.search(rf"(?<![\w-]){stem}\b", raised.message) for stem in stems)


def _is_a(raised: Raised, *names: str) -> bool:
    return any(name.rpartition(".")[2] in names for name in raised.types)
