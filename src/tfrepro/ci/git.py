"""A suite as it stood at an earlier commit."""

import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tfrepro.errors import HarnessError, InputError
from tfrepro.project.suite import Suite


def common_ancestor(root: Path, ref: str) -> str:
    """Find the latest commit that `ref` and `HEAD` share."""
    return _git(root, "merge-base", "--end-of-options", ref, "HEAD").strip()


def changed_paths(root: Path, commit: str) -> list[str]:
    """List the tracked files under `root` that differ from `commit`, relative to `root`."""
    return _git(root, "diff", "--name-only", "--relative", "-z", commit).split("\0")[:-1]


@contextmanager
def suite_at(root: Path, commit: str) -> Iterator[Suite]:
    """Unpack the suite as it was at `commit` into a folder that lasts for the block."""
    with TemporaryDirectory() as folder:
        archive, tree = Path(folder, "base.zip"), Path(folder, "base")
        _git(root, "archive", "-0", f"--output={archive}", commit)
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(tree)
        yield Suite(tree)


def _git(root: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=root, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        raise HarnessError("git is not on PATH; install it") from None
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0] or "no history in common"
        raise InputError(f"git {arguments[0]}: {cause}; name a commit that has been fetched")
    return done.stdout
