"""The check that an environment passes before any verdict from it counts."""

import re
from dataclasses import replace

from tfrepro.errors import HarnessError
from tfrepro.execution.backends.client import Worker
from tfrepro.formats import Device, Model
from tfrepro.verdicts.judge import Verdict, judge
from tfrepro.worker.protocol import Job

_SCRIPT = """\
import platform
import tensorflow as tf

assert tf.keras.layers.Dense(2)(tf.ones((1, 3))).shape == (1, 2)
print("healthy on Python", platform.python_version())
"""
_ON_A_GPU = """
cards = tf.config.list_physical_devices("GPU")
assert cards, "TensorFlow sees no GPU"
tf.config.set_soft_device_placement(False)
with tf.device("/GPU:0"):
    product = tf.matmul(tf.ones((2, 3)), tf.ones((3, 2)))
assert "GPU" in product.backing_device, "it ran on " + product.backing_device
assert product.numpy().tolist() == [[3, 3], [3, 3]], "the product is wrong"
print("ran on", tf.config.experimental.get_device_details(cards[0]).get("device_name", "a GPU"))
"""


class Unhealthy(HarnessError):
    """TensorFlow does not work in the environment, so it is evidence of nothing."""


class Health(Model):
    python: str
    gpu: str | None = None


def check(worker: Worker, label: str, device: Device, *, fork: bool) -> Health:
    script = _SCRIPT + (_ON_A_GPU if device == "gpu" else "")
    job = Job("health_check.py", script, device=device, fork=fork, timeout=300)
    seen = worker.run(job)
    if seen.forked and seen.status != 0:
        seen = worker.run(replace(job, fork=False))
    judgement = judge(seen, (), plain=True)
    report = re.search(r"^healthy on Python (\S+)$", seen.output, re.MULTILINE)
    if judgement.verdict is not Verdict.PASS or not report:
        cause = judgement.detail.partition("; add --with")[0]
        if report and device == "gpu":
            advice = "see why with `tfrepro doctor --tf RELEASE --device gpu`"
            raise Unhealthy(f"{label} cannot run an operation on the GPU ({cause}); {advice}")
        raise Unhealthy(f"{label} cannot build a Dense layer ({cause})")
    card = re.search(r"^ran on (.+)$", seen.output, re.MULTILINE)
    return Health(python=report[1], gpu=card[1] if card else None)
