"""Finding and reading the PEP 723 block in a script."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomli

from tfrepro import formats
from tfrepro.errors import InputError, suggest
from tfrepro.formats import Location
from tfrepro.project.catalogue.metadata import Block
from tfrepro.project.package_sources import PackageSources
from tfrepro.project.requirements import Wanted
from tfrepro.project.uv_tables import sources_of_tables


def read_toml(source: str, path: Path) -> tuple[dict[str, Any], Callable[[Location], str]] | None:
    """Parse a script's block, or return None if it has none.

    Returns the data, and a function that turns a key's location into `FILE:LINE` for an error.
    """
    toml = _extract(source, path)
    if toml is None:
        return None
    try:
        # Numbers with a point stay text, so that `tf = 2.10` is not 2.1.
        data = tomli.loads(toml, parse_float=str)
    except tomli.TOMLDecodeError as error:
        problem = formats.whitespace_problem(toml, error.lineno) or error.msg
        raise InputError(f"{path}:{error.lineno}: the block is not TOML: {problem}") from None
    except RecursionError:
        raise InputError(f"{path}: the block is nested too deeply") from None
    return data, lambda location: f"{path}:{_line_of(toml, location)}"


def read_block(source: str, path: Path) -> Block | None:
    """Parse and check a script's `# /// script` block. Return None if it has none."""
    if (found := read_toml(source, path)) is None:
        return None
    data, place = found
    tools = data.get("tool")
    if isinstance(tools, dict):
        for name, table in tools.items():
            if name != "tfrepro" and isinstance(table, dict) and {"raises", "match"} & set(table):
                advice = suggest(name, ["tfrepro"])
                raise InputError(f"{place(('tool', name))}: unknown tool '{name}'; {advice}")
        data["tool"] = {name: tools[name] for name in tools.keys() & {"tfrepro", "uv"}}
    block = formats.validate(Block, data, place)
    if block.tool.tfrepro and not block.tool.tfrepro.all_signatures:
        raise InputError(
            f"{place(('tool', 'tfrepro'))}: no signature;"
            " add 'raises' with 'match', or 'output', 'signal' or 'hang'"
        )
    return block


def dependencies_of(block: Block | None, path: Path) -> tuple[list[str], PackageSources]:
    """List a block's requirements, and where it says that they come from. Raises `InputError`."""
    wanted = Wanted(path.parent)
    if block and block.tool.uv:
        wanted.sources = sources_of_tables([(path, block.tool.uv)], {})
    requirements = block.dependencies if block else ()
    for text in requirements:
        try:
            wanted.add_requirement(text, path.parent)
        except ValueError as error:
            raise InputError(f"{path}: dependencies: {error}") from None
    return wanted.named, wanted.declared_sources if wanted.sources else PackageSources()


def without_block(source: str) -> str:
    """Remove a script's block, if it has one."""
    return re.sub(r"(?ms)^#\s*///\s*script\s*$.*?^#\s*///\s*$\n?", "", source, count=1)


def _extract(source: str, path: Path) -> str | None:
    """The block as TOML, padded so that its line numbers are the script's."""
    lines = [line.rstrip() for line in source.split("\n")]
    starts = [i for i, line in enumerate(lines) if re.fullmatch(r"#\s*///\s*script", line)]
    if not starts:
        # Without its opening line the block would be ignored, and any error at all would count as
        # the repro's failure.
        for number, line in enumerate(lines, start=1):
            if re.fullmatch(r"\s*#\s*\[tool\.tfrepro\]", line):
                raise InputError(f"{path}:{number}: open the block above with '# /// script'")
        return None
    if len(starts) > 1:
        raise InputError(f"{path}:{starts[1] + 1}: a second '# /// script' block; keep one")
    toml = [""] * (starts[0] + 1)
    for line in lines[starts[0] + 1 :]:
        if re.fullmatch(r"#\s*///", line):
            return "\n".join(toml)
        if line and not line.startswith("#"):
            break
        toml.append(re.sub(r"^#[ \t]?", "", line))
    raise InputError(f"{path}:{starts[0] + 1}: the block is never closed; end it with '# ///'")


def _line_of(toml: str, location: Location) -> int:
    """Find the line of the deepest key of `location` in the text, as tomli keeps no positions."""
    lines = toml.split("\n")
    found = next((i for i, line in enumerate(lines) if line), len(lines) - 1)
    for part, following in zip(location, (*location[1:], None), strict=False):
        if isinstance(part, str):
            key = re.compile(rf"(^|[\[.{{,])\s*[\"']?{re.escape(part)}[\"']?\s*[=.\]]")
            hits = [i for i in range(found, len(lines)) if key.search(lines[i])]
            # Each entry of an array of tables repeats its header.
            nth = following if isinstance(following, int) and following < len(hits) else 0
            found = hits[nth] if hits else found
    return found + 1
