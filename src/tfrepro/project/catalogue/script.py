"""Reading one script or notebook into a `Repro`."""

import ast
import re
import sys
import tokenize
import warnings
from contextlib import suppress
from pathlib import Path

from tfrepro import files
from tfrepro.errors import InputError
from tfrepro.project.catalogue import forking, notebook
from tfrepro.project.catalogue.block import read_block
from tfrepro.project.catalogue.metadata import Settings
from tfrepro.project.catalogue.repro import PIN_WORKAROUND, Repro, id_of

MAX_HELPERS = 500
_DECLARED = r"(coding[:=][ \t]*)[-\w.]+"

_COMPANIONS = {
    "keras_tuner": "keras-tuner",
    "kerastuner": "keras-tuner",
    "tensorflow_hub": "tensorflow-hub",
    "tensorflow_federated": "tensorflow-federated",
}
_NEVER_HELPERS = {
    "tensorflow",
    "keras",
    "tf_keras",
    "numpy",
    *_COMPANIONS,
    *sys.stdlib_module_names,
}


def read_script(path: Path, library: str | None = None) -> Repro:
    """Read a script or a notebook without running it. Raises `InputError` if it is unusable."""
    source, notices = _read_source(path)
    block = read_block(source, path)
    settings = (block.tool.tfrepro if block else None) or Settings(title=path.name)
    tree = _parse(source, path)
    # Either of these would pass on every release.
    if not tree.body:
        raise InputError(f"{path}: has no code; write the script, or remove the file")
    if re.match(r'\s*\{.*"cells"\s*:', source, re.DOTALL):
        raise InputError(f"{path}: is a notebook; give it the ending .ipynb")
    helpers, imports = _helpers(path, tree)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    has_entry = bool(settings.all_signatures) and "reproduce" in functions

    workarounds = {
        name: " ".join((ast.get_docstring(node) or "").split())
        for name, node in functions.items()
        if has_entry and re.fullmatch(r"workaround(_\w+)?", name)
    }
    if settings.all_signatures and not has_entry:
        _check_does_something(tree, path)
    if settings.pin:
        workarounds[PIN_WORKAROUND] = f"Install {' and '.join(f'`{r}`' for r in settings.pin)}."
    inferred = sorted({_COMPANIONS[module] for module in imports & _COMPANIONS.keys()})
    return Repro(
        id=id_of(path),
        path=path,
        source=source,
        tree=tree,
        settings=settings,
        library=library,
        cause=ast.get_docstring(tree) or "",
        entry="reproduce" if has_entry else None,
        workarounds=workarounds,
        dependencies=(*(block.dependencies if block else ()), *inferred),
        helpers=helpers,
        notices=notices,
    )


def _check_does_something(tree: ast.Module, path: Path) -> None:
    """A misspelt `reproduce` that nothing calls would otherwise pass on every release."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    inert = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    body = tree.body[1 if ast.get_docstring(tree) is not None else 0 :]
    if functions and all(isinstance(node, inert) for node in body):
        place = f"{path}:{functions[0].lineno}"
        raise InputError(f"{place}: nothing calls '{functions[0].name}'; name it 'reproduce'")


def _read_source(path: Path) -> tuple[str, tuple[str, ...]]:
    if path.suffix.lower() != ".ipynb":
        return _read_python(path), ()
    source, left_out = notebook.to_script(path)
    return source, tuple(f"{path.name}: left out `{line}`" for line in left_out)


def _read_python(path: Path) -> str:
    encoding = "utf-8"
    # Text that is not in the declared encoding is reported, with its line, as it is read.
    with suppress(OSError, SyntaxError), path.open("rb") as file:
        encoding = tokenize.detect_encoding(file.readline)[0].removesuffix("-sig")
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{path}: '{encoding}' is no text encoding; remove that line") from None
    source = files.read_text(path, encoding=encoding)
    # The worker saves it as UTF-8.
    return source if encoding == "utf-8" else re.sub(_DECLARED, r"\1utf-8", source, count=1)


def _parse(source: str, path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        place = f"{path}:{error.lineno}"
        raise InputError(f"{place}: syntax error: {error.msg}; mend it and run again") from None
    except (RecursionError, MemoryError):
        raise InputError(f"{path}: nested too deeply for Python to read") from None


def _helpers(path: Path, tree: ast.Module) -> tuple[dict[str, str], set[str]]:
    """The modules beside the script that it imports, however indirectly, and all their imports."""
    helpers: dict[str, str] = {}
    imports = forking.imported_modules(tree)
    waiting = sorted(imports)
    for module in waiting:
        if module in _NEVER_HELPERS or module == path.stem:
            continue
        single, package = path.with_name(f"{module}.py"), path.with_name(module)
        for file in [single] if single.is_file() else sorted(package.rglob("*.py")):
            if len(helpers) == MAX_HELPERS:
                raise InputError(f"{path}: imports over {MAX_HELPERS} files beside it; cut it down")
            source = helpers[file.relative_to(path.parent).as_posix()] = _read_python(file)
            found = forking.imported_modules(_parse(source, file))
            waiting += sorted(found - imports)
            imports |= found
    return helpers, imports
