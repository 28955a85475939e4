"""Proof that a GPU verdict came from a GPU, since TensorFlow falls back on the CPU silently."""

from functools import cached_property

from tfrepro.errors import Unavailable
from tfrepro.execution import health
from tfrepro.execution.backends.client import Worker
from tfrepro.worker.protocol import Observation

# TensorFlow takes this much on a card as it starts, before any operation.
STARTUP_BYTES = 1280


class GpuWitness:
    """Vouches for the trials of one cell."""

    def __init__(self, worker: Worker, label: str) -> None:
        self._worker = worker
        self._label = label

    def vouch_for(self, seen: Observation) -> None:
        """Raise `Unavailable` unless an operation is known to have run on a GPU."""
        if seen.gpu_bytes == 0:
            raise Unavailable("no verdict: TensorFlow had no GPU in this script, and used the CPU")
        # A script may crash, hang or end before its first operation, and so leave no evidence.
        if (seen.gpu_bytes or 0) <= STARTUP_BYTES and self._trouble:
            raise Unavailable(f"no verdict: {self._trouble}")

    @cached_property
    def _trouble(self) -> str | None:
        """Why an operation does not run on the GPU in this very environment, just now."""
        try:
            health.check(self._worker, self._label, "gpu", fork=False)
        except health.Unhealthy as sickness:
            return str(sickness)
        return None
