"""The checks that an environment passes before any verdict from it counts."""

from collections.abc import Callable

from tfrepro.errors import HarnessError, Unavailable
from tfrepro.formats import Device, Model
from tfrepro.verdicts import evidence
from tfrepro.worker.protocol import Ending, Observation, Script, Trial

Observe = Callable[[Trial], Observation]

# TensorFlow takes this much on a GPU as it starts, before any operation.
STARTUP_BYTES = 1280

_SCRIPT = """\
import pathlib
import platform
import tensorflow as tf

assert tf.keras.layers.Dense(2)(tf.ones((1, 3))).shape == (1, 2)
pathlib.Path("python").write_text(platform.python_version())
"""
_ON_A_GPU = """
gpus = tf.config.list_physical_devices("GPU")
assert gpus, "TensorFlow sees no GPU"
tf.config.set_soft_device_placement(False)
with tf.device("/GPU:0"):
    product = tf.matmul(tf.ones((2, 3)), tf.ones((3, 2)))
assert "GPU" in product.backing_device, "it ran on " + product.backing_device
assert product.numpy().tolist() == [[3, 3], [3, 3]], "the product is wrong"
details = tf.config.experimental.get_device_details(gpus[0])
pathlib.Path("gpu").write_text(details.get("device_name", "a GPU"))
"""


class Unhealthy(HarnessError):
    """TensorFlow does not work in the environment, so it is evidence of nothing."""


class Health(Model):
    """What a passed check found."""

    python: str
    gpu: str | None = None


def check(observe: Observe, label: str, device: Device, *, fork: bool = False) -> Health:
    """Build a Dense layer, and on a GPU run an operation too. Raises `Unhealthy` if that fails."""
    script = Script("health_check.py", _SCRIPT + (_ON_A_GPU if device == "gpu" else ""))
    seen = observe(Trial(script, collect=["python", "gpu"], device=device, fork=fork, timeout=300))
    if seen.ending is Ending.FINISHED:
        return Health(**{name: content.decode() for name, content in seen.files.items()})
    if seen.forked:
        return check(observe, label, device)
    cause = evidence.of_observation(seen).detail
    if "python" in seen.files and device == "gpu":
        advice = "see why with `tfrepro doctor --tf RELEASE --device gpu`"
        raise Unhealthy(f"{label} cannot run an operation on the GPU ({cause}); {advice}")
    raise Unhealthy(f"{label} cannot build a Dense layer ({cause})")


def require_gpu_use(seen: Observation, observe: Observe, label: str) -> None:
    """Raise `Unavailable` unless the trial had a working GPU: TensorFlow falls back in silence."""
    if seen.gpu_bytes == 0:
        raise Unavailable("TensorFlow had no GPU in this script, and used the CPU", ran=True)
    # A script may crash, hang or end before its first operation, and so leave no evidence.
    if (seen.gpu_bytes or 0) <= STARTUP_BYTES:
        try:
            check(observe, label, "gpu")
        except Unhealthy as error:
            raise Unavailable(str(error), ran=True) from None
