"""The packages that the stored suite was recorded with.

Its locks hold the hashes of these wheels, so no byte of them may change. That is why they are not
the ones in `tests/support/index.py`, which may.
"""

import hashlib
import io
import zipfile

from tests.support.index import Index

TENSORFLOW = """\
import contextlib, os, sys, sidekick
from types import SimpleNamespace as _Thing

__version__ = VERSION
ones = lambda shape: _Thing(shape=shape)
keras = _Thing(layers=_Thing(Dense=lambda units: lambda x: _Thing(shape=(1, units))))
_cards = ["a card"] * (os.environ.get("CUDA_VISIBLE_DEVICES") != "-1")
_state = _Thing(_initialized=False, peak=1280)
sys.modules["tensorflow.python.eager.context"] = _Thing(context_safe=lambda: _state)
device = contextlib.nullcontext
test = _Thing(is_built_with_cuda=lambda: True)
config = _Thing(
    list_physical_devices=lambda kind: _cards,
    list_logical_devices=lambda kind: _cards,
    set_soft_device_placement=lambda allowed: None,
    experimental=_Thing(
        get_device_details=lambda card: {"device_name": "Stand-in 9000"},
        get_memory_info=lambda name: {"peak": _state.peak},
    ),
)
def matmul(*_):
    _state._initialized, _state.peak = True, 4096
    values = _Thing(tolist=lambda: [[3, 3], [3, 3]])
    return _Thing(backing_device="GPU:0" if _cards else "CPU:0", numpy=lambda: values)
"""
PLAIN = "__version__ = VERSION"
BROKEN = "raise ImportError('this release is broken')"
NVIDIA = ("nvidia-cudnn-cu11", "nvidia-cuda-nvcc-cu11")
# A nightly is chosen by its wheel's tag.
NIGHTLY_TAG = "cp313-cp313-manylinux2014_x86_64"
# Version, and the month of 2022 in which it was uploaded.
RELEASES = {"2.8.1": 1, "2.9.0": 2, "2.9.1": 3, "2.9.2": 4, "2.10.0": 5, "2.11.0": 9}
SIDEKICKS = {"1.0": 1, "2.0": 5, "3.0": 6, "4.0": 7, "5.0": 8}


def frozen_index():
    index = Index()
    index.projects.clear()
    index.wheels.clear()
    needs = ["sidekick", *(f"{name}; extra == 'and-cuda'" for name in (*NVIDIA, "tensorrt"))]
    for version, month in RELEASES.items():
        for name in ("tensorflow", "tensorflow-cpu"):
            publish(
                index, name, version, month, BROKEN if version == "2.9.1" else TENSORFLOW, needs
            )
    publish(index, "tf-nightly", "2.12.0.dev20221010", 10, TENSORFLOW, needs, NIGHTLY_TAG)
    for version, month in SIDEKICKS.items():
        publish(index, "sidekick", version, month, BROKEN if version == "3.0" else PLAIN)
    for name in ("addition", "builder", "companion", "tensorrt", "tf-keras-nightly"):
        publish(index, name, "1.0", 1)
    for name in NVIDIA:
        publish(index, name, "8.0", 1)
    publish(index, "heavy", "1.0", 1, needs=["sidekick==99", "latecomer"])
    publish(index, "latecomer", "1.0", 12)
    return index


def publish(index, name, version, month, source=PLAIN, needs=(), tag="py3-none-any"):
    module = "tensorflow" if name in ("tensorflow-cpu", "tf-nightly") else name.replace("-", "_")
    stem = f"{name.replace('-', '_')}-{version}"
    metadata = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nProvides-Extra: and-cuda\n"
    )
    contents = {
        f"{module}/__init__.py": source.replace("VERSION", repr(version)),
        f"{stem}.dist-info/METADATA": metadata + "".join(f"Requires-Dist: {n}\n" for n in needs),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    record = f"{stem}.dist-info/RECORD"
    contents[record] = "".join(f"{path},,\n" for path in [*contents, record])
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in contents.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    filename, data = f"{stem}-{tag}.whl", wheel.getvalue()
    index.wheels[filename] = data
    index.projects.setdefault(name, []).append(
        {
            "filename": filename,
            "url": f"/files/{filename}",
            "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
            "size": len(data),
            "upload-time": f"2022-{month:02}-10T12:00:00Z",
        }
    )
