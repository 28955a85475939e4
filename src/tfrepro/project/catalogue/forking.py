"""Deciding from a script's source whether it may run in a fork.

Importing TensorFlow takes seconds, so a trial is quicker in a fork of a process that has already
imported it. That is safe only if the script cannot tell the difference. One that sets a variable
before its import, for example, needs a fresh process.
"""

import ast
import sys

from tfrepro.project.catalogue.metadata import Settings

# These touch environment variables, imports, garbage collection, other processes or Python's exit.
_UNSAFE_MODULES = frozenset(
    {"atexit", "concurrent", "ctypes", "faulthandler", "importlib", "multiprocessing", "pkgutil"}
    | {"gc", "resource", "runpy", "signal", "site", "subprocess", "threading", "_thread", "dotenv"}
)
_UNSAFE_NAMES = frozenset(
    {"environ", "environb", "putenv", "unsetenv", "exit", "_exit", "quit", "SystemExit", "abort"}
    | {"fork", "kill", "system", "__import__", "exec", "modules", "meta_path", "__del__"}
    | {"ImportError", "ModuleNotFoundError", "setdlopenflags", "sys.path"}
)
# Parts of the standard library that load a shared library which TensorFlow also carries.
_NATIVE_STANDARD = frozenset({"sqlite3", "ssl", "tkinter", "curses", "readline"})


def why_fresh(tree: ast.Module, settings: Settings) -> str | None:
    """Give the reason why a script needs a fresh process, or None if it may be forked."""
    signatures = settings.all_signatures
    if not signatures:
        return "it is a plain script"
    if settings.isolation == "fresh":
        return "it asks for a fresh process"
    if any(signature.kind != "exception" for signature in signatures):
        return "its signature is not an exception"
    if settings.env:
        return "it sets environment variables"
    about_imports = any(s.raises in ("ImportError", "ModuleNotFoundError") for s in signatures)
    if about_imports or settings.kind == "conflict":
        return "it is about importing"
    if unsafe := (_UNSAFE_MODULES & imported_modules(tree)) | (_UNSAFE_NAMES & _names(tree)):
        return f"it uses {min(unsafe)}"
    return _before_tensorflow(tree)


def imported_modules(tree: ast.Module) -> set[str]:
    """Collect the top-level name of every absolute import, wherever it is in the script."""
    # Statements alone: walking every expression too would double the time of `tfrepro list`.
    statements: list[ast.AST] = [tree]
    for node in statements:
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            statements += getattr(node, field, ())
    return {name.partition(".")[0] for node in statements for name in _imports(node)}


def _imports(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    return []


def _names(tree: ast.Module) -> set[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        names.update(getattr(node, field, "") for field in ("id", "attr", "name"))
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            names.add(f"{node.value.id}.{node.attr}")
    return names


def _before_tensorflow(tree: ast.Module) -> str | None:
    """Say what the script does before it imports TensorFlow, which the fork server does first."""
    has_docstring = ast.get_docstring(tree) is not None
    for statement in tree.body[1:] if has_docstring else tree.body:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            break
        for module in (name.partition(".")[0] for name in _imports(statement)):
            if module == "tensorflow":
                return None
            if module not in sys.stdlib_module_names or module in _NATIVE_STANDARD:
                return f"it imports {module} before TensorFlow"
    return "it does not begin by importing TensorFlow"
