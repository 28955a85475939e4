"""Running cells in several environments at once, while the next environment installs.

The cells that share an environment form a *batch*. One thread installs the batches in order, and
stays at most one ahead. Each of the other threads is a *lane*: it claims an installed batch and
runs its cells one by one. When no more batches are to come, an idle lane joins a busy batch.
"""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tfrepro.errors import HarnessError
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.planning.cells import Cell

R = TypeVar("R")

# A second worker in an environment must import TensorFlow again, which takes as long as about this
# many forked cells.
FORKS_PER_IMPORT = 6
TICK_SECONDS = 0.25


@dataclass(eq=False)
class _Batch:
    """The cells that share one environment."""

    cells: deque[Cell] = field(default_factory=deque)
    resources: ExitStack = field(default_factory=ExitStack)
    environment: Environment | None = None
    lanes: int = 0

    @property
    def worth_joining(self) -> bool:
        work = sum(1 if cell.may_fork else FORKS_PER_IMPORT for cell in self.cells)
        return work >= FORKS_PER_IMPORT * self.lanes and bool(self.cells)


class Scheduler(Generic[R]):
    """Calls `task` for each cell in its environment, or `failed` if tfrepro itself fails."""

    def __init__(
        self,
        session: Session,
        cells: Sequence[Cell],
        task: Callable[[Environment, Cell], R],
        failed: Callable[[Cell, Exception], R],
    ) -> None:
        self._session = session
        self._task = task
        self._failed = failed
        self._jobs = session.jobs
        self._remaining = len(cells)
        batches: dict[object, _Batch] = {}
        for cell in sorted(cells, key=lambda cell: not cell.may_fork):
            lock = session.locks.find(cell.spec)
            batches.setdefault(lock.digest if lock else cell.spec, _Batch()).cells.append(cell)
        position = {cell.tf: index for index, cell in enumerate(cells)}
        self._waiting = deque(sorted(batches.values(), key=lambda b: position[b.cells[0].tf]))
        self._open: list[_Batch] = []
        self._changed = threading.Condition()
        self._stopping = False
        self._finished: queue.Queue[R | BaseException] = queue.Queue()

    def results(self) -> Generator[R | None, None, None]:
        """Yield each result as it comes, and `None` now and then while there is none."""
        lanes = min(self._jobs, self._remaining)
        roles = [self._install, *(self._lane for _ in range(lanes))]
        threads = [threading.Thread(target=self._guarded, args=(r,), daemon=True) for r in roles]
        try:
            for thread in threads:
                thread.start()
            while self._remaining:
                try:
                    item = self._finished.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                if isinstance(item, BaseException):
                    raise item
                self._remaining -= 1
                yield item
        finally:
            self._stop(threads)

    def _stop(self, threads: list[threading.Thread]) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        if self._remaining:
            self._session.cancellation.cancel()
        for thread in threads:
            if thread.is_alive():
                thread.join()
        for batch in self._open:
            batch.resources.close()

    def _guarded(self, role: Callable[[], None]) -> None:
        self._session.cancellation.cover_thread()
        try:
            role()
        except BaseException as error:
            self._finished.put(error)

    def _install(self) -> None:
        while self._waiting:
            with self._changed:
                self._changed.wait_for(lambda: self._stopping or len(self._open) <= self._jobs)
                if self._stopping:
                    return
            batch = self._waiting[0]
            try:
                opening = self._session.environment(batch.cells[0].spec)
                batch.environment = batch.resources.enter_context(opening)
            except (HarnessError, OSError) as error:
                for cell in batch.cells:
                    self._finished.put(self._failed(cell, error))
            with self._changed:
                self._waiting.popleft()
                if batch.environment:
                    self._open.append(batch)
                self._changed.notify_all()

    def _lane(self) -> None:
        while batch := self._claim():
            assert batch.environment
            while cell := self._next_cell(batch):
                try:
                    self._finished.put(self._task(batch.environment, cell))
                except (HarnessError, OSError) as error:
                    self._finished.put(self._failed(cell, error))
            self._leave(batch)

    def _claim(self) -> _Batch | None:
        with self._changed:
            while not self._stopping:
                choices = [batch for batch in self._open if batch.cells and not batch.lanes]
                if not choices and not self._waiting:
                    choices = [batch for batch in self._open if batch.worth_joining]
                    choices.sort(key=lambda batch: len(batch.cells), reverse=True)
                if choices:
                    choices[0].lanes += 1
                    return choices[0]
                if not self._waiting:
                    break
                self._changed.wait()
        return None

    def _next_cell(self, batch: _Batch) -> Cell | None:
        with self._changed:
            return batch.cells.popleft() if batch.cells and not self._stopping else None

    def _leave(self, batch: _Batch) -> None:
        with self._changed:
            batch.lanes -= 1
            if batch.lanes:
                return
        batch.resources.close()
        with self._changed:
            self._open.remove(batch)
            self._changed.notify_all()
