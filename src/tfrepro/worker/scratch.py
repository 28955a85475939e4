"""The folder that one trial lives in. Its paths never change, so a forked child finds them too."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .protocol import Script, Trial, encode


class Scratch:
    """The files of the trial that is running: the program's, and the worker's own."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.home = os.path.join(root, "home")
        self.tmp = os.path.join(root, "tmp")
        self.work = os.path.join(root, "work")
        self.trial = os.path.join(root, "trial.json")
        self.output = os.path.join(root, "output")
        self.entered = os.path.join(root, "entered")
        self.report = os.path.join(root, "report.json")

    def prepare(self, trial: Trial) -> None:
        """Make the folders, and write the trial's files into them."""
        for folder in (self.home, self.tmp, self.work):
            os.makedirs(folder)
        files = dict(trial.files)
        if isinstance(trial.program, Script):
            files[trial.program.name] = trial.program.source.encode()
        for name, content in files.items():
            path = os.path.join(self.work, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if not name.endswith("/"):
                Path(path).write_bytes(content)
                # Any of them may be a program that the script starts.
                os.chmod(path, 0o755)
        Path(self.trial).write_bytes(encode(replace(trial, files={}))[0])
        os.mkfifo(self.output)

    def environment(self, trial: Trial) -> dict[str, str]:
        """List the variables that the program gets."""
        ours = {
            "HOME": self.home,
            "TMPDIR": self.tmp,
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
        }
        hidden = {"CUDA_VISIBLE_DEVICES": "-1"} if trial.device == "cpu" else {}
        return {**os.environ, **ours, **trial.env, **hidden}

    def read_report(self) -> dict[str, Any]:
        """Read what the child wrote as it ended; nothing if it died first."""
        try:
            return dict(json.loads(Path(self.report).read_bytes()))
        except (OSError, ValueError):
            return {}

    def collect(self, trial: Trial) -> dict[str, bytes]:
        """Read the files that the trial asks to have back."""
        found = [path for pattern in trial.collect for path in Path(self.work).glob(pattern)]
        found += [path for folder in found if folder.is_dir() for path in folder.rglob("*")]
        return {os.path.relpath(p, self.work): p.read_bytes() for p in found if p.is_file()}

    def is_full(self) -> bool:
        """Say whether the disk under the trial has run out."""
        return os.path.isdir(self.root) and shutil.disk_usage(self.root).free < 1 << 20


def wipe(root: str) -> None:
    """Delete a tree, even where a script has taken its own permissions away."""
    for parent, children, _ in os.walk(root):
        for child in (os.path.join(parent, name) for name in children):
            if not os.path.islink(child):
                with suppress(OSError):
                    os.chmod(child, 0o700)
    shutil.rmtree(root, ignore_errors=True)
