"""The worker's main program: takes jobs on standard input and answers each with an observation."""

from __future__ import annotations

import json
import os
import resource
import signal
import sys
import time
from contextlib import suppress
from typing import Any

from . import process_tree, protocol
from .output import OutputWatcher
from .protocol import Ending, Job, Observation, Raised, WorkerFault
from .scratch import Scratch, wipe
from .starters import ForkServer, ForkServerDied, FreshProcess, HarnessGone, wait_for

TICK_SECONDS = 0.02
MEASURE_EVERY_SECONDS = 0.1


def main(root: str) -> None:
    process_tree.adopt_orphans()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    supervisor = Supervisor(Scratch(os.path.join(root, "trial")))
    try:
        with suppress(HarnessGone, BrokenPipeError):
            for line in sys.stdin.buffer:
                sys.stdout.buffer.write(
                    protocol.encode(supervisor.answer(protocol.decode_job(line)))
                )
                sys.stdout.buffer.flush()
    finally:
        process_tree.kill_descendants()
        wipe(root)


class Supervisor:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._server: ForkServer | None = None
        self._can_preload = True

    def answer(self, job: Job) -> Observation | WorkerFault:
        try:
            if job.fork and self._can_preload:
                with suppress(ForkServerDied):
                    return self._observe(job, forked=True)
            return self._observe(job, forked=False)
        except BrokenPipeError:
            raise
        except (OSError, WorkerFault) as error:
            return WorkerFault(str(error))

    def _observe(self, job: Job, forked: bool) -> Observation:
        output = None
        try:
            self._scratch.prepare(job)
            # Open for writing too, so that the pipe never reads as ended; we wait for the process.
            output = os.open(self._scratch.output, os.O_RDWR | os.O_NONBLOCK)
            process = self._fork(job) if forked else FreshProcess(job, self._scratch)
            observation = self._watch(job, process, output)
            if observation.ending is not Ending.FINISHED and self._scratch.is_full():
                raise WorkerFault("no space left for temporary files; free some, or set TMPDIR")
            return observation
        except ForkServerDied:
            self._server = None
            process_tree.kill_descendants()
            raise
        finally:
            if output is not None:
                os.close(output)
            self._scratch.wipe()

    def _fork(self, job: Job) -> ForkServer:
        if self._server is None:
            # If the import itself is broken, only fresh processes can show how.
            self._can_preload = False
            self._server = ForkServer(job, self._scratch)
            self._can_preload = True
        return self._server.fork()

    def _watch(self, job: Job, process: FreshProcess | ForkServer, output: int) -> Observation:
        watcher = OutputWatcher(job.patterns)
        started = measured = time.monotonic()
        loading = job.entry is not None
        deadline = started + job.timeout + (protocol.LOADING_SECONDS if loading else 0)
        code = stopped = None
        while code is None and stopped is None:
            if output in wait_for([output, *process.descriptors], TICK_SECONDS):
                watcher.feed(_read(output))
            code, now = process.poll(), time.monotonic()
            if loading and os.path.exists(self._scratch.entered):
                loading, deadline = False, now + job.timeout
            if code is None and now > deadline:
                stopped = Ending.TIMED_OUT
            elif code is None and now > measured + MEASURE_EVERY_SECONDS:
                measured = now
                if self._measure_rss() > job.memory_mb << 20:
                    stopped = Ending.OUT_OF_MEMORY
        seconds = time.monotonic() - started

        process_tree.kill_descendants(spare=self._is_waiting if stopped else self._is_the_servers)
        if stopped and isinstance(process, ForkServer) and process.poll(10) is None:
            raise ForkServerDied
        for data in iter(lambda: _read(output), b""):
            watcher.feed(data)
        return Observation(
            output=watcher.finish(),
            matches=watcher.matches,
            forked=isinstance(process, ForkServer),
            seconds=seconds,
            **({"ending": stopped} if code is None else self._ending(code)),
        )

    def _ending(self, code: int) -> dict[str, Any]:
        try:
            with open(self._scratch.report) as file:
                report: dict[str, Any] = json.load(file)
        except (OSError, ValueError):
            report = {}
        finished = report.pop("finished", False)
        report["exceptions"] = [Raised(**raised) for raised in report.get("exceptions", [])]
        if code < 0:
            name = next((s.name for s in signal.Signals if s == -code), f"signal {-code}")
            return {**report, "ending": Ending.SIGNALLED, "signal": name}
        if report["exceptions"]:
            return {**report, "ending": Ending.RAISED, "status": code}
        ending = Ending.FINISHED if finished and code == 0 else Ending.EXITED
        return {"ending": ending, "status": code, "gpu_bytes": report.get("gpu_bytes")}

    def _measure_rss(self) -> int:
        return sum(p.resident_bytes for p in process_tree.descendants() if not self._is_waiting(p))

    def _is_waiting(self, process: process_tree.Process) -> bool:
        """Whether it is the fork server, or the child that stands by for the next trial."""
        return self._server is not None and process.group == self._server.pid

    def _is_the_servers(self, process: process_tree.Process) -> bool:
        """The server has itself ended a child that it has answered for."""
        return self._server is not None and self._server.pid in (process.group, process.parent)


def _read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 1 << 20)
    except BlockingIOError:
        return b""
