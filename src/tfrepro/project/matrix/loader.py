"""Reading `matrix.yaml`. Every scalar stays text, so `2.10` can never become 2.1."""

from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from tfrepro import files, formats
from tfrepro.errors import InputError
from tfrepro.formats import Location
from tfrepro.project.matrix import selection
from tfrepro.project.matrix.model import FORMAT, Matrix

MAX_VALUES = 20_000


def load_matrix(path: Path) -> Matrix:
    """Read and check a matrix file. Raises `InputError`, with the line where it is known."""
    text = files.read_text(path)
    document = _Document(path)
    try:
        # Always the pure parser: the optional one in C words and locates its errors differently.
        root = YAML(typ="base", pure=True).compose(text)
        if root is None:
            raise InputError(f"{path}: is empty; list at least one entry under 'releases'")
        data = document.convert(root, ())
    except MarkedYAMLError as error:
        line = error.problem_mark.line
        lines = text.split("\n")
        if line < len(lines) and "\t" in lines[line]:
            problem = "YAML does not allow a tab here; use spaces"
        else:
            problem = formats.whitespace_problem(text, line + 1) or error.problem
        raise InputError(f"{path}:{line + 1}: {problem}") from None
    except YAMLError as error:
        raise InputError(f"{path}: not YAML: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply, or an alias contains itself") from None
    formats.check_format_version(data, FORMAT, str(path))
    matrix = formats.validate(Matrix, data, document.place)
    try:
        selection.expand(matrix, matrix.default)
    except InputError as error:
        raise InputError(f"{document.place(('default',))}: default: {error}") from None
    return matrix


class _Document:
    """Turns YAML nodes into plain data, remembering the line of each value."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[Location, int] = {}
        self._values = 0

    def place(self, location: Location) -> str:
        while location and location not in self._lines:
            location = location[:-1]
        return f"{self._path}:{self._lines[location]}"

    def convert(self, node: Node, location: Location) -> object:
        self._lines.setdefault(location, node.start_mark.line + 1)
        self._values += 1
        if self._values > MAX_VALUES:
            raise InputError(
                f"{self._path}: expands to over {MAX_VALUES} values; use fewer aliases"
            )
        if isinstance(node, SequenceNode):
            return [self.convert(item, (*location, i)) for i, item in enumerate(node.value)]
        if isinstance(node, MappingNode):
            return self._convert_mapping(node, location)
        return node.value

    def _convert_mapping(self, node: MappingNode, location: Location) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        for key_node, value_node in node.value:
            key, line = key_node.value, key_node.start_mark.line + 1
            if not isinstance(key, str):
                raise InputError(f"{self._path}:{line}: a key must be plain text")
            if key in own:
                raise InputError(f"{self._path}:{line}: '{key}' is given twice; remove one")
            self._lines[(*location, key)] = line
            value = self.convert(value_node, (*location, key))
            if key == "<<" and isinstance(value, dict):
                merged.update(value)
            else:
                own[key] = value
        return merged | own
