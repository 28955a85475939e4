"""Building the virtual environment that a lock describes."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tfrepro.environments import folders, interpreters, layout, pool, uv
from tfrepro.environments.lock import Lock
from tfrepro.hashing import digest

LOCK_COPY = "tfrepro-lock.txt"


def folder_for(lock: Lock) -> Path:
    return layout.root() / f"{lock.tf}-{lock.digest}"


def install(lock: Lock, *, keep_downloads: bool = True) -> Path:
    def build(staging: Path, found: folders.State) -> None:
        # Files are hard links into the download cache, so damage to one may be damage to both.
        use_cache = keep_downloads and found is not folders.State.DAMAGED
        with ExitStack() as stack:
            if use_cache and not folders.exists(interpreters.folder_for(lock.python)):
                stack.enter_context(_downloading_tensorflow(lock, staging))
            _fill(staging, lock, use_cache)
        # Their files are shared already, but not their fifteen hundred folders.
        if (headers := layout.site_packages(staging) / "tensorflow" / "include").is_dir():
            pool.share_folder(headers, f"headers-{digest(str(lock.tensorflow))}", staging)
        if use_cache:
            pool.share_equal_files(staging)

    folders.ensure(folder_for(lock), build)
    # An environment that is whole may still have lost its interpreter.
    interpreters.executable(lock.python)
    return folder_for(lock)


def _fill(staging: Path, lock: Lock, use_cache: bool) -> None:
    doing = f"installing TensorFlow {lock.tf}"
    uv.run(
        *("venv", "--relocatable", "--no-project", "--allow-existing", staging),
        *("--python", interpreters.executable(lock.python)),
        doing=doing,
    )
    (staging / LOCK_COPY).write_text(lock.render())
    (constraints := staging / "tfrepro-build.txt").write_text("\n".join(lock.build))
    uv.run(
        *("pip", "sync", "--require-hashes", staging / LOCK_COPY),
        *("--python", staging / "bin" / "python"),
        *("--build-constraints", constraints.as_uri()),
        *([] if use_cache else ["--no-cache"]),
        doing=doing,
    )


@contextmanager
def _downloading_tensorflow(lock: Lock, staging: Path) -> Iterator[None]:
    """Start on the largest wheel while the interpreter is still on its way.

    uv locks each wheel in its cache, so the real install waits for this download and reuses it.
    """
    with TemporaryDirectory(dir=staging, prefix=".early-") as folder:
        (wanted := Path(folder, "requirements.txt")).write_text(str(lock.tensorflow))
        with uv.in_background(
            *("pip", "sync", "--require-hashes", "--only-binary=:all:", wanted),
            *("--python", sys.executable, "--python-version", lock.python),
            *("--target", Path(folder, "unused")),
        ):
            yield
