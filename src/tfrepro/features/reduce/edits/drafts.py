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
# What differs between runs, and between releases that have the same bug, and what is masked.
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
    """Fill in the template: the script's work becomes `reproduce`, and keeps its comments."""
    tree = ast.parse(source)
    pieces = _pieces(source, tree)
    body = tree.body[ast.get_docstring(tree) is not None :]
    if "reproduce" in (taken := naming.binds(ast.walk(tree))):
        return write(
            re.sub(r"\breproduce\b", naming.unused_name("reproduce", taken), source),
            settings,
            dependencies,
        )
    imports = max((i + 1 for i, s in enumerate(body) if isinstance(s, trees.Import)), default=0)
    work = [s for s in body[imports:] if not _stands_alone(s, body[imports:])]
    shared = sorted(
        {n for s in trees.statements(tree) if isinstance(s, ast.Global) for n in s.names}
    )
    inside = "".join(line for s in work for line in _indented(s, pieces[s]))
    return template.filled(
        dependencies=json.dumps(list(dependencies)),
        signature="\n".join(f"{key} = {_toml(value)}" for key, value in settings.items()),
        code="".join(line for s in body if s not in work for _, line in pieces[s]),
        work=indent(f"global {', '.join(shared)}\n" * bool(shared), "    ")
        + (inside.lstrip("\n") or "    pass\n"),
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
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    is_pattern = (
        isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable()
    )
    return f"'{value}'" if is_pattern else json.dumps(value, ensure_ascii=False)


def _stands_alone(node: ast.stmt, rest: Sequence[ast.stmt]) -> bool:
    """Say whether a definition or a constant needs nothing that the script's work makes."""
    if isinstance(node, ast.Assign):
        names = naming.binds(trees.in_scope(node.targets))
        once = all(naming.binds(trees.in_scope(rest))[name] == 1 for name in names)
        return trees.is_literal(node.value) and once and "".join(names).isupper()
    if not isinstance(node, trees.Definition):
        return False
    earlier = [s for s in rest if s is not node]
    made = (
        s
        for s in earlier
        if any(next(naming.mentions(node, n), None) for n in naming.binds(trees.in_scope([s])))
    )
    return all(_stands_alone(s, earlier) for s in made)


def _pieces(source: str, tree: ast.Module) -> dict[ast.stmt, list[tuple[int, str]]]:
    """Give each statement its numbered lines, with the comments above it."""
    lines = list(enumerate(re.findall(r".*\n", f"{source}\n"), start=1))
    ends = [statement.end_lineno or 0 for statement in tree.body]
    return {s: lines[start:end] for s, start, end in zip(tree.body, [0, *ends], ends, strict=False)}


def _indented(node: ast.stmt, lines: Sequence[tuple[int, str]]) -> list[str]:
    """Move formatted lines into a function. The inside of a text must stay where it is."""
    if isinstance(node, ast.If) and trees.is_main_guard(node) and not node.orelse:
        return [line for number, line in lines if number > node.lineno]
    texts = (n for n in ast.walk(node) if isinstance(n, ast.Constant | ast.JoinedStr))
    inside = {line for n in texts for line in range(n.lineno + 1, (n.end_lineno or 0) + 1)}
    return [line if number in inside else indent(line, "    ") for number, line in lines]
