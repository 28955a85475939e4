"""Keeping a clone of a repository that a requirement names."""

import logging
import re
import shutil
from pathlib import Path

from tfrepro import cache, files, masking, processes
from tfrepro.environments import network
from tfrepro.environments.sources import wheelhouse
from tfrepro.errors import HarnessError
from tfrepro.hashing import digest
from tfrepro.project.package_sources import Direct

log = logging.getLogger(__name__)


def checkout(source: Direct) -> tuple[Path, str]:
    """Give a clone, and the commit that the revision stands for today. Raises `HarnessError`."""
    if source.revision.startswith("-") or not shutil.which("git"):
        raise HarnessError(f"cannot fetch {source}; install git, and check the revision")
    folder = cache.root() / wheelhouse.FOLDER / "git" / digest(source.location, source.revision)
    with files.write_lock(folder):
        if not (folder.is_dir() and _is_current(source, folder)):
            log.info("fetching %s", source)
            staging = folder.with_suffix(".partial")
            for old in (folder, staging):
                shutil.rmtree(old, ignore_errors=True)
            try:
                _clone(source, staging)
                staging.rename(folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
        return folder, _git(source, folder, "rev-parse", "HEAD").strip()


def _is_current(source: Direct, folder: Path) -> bool:
    commit = _git(source, folder, "rev-parse", "HEAD").strip()
    if re.fullmatch(r"[0-9a-f]{7,}", source.revision) and commit.startswith(source.revision):
        return True
    wanted = source.revision or "HEAD"
    return commit in _git(
        source, folder, "ls-remote", "--", source.location, wanted, wanted + "^{}"
    )


def _clone(source: Direct, folder: Path) -> None:
    folder.mkdir(parents=True)
    _git(source, folder, "clone", "--quiet", "--", source.location, ".")
    if source.revision.startswith("refs/"):
        _git(source, folder, "fetch", "--quiet", "origin", source.revision)
        _git(source, folder, "checkout", "--quiet", "FETCH_HEAD", "--")
    elif source.revision:
        _git(source, folder, "checkout", "--quiet", source.revision, "--")
    _git(source, folder, "submodule", "update", "--quiet", "--init", "--recursive")
    # git keeps the address, and so its password, in its settings and its logs.
    for pattern in ("**/config", "**/FETCH_HEAD", "**/logs/**/*"):
        for path in filter(Path.is_file, (folder / ".git").glob(pattern)):
            path.write_text(masking.mask_ours(path.read_text(errors="replace")))


def _git(source: Direct, folder: Path, *arguments: str) -> str:
    # A hook that runs tfrepro sets these for its own repository.
    of_a_hook = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in network.environment().items() if name not in of_a_hook}
    done = processes.run(["git", *arguments], env=env | {"GIT_TERMINAL_PROMPT": "0"}, cwd=folder)
    if done.returncode:
        said = masking.mask(done.stderr, masking.secrets_in_addresses(source.location))
        raise HarnessError(
            f"cannot fetch {source}: {' '.join(masking.mask_ours(said).split())[:300]};"
            " check the address, the revision and your login"
        )
    return done.stdout
