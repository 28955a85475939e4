"""What the `pip install` commands among a notebook's shell lines ask for."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tfrepro import masking
from tfrepro.errors import InputError
from tfrepro.formats import package_name
from tfrepro.project.catalogue.code import Code
from tfrepro.project.package_sources import PackageSources
from tfrepro.project.requirements import Wanted

_PIP = re.compile(r"\bpip[\d.]*(?:['\"], *['\"]| +)(?:-\S+ +)*install +(.*)")
_INDEX_VARIABLE = re.compile(r"\b(?:PIP|UV)_(\w*INDEX\w*|FIND_LINKS)[= ] *(\S+)")
_INDEX_SET_IN_PYTHON = re.compile(r"""['"](?:PIP|UV)_(\w*INDEX\w*|FIND_LINKS)['"]""")
_PIP_SETTING = re.compile(
    r"\bpip[\d.]* +config .*\bset +\w+\.([\w-]*index[\w-]*|find-links) +(\S+)"
)


def with_installs(code: Code, lines: Iterable[str], path: Path) -> Code:
    """Add the requirements, and their sources, that some shell lines install."""
    wanted = Wanted(path.parent)
    # `PIP_INDEX_URL=...` and `pip config set` also apply to the commands that follow.
    index_options: list[str] = []
    left_out, notices = [], []
    for command in _commands(lines):
        index_options += _index_options(command)
        found = _PIP.search(command)
        if found and _INDEX_SET_IN_PYTHON.search(code.source):
            # The index is not known, and a public package of the same name may be a stranger's.
            left_out.append(found[1])
        elif found:
            try:
                words = [*index_options, *shlex.split(found[1])]
                left_out += _add_command(wanted, words, path.parent)
            except (ValueError, InputError):
                left_out.append(found[1])
        elif re.match(r"(\S*python\S* -m )?pytest\b", command):
            wanted.named.append("pytest")
        elif re.search(r"\b(apt|apt-get|conda|mamba|pip[\d.]*) .*install\b", command):
            notices.append(f"{path.name}: `{masking.mask(command)}` does nothing here")
    left_out = list(map(masking.mask, left_out))
    if left_out:
        notices.append(
            f"{path.name}: `{' '.join(left_out)}` is not installed: what that stands for is known"
            " only while the notebook runs"
        )
    return replace(
        code,
        installs=(*code.installs, *wanted.requirements),
        sources=code.sources + wanted.sources,
        incomplete=(*code.incomplete, *(f"{each} is not installed" for each in left_out)),
        notices=(*code.notices, *wanted.notices(path.name), *notices),
    )


def _commands(lines: Iterable[str]) -> Iterator[str]:
    """Split shell lines into commands, each without its redirections, pipes and comment."""
    for line in lines:
        for command in re.split(r"&&|\|\||; ", line):
            yield re.split(r"(?:^|\s)(?:\d?>|[|&#])", command)[0].strip()


def _index_options(command: str) -> list[str]:
    """Turn a variable or a setting that points pip at an index into the option that does so."""
    options = []
    for name, value in (*_INDEX_VARIABLE.findall(command), *_PIP_SETTING.findall(command)):
        name = name.lower().replace("_", "-")
        if name == "no-index":
            options.append("--no-index")
        elif name in ("index", "index-url", "default-index", "extra-index-url", "find-links"):
            options += [f"--{name}", value.strip("'\"")]
    return options


def _add_command(wanted: Wanted, words: list[str], folder: Path) -> list[str]:
    """Add one command's packages, and list those that cannot be known before the notebook runs."""
    # IPython fills these in from the notebook's own variables.
    unknown = [word for word in words if re.search("[{$]", word)]
    if unknown and any(re.match(r"-[if]|--(.*index|find)", word) for word in words):
        raise ValueError("the index may be among what is unknown")
    command = Wanted(folder)
    command.add_arguments([word for word in words if word not in unknown], folder)

    # A folder is usually one that the notebook has cloned, or changed into.
    paths = (source for source in command.sources.direct() if source.kind == "path")
    folders = [source for source in paths if not Path(source.location).is_file()]
    names = {source.name for source in folders}
    command.named = [text for text in command.named if package_name(text) not in names]
    command.sources = replace(
        command.sources,
        by_name=tuple(source for source in command.sources.by_name if source not in folders),
        unnamed=tuple(source for source in command.sources.unnamed if source not in folders),
    )
    if command.sources.indexes or command.sources.replaces_usual_index:
        command.sources = command.declared_sources
    else:
        command.sources += PackageSources(public=tuple(map(package_name, command.named)))
    wanted.add(command)
    return [*unknown, *(Path(source.location).name for source in folders)]
