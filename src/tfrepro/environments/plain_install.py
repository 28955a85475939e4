"""Finding out which Keras a plain `pip install tensorflow==X` gives today.

The answer is only a remark beside a verdict. So uv is asked in the background, at most once a day,
and an index that is slow or out of reach means no answer rather than a delay or an error.
"""

import logging
import re
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone

from tfrepro import cache, files, processes, versions
from tfrepro.environments import platforms, uv, uv_settings
from tfrepro.errors import TfreproError
from tfrepro.hashing import digest
from tfrepro.planning.spec import EnvironmentSpec

log = logging.getLogger(__name__)

# Counted from the question, so it passes while TensorFlow is still being imported.
SECONDS_TO_WAIT = 3.0


@dataclass
class _Question:
    tf: str
    python: str
    asked_at: float = field(default_factory=time.monotonic)
    is_over: threading.Event = field(default_factory=threading.Event)
    keras: str | None = None


class PlainInstalls:
    """One session's questions. The session's cancellation stops those that are still open."""

    def __init__(self, platform: str, cancellation: processes.Cancellation) -> None:
        self._platform = platform
        self._cancellation = cancellation
        self._questions: dict[tuple[str, str], _Question] = {}
        self._asking = threading.Lock()

    def ask(self, spec: EnvironmentSpec) -> None:
        """Start finding the answer for a spec's release and Python, unless that has begun."""
        key = (spec.release.tf, versions.minor(spec.python))
        with self._asking:
            if key not in self._questions:
                self._questions[key] = question = _Question(*key)
                threading.Thread(target=self._answer, args=(question,)).start()

    def keras(self, spec: EnvironmentSpec) -> str | None:
        """Give the version of Keras, or None if it is not known in time."""
        self.ask(spec)
        question = self._questions[spec.release.tf, versions.minor(spec.python)]
        question.is_over.wait(question.asked_at + SECONDS_TO_WAIT - time.monotonic())
        return question.keras

    def _answer(self, question: _Question) -> None:
        self._cancellation.cover_thread()
        try:
            question.keras = _keras_today(question.tf, question.python, self._platform)
        except (TfreproError, OSError) as error:
            log.debug("today's Keras for %s is not known: %s", question.tf, error)
        finally:
            question.is_over.set()


def _keras_today(tf: str, python: str, platform: str) -> str | None:
    """Take the answer from the cache if it is from today, and otherwise ask uv."""
    if platform not in platforms.UV_TARGETS:
        return None
    today = datetime.now(timezone.utc).date().isoformat()
    name = digest(tf, python, platform, *uv_settings.index_addresses())
    path = cache.root() / "plain-installs" / f"{name}.txt"
    with suppress(FileNotFoundError):
        day, _, keras = path.read_text(errors="replace").partition(" ")
        if day == today:
            return keras or None
    keras = _resolve(tf, python, platform)
    files.write_text(path, f"{today} {keras}")
    return keras or None


def _resolve(tf: str, python: str, platform: str) -> str:
    """Resolve TensorFlow alone, and give its Keras. That is empty if it brings none."""
    with processes.scratch_folder() as folder:
        requirements = folder / "requirements.in"
        requirements.write_text(f"tensorflow=={tf}\n")
        listing = uv.run(
            *("pip", "compile", requirements.as_uri(), "--no-header", "--no-annotate"),
            # With nothing to build, no interpreter of that version has to be installed.
            *("--only-binary=:all:", "--python", sys.executable, "--python-version", python),
            *("--python-platform", platforms.UV_TARGETS[platform]),
            # uv's own copy of the page may be from another day.
            "--refresh-package=keras",
            doing=f"resolving tensorflow=={tf}",
        )
    found = re.search(r"(?m)^keras==(\S+)", listing)
    return found[1] if found else ""
