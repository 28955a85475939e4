"""Run inside an environment, like a repro: saves what its TensorFlow can load of CUDA.

It needs no GPU. The standard library only, and Python 3.7 and later.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

DRIVER = "libcuda.so.1"
# By the names of their versions in cuda_config.h.
LIBRARIES = {
    "CUDART": ["cudart"],
    "CUBLAS": ["cublas", "cublasLt"],
    "CUFFT": ["cufft"],
    "CURAND": ["curand"],
    "CUSOLVER": ["cusolver"],
    "CUSPARSE": ["cusparse"],
    "CUDNN": ["cudnn"],
}


def wanted_libraries(tensorflow: Path) -> list[str]:
    """The names that this build passes to dlopen, from the header that it was compiled with."""
    headers = sorted(tensorflow.glob("include/**/cuda/cuda_config.h"))
    text = "".join(header.read_text() for header in headers)
    versions = dict(re.findall(r'#define TF_(\w+)_VERSION "([\d.]+)"', text))
    versions.setdefault("CUDART", versions.get("CUDA", ""))
    return [
        f"lib{name}.so.{versions.get(key, '')}".rstrip(".")
        for key, names in LIBRARIES.items()
        for name in names
    ]


def load_error(name: str) -> str | None:
    """Try to load a shared library. Return the loader's error, or None if it loads."""
    try:
        ctypes.CDLL(name)
    except OSError as error:
        return str(error)
    return None


def has_libdevice() -> bool:
    """Say whether libdevice is in the CUDA folder that `XLA_FLAGS` names."""
    flag = re.search(r'--xla_gpu_cuda_data_dir="(.*?)"', os.environ.get("XLA_FLAGS", ""))
    return bool(flag and Path(flag[1], "nvvm/libdevice/libdevice.10.bc").is_file())


def ptxas_version() -> str | None:
    """Get the version of the `ptxas` on PATH, or None if it is missing or gives none."""
    if not shutil.which("ptxas"):
        return None
    told = subprocess.run(["ptxas", "--version"], capture_output=True, text=True).stdout
    version = re.search(r"\bV(\d[\d.]*)", told)
    return version[1] if version else None


def main() -> None:
    """Import TensorFlow, try its CUDA libraries and tools, and write `survey.json`."""
    tf = importlib.import_module("tensorflow")
    folder = Path(tf.__file__ or "").parent
    # cuDNN loads its parts only when the first convolution runs.
    parts = sorted(path.name for path in folder.parent.glob("nvidia/cudnn/lib/libcudnn_*.so.*"))
    survey = {
        "is_cuda_build": tf.test.is_built_with_cuda(),
        "libraries": {name: load_error(name) for name in wanted_libraries(folder) + parts},
        "has_libdevice": has_libdevice(),
        "ptxas": ptxas_version(),
        "driver_error": load_error(DRIVER),
    }
    Path("survey.json").write_text(json.dumps(survey))


if __name__ == "__main__":
    main()
