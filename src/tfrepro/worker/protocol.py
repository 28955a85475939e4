"""What the harness and a worker say to each other.

A message is one line of JSON, followed by the bytes of the files whose sizes it lists.
"""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import IO, Any

# A timeout counts from the call of the entry function; the imports before it get this much more.
LOADING_SECONDS = 20
PRELOAD_SECONDS = 180


@dataclass(frozen=True)
class Script:
    """Python source to run as `__main__`, saved under `name` among the trial's files."""

    name: str
    source: str
    # The function to run in place of `reproduce`; None runs the script as it is.
    entry: str | None = None


@dataclass(frozen=True)
class Command:
    """A command line. The environment's own programs, such as `python`, come first on PATH."""

    words: list[str]


@dataclass(frozen=True)
class Trial:
    """One run of one program, in a new folder that holds `files`."""

    program: Script | Command
    # By relative path. A name that ends in "/" is a folder.
    files: dict[str, bytes] = field(default_factory=dict)
    # Glob patterns for the files to bring back; a folder comes back whole.
    collect: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    # Regular expressions to watch the output for.
    patterns: list[str] = field(default_factory=list)
    device: str = "cpu"
    fork: bool = False
    timeout: float = 120
    memory_mb: int = 4096


class Ending(str, Enum):
    """How a program came to stop."""

    FINISHED = "finished"
    RAISED = "raised"
    EXITED = "exited"
    SIGNALLED = "signalled"
    TIMED_OUT = "timed out"
    OUT_OF_MEMORY = "out of memory"


@dataclass(frozen=True)
class Raised:
    """One exception; `types` names its class and then every base, each with its module."""

    types: list[str]
    message: str
    frames: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Observation:
    """What a worker saw of one trial."""

    ending: Ending
    status: int | None = None
    signal: str | None = None
    # What ended the script, and then its causes.
    exceptions: list[Raised] = field(default_factory=list)
    # Set when the script never got as far as testing anything.
    syntax_error: bool = False
    missing_module: str | None = None
    missing_in_script: bool = False
    # The first line of output that matched, for each of the trial's patterns.
    matches: dict[str, str] = field(default_factory=dict)
    output: str = ""
    # What the trial asked to collect.
    files: dict[str, bytes] = field(default_factory=dict)
    forked: bool = False
    seconds: float = 0
    peak_mb: int = 0
    # In a trial for the GPU, what `gpu.peak_bytes` found once the script had ended.
    gpu_bytes: int | None = None
    # Where the harness has saved the output.
    log: str | None = None


class WorkerFault(Exception):
    """The worker could not run the trial; this says nothing about the program."""


def encode(message: Trial | Observation | WorkerFault) -> list[bytes]:
    """Turn a message into the pieces to send, in order."""
    data = {"fault": str(message)} if isinstance(message, WorkerFault) else asdict(message)
    files = getattr(message, "files", {})
    header = {**data, "files": {name: len(content) for name, content in files.items()}}
    return [json.dumps(header).encode() + b"\n", *files.values()]


def read_trial(stream: IO[bytes]) -> Trial:
    """Read the next trial. Raises `EOFError` if the stream ends first."""
    data = _read(stream)
    kind = Command if "words" in data["program"] else Script
    return Trial(**{**data, "program": kind(**data["program"])})


def read_observation(stream: IO[bytes]) -> Observation:
    """Read the next observation. Raises `WorkerFault` if that is what the worker sent."""
    data = _read(stream)
    if "fault" in data:
        raise WorkerFault(data["fault"])
    return observation_of(data)


def observation_of(data: dict[str, Any]) -> Observation:
    """Build an observation from plain data."""
    exceptions = [Raised(**raised) for raised in data.get("exceptions", ())]
    return Observation(**{**data, "ending": Ending(data["ending"]), "exceptions": exceptions})


def _read(stream: IO[bytes]) -> dict[str, Any]:
    line = stream.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    header = json.loads(line)
    files = {name: stream.read(size) for name, size in header["files"].items()}
    if sum(map(len, files.values())) < sum(header["files"].values()):
        raise EOFError
    return {**header, "files": files}
