"""Finding the passwords and tokens that are written in a script, and writing it without them."""

import ast
import io
import re
import tokenize
from collections.abc import Callable, Collection, Iterator

from tfrepro import log_masking, masking
from tfrepro.features.reduce.edits import trees, writing

REDACTED = "REDACTED"

_LONG_WORD = re.compile(r"[A-Za-z0-9]{12,}")
# A long word with this many separate runs of digits is taken for a key. `Conv2DBackpropFilterV2`
# has two.
_RUNS_OF_DIGITS_IN_A_KEY = 3
_SETTING = re.compile(r"""([A-Za-z_][\w-]*)["']? ?[:=] ?["']?([^\s"',;&{}\[\]]+)""")
# In a model's code, `token`, `key` and `pass` mostly name harmless things, such as a type.
_SURELY_SECRET = re.compile(r"passw|secret", re.IGNORECASE)
_SHORTEST_TOKEN = 8
_SCHEME = re.compile(r"\b(?:Bearer|Basic) ([\w.+/=-]{8,})$")


def secrets_in(source: str) -> set[str]:
    """Find the secrets that a script's texts and comments hold, by their names and their forms."""
    tree = ast.parse(source)
    found = set()
    for name, text in _named_texts(tree):
        found |= _secrets_by_name(name, text)
    written = [_text_of(node) for node in ast.walk(tree)]
    for text in (*written, *(comment.string for comment in _comments(source))):
        found |= masking.secrets_in_addresses(text)
        found |= set(_SCHEME.findall(text))
        for word in _LONG_WORD.findall(text):
            if len(re.findall(r"\d+", word)) >= _RUNS_OF_DIGITS_IN_A_KEY:
                found.add(word)
        for name, value in _SETTING.findall(text):
            # `KeyError: 'rate'` quotes an error, and sets no key.
            if not name.endswith("Error"):
                found |= _secrets_by_name(name, value)
    return found | _secrets_by_place(tree)


def _secrets_by_place(tree: ast.Module) -> set[str]:
    """Find those in lists and tuples, as in `auth = ("bob", "...")` and `["mysql", "-p..."]`.

    These look the same in code as in a log, so the rules for logs serve.
    """
    found = set()
    for node in ast.walk(tree):
        lists = [("", node)] if isinstance(node, ast.List | ast.Tuple) else []
        for holder, value in _pairs(node):
            if isinstance(value, ast.List | ast.Tuple):
                lists.append((_name_of(holder), value))
        for name, listed in lists:
            # Only a text can be a secret, and code beside it might be taken for one.
            texts = [_text_of(item) for item in listed.elts]
            found |= log_masking.secrets_in(f"{name}={texts}")
    return {secret for secret in found if len(secret) >= masking.SHORTEST_SECRET}


def redacted(source: str, secrets: Collection[str], mask_comment: Callable[[str], str]) -> str:
    """Replace the secrets in a script's texts, and mask its comments and docstrings.

    The rest stays as it is written, even where a name is spelt like a secret.
    """
    tree = ast.parse(source)
    docstrings = {node.value for node in trees.statements(tree) if isinstance(node, ast.Expr)}
    lines = [line.encode() for line in io.StringIO(source)]
    changes = []

    def offset(line: int, byte: int) -> int:
        return sum(map(len, lines[: line - 1])) + byte

    for node in _outermost_texts(tree):
        is_docstring = isinstance(node, ast.Constant) and node in docstrings
        edit: dict[ast.AST, ast.AST] = {}
        for part in ast.walk(node):
            text = _text_of(part)
            clean = mask_comment(text) if is_docstring else _without(secrets, text)
            if isinstance(part, ast.Constant) and clean != text:
                value = clean if isinstance(part.value, str) else clean.encode("latin-1")
                edit[part] = ast.Constant(value)
        if edit:
            _, line, byte, end_line, end_byte = trees.origin(node)
            code = writing.code_of(edit.get(node) or trees.rewrite(node, edit))
            changes.append((offset(line, byte), offset(end_line, end_byte), code))
    for comment in _comments(source):
        line, column = comment.start
        start = offset(line, len(comment.line[:column].encode()))
        # A comment between the parts of a text that is rewritten goes with that text.
        if not any(first <= start < last for first, last, _ in changes):
            end = start + len(comment.string.encode())
            changes.append((start, end, "#" + mask_comment(comment.string[1:])))

    data = source.encode()
    for start, end, code in sorted(changes, reverse=True):
        data = data[:start] + code.encode() + data[end:]
    return data.decode()


def _secrets_by_name(name: str, text: str) -> set[str]:
    if len(text) < _SHORTEST_TOKEN and not _SURELY_SECRET.search(name):
        return set()
    return masking.secrets_in_variables({name: text})


def _without(secrets: Collection[str], text: str) -> str:
    # A text may have asterisks of its own, which must stay.
    pieces = text.split(masking.MASK)
    clean = [masking.mask(piece, secrets).replace(masking.MASK, REDACTED) for piece in pieces]
    return masking.MASK.join(clean)


def _named_texts(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Yield each text with each name that it is given to, or stands beside."""
    for node in ast.walk(tree):
        for holder, value in _pairs(node):
            if text := _text_of(value):
                yield _name_of(holder), text


def _pairs(node: ast.AST) -> list[tuple[ast.AST | None, ast.AST | None]]:
    """Pair each value in a node with what names it: a target, a keyword, a key or a parameter."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return list(zip(targets, values, strict=False))
        case ast.Assign(targets, value):
            return [(target, value) for target in targets]
        case ast.AnnAssign(target=target, value=given):
            return [(target, given)]
        case ast.keyword(value=ast.Tuple([_, password])):
            # Such as `auth=("alice", "hunter2")`.
            return [(node, password)]
        case ast.keyword(value=value):
            return [(node, value)]
        case ast.Dict(keys, values):
            return list(zip(keys, values, strict=True))
        case ast.arguments():
            positional = zip(node.args[::-1], node.defaults[::-1], strict=False)
            return [*positional, *zip(node.kwonlyargs, node.kw_defaults, strict=True)]
        case ast.Call(_, [ast.Constant() as name, *others], keywords):
            # Such as `getenv("API_TOKEN", "...")` and `add_argument("--token", default="...")`.
            defaults = [each.value for each in keywords if each.arg == "default"]
            return [(name, value) for value in (*others[:1], *defaults)]
    return []


def _name_of(node: ast.AST | None) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.arg(name) | ast.keyword(str(name)):
            return name
        case ast.Subscript(slice=key):
            return _name_of(key)
        case ast.Constant(str(name)) if " " not in name:
            return name
    return ""


def _text_of(node: ast.AST | None) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Constant(bytes(data)):
            return data.decode("latin-1")
    return ""


def _outermost_texts(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    """Yield strings, and f-strings whole: before Python 3.12 their parts have no own positions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Constant | ast.JoinedStr):
            yield child
        else:
            yield from _outermost_texts(child)


def _comments(source: str) -> list[tokenize.TokenInfo]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return [token for token in tokens if token.type == tokenize.COMMENT]
