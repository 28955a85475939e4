"""The harness's end of a conversation with a worker."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Protocol

from tfrepro import processes
from tfrepro.errors import HarnessError
from tfrepro.worker import protocol
from tfrepro.worker.protocol import Job, Observation, WorkerFault

_NOTHING = Job("nothing.py", "", fork=True)


class Channel(Protocol):
    """A running worker's standard input and output."""

    def send(self, data: bytes) -> None: ...

    def receive(self, seconds: float) -> bytes:
        """Some output; empty when the worker has gone. Raises `TimeoutError` after `seconds`."""

    def hang_up(self) -> None:
        """End the worker's input, which stops it. Safe to call from any thread."""

    def close(self) -> str:
        """Remove all that the worker leaves behind, and return what it wrote to standard error."""


class Worker:
    """Starts on the first job, and again if it is lost."""

    def __init__(self, start: Callable[[], Channel]) -> None:
        self._start = start
        self._channel: Channel | None = None
        self._last_words = ""
        self._cleanup = ExitStack()
        self._is_preloading = False

    def preload(self) -> None:
        """Have the fork server start for the CPU, without waiting for it."""
        self._connect().send(protocol.encode(_NOTHING))
        self._is_preloading = True

    def run(self, job: Job) -> Observation:
        if self._is_preloading and not job.fork:
            self.close()
        for _ in range(2):
            try:
                return protocol.decode_observation(self._exchange(job))
            except WorkerFault as fault:
                raise HarnessError(f"the worker could not run the script: {fault}") from None
            except TimeoutError:
                self.close()
                raise HarnessError(
                    "the worker stopped answering; check the script's patterns for one that"
                    " backtracks without end"
                ) from None
            except (EOFError, ConnectionError, ValueError):
                self.close()
        cause = self._last_words.strip().rpartition("\n")[2] or "something killed it"
        raise HarnessError(f"the worker died twice while running {job.filename}: {cause}")

    def close(self) -> None:
        self._cleanup.close()

    def _exchange(self, job: Job) -> bytes:
        channel = self._channel or self._connect()
        if self._is_preloading:
            self._is_preloading = False
            _reply(channel, _NOTHING)
        channel.send(protocol.encode(job))
        return _reply(channel, job)

    def _connect(self) -> Channel:
        channel = self._channel = self._start()
        self._cleanup.callback(self._disconnect, channel)
        self._cleanup.enter_context(processes.stoppable(channel.hang_up))
        return channel

    def _disconnect(self, channel: Channel) -> None:
        self._channel, self._is_preloading = None, False
        self._last_words = channel.close()


def _reply(channel: Channel, job: Job) -> bytes:
    # Room for a preload, a forked try and a fresh one.
    patience = protocol.PRELOAD_SECONDS + 2 * (job.timeout + protocol.LOADING_SECONDS)
    reply = b""
    while not reply.endswith(b"\n"):
        if not (data := channel.receive(patience)):
            raise EOFError
        reply += data
    return reply
