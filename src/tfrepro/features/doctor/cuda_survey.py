"""A script that runs inside an environment, and reports which CUDA libraries and tools work.

It needs no GPU. It uses only the standard library, and runs on Python 3.7 and later.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

DRIVER = "libcuda.so.1"
# The keys are as in cuda_config.h, which has a `TF_<KEY>_VERSION` for each.
LIBRARIES = {
    "CUDART": ["cudart"],
    "CUBLAS": ["cublas", "cublasLt"],
    "CUFFT": ["cufft"],
    "CURAND": ["curand"],
    "CUSOLVER": ["cusolver"],
    "CUSPARSE": ["cusparse"],
    "CUDNN": ["cudnn"],
}
# The function that initializes each library. Without a GPU it returns an error, which is expected.
# Only a crash is a fault.
INITIALIZERS = {
    "cudart": "cudaGetDeviceCount",
    "cublas": "cublasCreate_v2",
    "cublasLt": "cublasLtCreate",
    "cufft": "cufftCreate",
    "curand": "curandCreateGenerator",
    "cusolver": "cusolverDnCreate",
    "cusparse": "cusparseCreate",
    "cudnn": "cudnnCreate",
}
CURAND_RNG_PSEUDO_DEFAULT = 100
# cuDNN loads a part when it is first called, and aborts if the part lacks something.
CUDNN_DESCRIPTORS = ("Tensor", "Convolution", "RNN")
CUDNN_PARTS = {
    8: ("OpsInfer", "OpsTrain", "CnnInfer", "CnnTrain", "AdvInfer", "AdvTrain"),
    9: ("Graph", "Ops", "Cnn", "Adv"),
}


def wanted_libraries(tensorflow: Path) -> list[str]:
    """The names that this build passes to dlopen, from the header that it was compiled with."""
    headers = sorted(tensorflow.glob("include/**/cuda/cuda_config.h"))
    text = "".join(header.read_text() for header in headers)
    versions = dict(re.findall(r'#define TF_(\w+)_VERSION "([\d.]+)"', text))
    versions.setdefault("CUDART", versions.get("CUDA", ""))
    filenames = []
    for key, names in LIBRARIES.items():
        suffix = f".so.{versions[key]}" if versions.get(key) else ".so"
        filenames += [f"lib{name}{suffix}" for name in names]
    return filenames


def call_into(filename: str) -> None:
    """Load a library, and make those calls that need no card. Exit with the cause if one fails."""
    try:
        library = ctypes.CDLL(filename)
    except OSError as error:
        sys.exit(str(error))
    name = filename[len("lib") :].partition(".")[0]
    if name not in INITIALIZERS:
        return

    def call(function: str, *arguments: object) -> None:
        status = getattr(library, function)(*arguments)
        if status:
            sys.exit(f"{function} returned {status}")

    major, handle = ctypes.c_int(), ctypes.byref(ctypes.c_void_p())
    if name == "cudart":
        call("cudaDriverGetVersion", ctypes.byref(major))
    else:
        call(f"{name}GetProperty", 0, ctypes.byref(major))
    if name == "cudnn":
        for kind in CUDNN_DESCRIPTORS:
            call(f"cudnnCreate{kind}Descriptor", handle)
        for part in CUDNN_PARTS.get(major.value, ()):
            call(f"cudnn{part}VersionCheck")
    initialize = getattr(library, INITIALIZERS[name])
    if name == "curand":
        initialize(handle, CURAND_RNG_PSEUDO_DEFAULT)
    else:
        initialize(handle)


def error_of(filename: str) -> str | None:
    """Try a library in a process of its own, which it may abort. Return what went wrong."""
    done = subprocess.run([sys.executable, __file__, filename], capture_output=True, text=True)
    if not done.returncode:
        return None
    return " ".join((done.stdout + done.stderr).split())[-300:] or f"status {done.returncode}"


def has_libdevice() -> bool:
    """Say whether libdevice is in the CUDA folder that `XLA_FLAGS` names."""
    flag = re.search(r'--xla_gpu_cuda_data_dir="(.*?)"', os.environ.get("XLA_FLAGS", ""))
    return bool(flag and Path(flag[1], "nvvm/libdevice/libdevice.10.bc").is_file())


def ptxas_version() -> str | None:
    """Get the version of the `ptxas` on PATH, or None if it is missing or gives none."""
    if not shutil.which("ptxas"):
        return None
    printed = subprocess.run(["ptxas", "--version"], capture_output=True, text=True).stdout
    version = re.search(r"\bV(\d[\d.]*)", printed)
    return version[1] if version else None


def main() -> None:
    """Import TensorFlow, try its CUDA libraries and tools, and write `survey.json`."""
    tf = importlib.import_module("tensorflow")
    folder = Path(tf.__file__ or "").parent
    parts = sorted(path.name for path in folder.parent.glob("nvidia/cudnn/lib/libcudnn_*.so.*"))
    survey = {
        "is_cuda_build": tf.test.is_built_with_cuda(),
        "libraries": {name: error_of(name) for name in wanted_libraries(folder) + parts},
        "has_libdevice": has_libdevice(),
        "ptxas": ptxas_version(),
        "driver_error": error_of(DRIVER),
    }
    Path("survey.json").write_text(json.dumps(survey))


if __name__ == "__main__":
    if sys.argv[1:]:
        call_into(sys.argv[1])
    else:
        main()
