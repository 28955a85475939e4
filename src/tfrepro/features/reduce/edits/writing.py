"""Writing a syntax tree as code that the Python of a trial can read.

`ast.unparse` writes for the Python that runs tfrepro, which is often newer than a trial's. From
3.12 on it may write `f'{row['name']}'`, and from 3.11 on `table[*index, 0]`. These two forms are
written here, as Python 3.7 reads them.
"""

import ast
import copy
from typing import Any


def code_of(node: ast.AST) -> str:
    """Write a node as code, in no newer syntax than its author has used."""
    return ast.unparse(_portable(node))


def script_of(tree: ast.Module) -> str:
    """Write a module as the text of a file."""
    return code_of(tree) + "\n"


def _portable(node: Any) -> Any:
    """Copy a tree, with finished code in the place of what `ast.unparse` must not write."""
    if isinstance(node, list):
        return [_portable(item) for item in node]
    if not isinstance(node, ast.AST) or isinstance(node, ast.Name | ast.Constant):
        return node
    if isinstance(node, ast.JoinedStr):
        return _verbatim(_f_string(node))
    new = copy.copy(node)
    for field, value in ast.iter_fields(node):
        setattr(new, field, _portable(value))
    if isinstance(new, ast.Subscript) and _unpacks(new.slice):
        # Written by itself, a tuple has its parentheses.
        new.slice = _verbatim(ast.unparse(new.slice))
    return new


def _verbatim(code: str) -> ast.Name:
    """`ast.unparse` writes a name as it is, whatever it holds."""
    return ast.Name(code, ast.Load())


def _unpacks(index: ast.expr) -> bool:
    if not isinstance(index, ast.Tuple):
        return False
    # A slice cannot stand in parentheses, so its author has used the new syntax.
    has_slice = any(isinstance(item, ast.Slice) for item in index.elts)
    return not has_slice and any(isinstance(item, ast.Starred) for item in index.elts)


def _f_string(node: ast.JoinedStr) -> str:
    """Write an f-string, or else the call of `format` that means the same.

    Before Python 3.12, a field can hold neither a backslash nor the quote that is around it.
    """
    fields = _fields(node)
    for quote in ("'", '"'):
        if not any(quote in field or "\\" in field for field in fields):
            return f"f{quote}{_template(node, quote, with_code=True)}{quote}"
    template = _template(node, "'", with_code=False)
    return f"'{template}'.format({', '.join(fields)})"


def _fields(node: ast.expr | None) -> list[str]:
    """Write the expressions of an f-string, in the order in which `format` counts them."""
    if isinstance(node, ast.JoinedStr):
        return [field for part in node.values for field in _fields(part)]
    if isinstance(node, ast.FormattedValue):
        return [_field(node.value), *_fields(node.format_spec)]
    return []


def _field(value: ast.expr) -> str:
    code = code_of(value)
    # A lambda's colon would start the format, and a second brace would escape the first.
    if code.startswith("{") or any(isinstance(each, ast.Lambda) for each in ast.walk(value)):
        return f"({code})"
    return code


def _template(node: ast.expr, quote: str, *, with_code: bool) -> str:
    """Write what stands between the quotes."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_template(part, quote, with_code=with_code) for part in node.values)
    if isinstance(node, ast.FormattedValue):
        inside = _field(node.value) if with_code else ""
        if node.conversion != -1:
            inside += f"!{chr(node.conversion)}"
        if node.format_spec:
            inside += f":{_template(node.format_spec, quote, with_code=with_code)}"
        return "{" + inside + "}"
    assert isinstance(node, ast.Constant)
    escaped = "".join(repr(character)[1:-1] for character in str(node.value))
    return escaped.replace(quote, f"\\{quote}").replace("{", "{{").replace("}", "}}")
