"""Writing a failing script as the draft of a catalogue repro."""

import ast
import json
import re
from collections.abc import Callable, Mapping, Sequence
from textwrap import indent

from tfrepro.features.reduce.edits import naming, trees
from tfrepro.project.catalogue import template
from tfrepro.project.catalogue.metadata import Signature
from tfrepro.verdicts import evidence, sameness
from tfrepro.verdicts.sameness import Failure
from tfrepro.worker.protocol import Observation

_MAX_PATTERN_WORDS = 14
# Placeholders, masked words and numbers, which a signature must not depend on.
_VARYING = re.compile(r"(<\w+>\S*|\S*(?:\.\.\.|\*\*\*)\S*|-?\d[\d.e+-]*\d|\d)")


def signature_of(failure: Failure, seen: Observation, mask: Callable[[str], str]) -> Signature:
    """Write the signature of a failure that was seen, without the words that `mask` hides."""
    if failure.kind == "log":
        line = mask(evidence.of_line(failure.matched).detail)
        return Signature(output=_pattern(line, seen.output) or "TODO")
    if failure.kind == "hang":
        return Signature(hang=True)
    if failure.kind == "crash":
        said = evidence.of_line(sameness.fatal_line(seen)).detail
        return Signature(signal=seen.signal, match=_pattern(mask(said), seen.output))
    if failure.kind == "exit":
        last = evidence.of_ending(seen).detail.partition(": ")[2]
        return Signature(output=_pattern(mask(last), seen.output) or "TODO")
    raised = sameness.raised_by(seen)[0]
    return Signature(
        raises=failure.errors[0].name,
        match=_pattern(mask(sameness.gist(raised.message)), raised.message),
    )


def write(source: str, settings: Mapping[str, object], dependencies: Sequence[str]) -> str:
    """Fill in the template. The script's work becomes `reproduce`, and keeps its comments.

    All up to the last import stays at the top level, as do the constants and definitions that do
    not depend on the work.
    """
    tree = ast.parse(source)
    taken = naming.binds(ast.walk(tree))
    if "reproduce" in taken:
        renamed = re.sub(r"\breproduce\b", naming.unused_name("reproduce", taken), source)
        return write(renamed, settings, dependencies)

    body = tree.body if ast.get_docstring(tree) is None else tree.body[1:]
    after_imports = body
    for index, statement in enumerate(body):
        if isinstance(statement, trees.Import):
            after_imports = body[index + 1 :]
    lines = _lines_by_statement(source, tree)
    top_level: list[str] = []
    inside: list[str] = []
    for statement in body:
        if statement in after_imports and not _can_stay_at_top_level(statement, after_imports):
            inside += _indented(statement, lines[statement])
        else:
            top_level += [line for _, line in lines[statement]]

    work = "".join(inside).lstrip("\n") or "    pass\n"
    shared: set[str] = set()
    for statement in trees.statements(tree):
        if isinstance(statement, ast.Global):
            shared.update(statement.names)
    if shared:
        work = f"    global {', '.join(sorted(shared))}\n{work}"
    return template.filled(
        dependencies=json.dumps(list(dependencies)),
        signature="\n".join(f"{key} = {_toml(value)}" for key, value in settings.items()),
        code="".join(top_level),
        work=work,
    )


def _pattern(line: str, text: str) -> str | None:
    """Make a pattern of a line's first words, if it is found in `text`."""
    parts = _VARYING.split(" ".join(line.split()[:_MAX_PATTERN_WORDS]))
    escaped = (re.sub(r"([][.^$*+?(){}|\\])", r"\\\1", part) for part in parts[::2])
    pattern = r"\S+".join(escaped).removeprefix(r"\S+").removesuffix(r"\S+").strip()
    loose = pattern.replace(" ", r"\s+")
    return next((each for each in (pattern, loose) if each and re.search(each, text)), None)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_toml(each)}" for key, each in value.items())
        return "{ " + pairs + " }"
    # A literal string keeps a pattern's backslashes readable.
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


def _can_stay_at_top_level(node: ast.stmt, rest: Sequence[ast.stmt]) -> bool:
    """Say whether a definition or a constant needs nothing that the script's work makes."""
    if isinstance(node, ast.Assign):
        names = naming.binds(trees.in_scope(node.targets))
        once = all(naming.binds(trees.in_scope(rest))[name] == 1 for name in names)
        return trees.is_literal(node.value) and once and "".join(names).isupper()
    if not isinstance(node, trees.Definition):
        return False
    others = [statement for statement in rest if statement is not node]
    for other in others:
        bound = naming.binds(trees.in_scope([other]))
        is_needed = any(list(naming.mentions(node, name)) for name in bound)
        if is_needed and not _can_stay_at_top_level(other, others):
            return False
    return True


def _lines_by_statement(source: str, tree: ast.Module) -> dict[ast.stmt, list[tuple[int, str]]]:
    """Give each statement its numbered lines, with the comments above it."""
    lines = list(enumerate(re.findall(r".*\n", f"{source}\n"), start=1))
    ends = [statement.end_lineno or 0 for statement in tree.body]
    return {s: lines[start:end] for s, start, end in zip(tree.body, [0, *ends], ends, strict=False)}


def _indented(node: ast.stmt, lines: Sequence[tuple[int, str]]) -> list[str]:
    """Indent a statement's lines for a function's body, except those inside a multi-line string."""
    if isinstance(node, ast.If) and trees.is_main_guard(node) and not node.orelse:
        return [line for number, line in lines if number > node.lineno]
    inside: set[int] = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Constant | ast.JoinedStr):
            inside.update(range(each.lineno + 1, (each.end_lineno or 0) + 1))
    return [line if number in inside else indent(line, "    ") for number, line in lines]
