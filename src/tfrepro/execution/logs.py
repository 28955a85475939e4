"""Each trial's output, in a file of its own."""

import itertools
import os
import re
import shutil
import time
from contextlib import suppress

from tfrepro import cache

FOLDER = "logs"
KEEP_DAYS = 30


class Logs:
    """The folder of one session's logs. Opening it removes those of long-past sessions."""

    def __init__(self) -> None:
        self.folder = cache.root() / FOLDER / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
        with suppress(OSError):
            for old in self.folder.parent.iterdir():
                if old.stat().st_mtime < time.time() - KEEP_DAYS * 86_400:
                    shutil.rmtree(old)

    def save(self, label: str, name: str, output: str) -> str | None:
        """Write a new log and return its path, or None: a lost log must not cost a verdict."""
        folder, stem = (re.sub(r"[^\w.+=-]", "", part)[:150] for part in (label, name))
        with suppress(OSError):
            (self.folder / folder).mkdir(parents=True, exist_ok=True)
            for number in itertools.count(1):
                path = self.folder / folder / f"{stem}.{number}.log"
                with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                    file.write(output)
                    return str(path)
        return None
