"""Telling from a model's bytes what format it has, and what saved it."""

import io
import json
import re
import struct
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from packaging.version import Version

# `weights` is the layout of `.weights.h5` since Keras 2.12, and `h5-weights` the one before.
Format = Literal["savedmodel", "h5", "keras", "weights", "h5-weights", "checkpoint", "tflite"]
WEIGHTS_ALONE: tuple[Format, ...] = ("weights", "h5-weights", "checkpoint")
MODEL_SUFFIXES = (".h5", ".hdf5", ".keras", ".tflite")
_H5 = b"\x89HDF\r\n\x1a\n"
_TABLE_END = bytes.fromhex("57fb808b247547db")
_VERSION = rb"(\d{1,2}\.\d{1,2}\.\d{1,2})"


class NotAModel(Exception):
    """The bytes are damaged, or are something else. `problem` follows the file's name."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"{problem}; {remedy}")
        self.problem = problem
        self.remedy = remedy


class Damaged(NotAModel):
    """The bytes were meant to be a model."""


@dataclass(frozen=True)
class Origin:
    """A format, with the versions that the file names."""

    format: Format
    tensorflow: str | None = None
    keras: str | None = None
    # False for a SavedModel that Keras 2 did not write, from which no Keras model can be rebuilt.
    holds_keras: bool = True


def identify(name: str, content: Mapping[str, bytes]) -> Origin:
    """Identify the model at `name` among some files. Raises `NotAModel`."""
    if f"{name}/saved_model.pb" in content:
        return _saved_model(name, content)
    if f"{name}.index" in content:
        return _checkpoint(name, content)
    if f"{name}/metadata.json" in content:  # An unpacked .keras archive.
        found = re.search(_VERSION, content[f"{name}/metadata.json"])
        return Origin("keras", keras=found[1].decode() if found else None)
    data = content.get(name, b"")
    if data.startswith(_H5):
        return _h5(data)
    if data.startswith(b"PK\x03\x04"):
        return _zip(data)
    if data[4:8] == b"TFL3":
        return _tflite(data)
    if data.startswith(b"version https://git-lfs"):
        raise Damaged("is a Git LFS pointer, and not the model", "run `git lfs pull`")
    if not data:
        raise Damaged("is empty", "copy or download it again")
    raise NotAModel(
        "is not a model", "name an H5, .keras or TFLite file, a SavedModel or a checkpoint"
    )


def _damaged(what: str) -> Damaged:
    return Damaged(f"is {what} that is cut short or damaged", "copy or download it again")


def _h5(data: bytes) -> Origin:
    import h5py  # Slow to import.

    try:
        with h5py.File(io.BytesIO(data)) as file:
            attributes, groups = dict(file.attrs), set(file)
    except (OSError, KeyError, ValueError, RuntimeError):
        raise _damaged("an HDF5 file") from None
    found = re.search(r"\d[\w.-]+", str(attributes.get("keras_version", "")))
    keras = found[0] if found else None
    if "model_config" in attributes:
        return Origin("h5", keras=keras)
    if "layer_names" in attributes or "layer_names0" in attributes:
        return Origin("h5-weights", keras=keras)
    if "vars" in groups:
        return Origin("weights")
    raise NotAModel("is an HDF5 file that holds no Keras model or weights", "name the model's file")


def _zip(data: bytes) -> Origin:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {"config.json", "metadata.json"} <= set(archive.namelist()):
                raise NotAModel("is a zip archive, not a Keras model", "if one is in it, unpack it")
            if archive.testzip():
                raise zipfile.BadZipFile
            keras = json.loads(archive.read("metadata.json"))["keras_version"]
    except NotAModel:
        raise
    except Exception:  # What is raised depends on where the damage is.
        raise _damaged("a zip archive") from None
    return Origin("keras", keras=str(keras))


def _saved_model(name: str, content: Mapping[str, bytes]) -> Origin:
    graph = content[f"{name}/saved_model.pb"]
    # The schema's version, and then the length of the first graph.
    start = re.match(rb"\x08\x01\x12([\x80-\xff]*[\x00-\x7f])", graph)
    if not start or start.end() + _read_varint(start[1]) > len(graph):
        raise _damaged("a SavedModel")
    if f"{name}/variables/variables.index" in content:
        _checkpoint(f"{name}/variables/variables", content)
    elif b"VarHandleOp" in graph:
        raise Damaged("is a SavedModel without its `variables` folder", "copy the whole of it")
    # The fields tensorflow_version and tensorflow_git_version, which stand side by side.
    found = re.search(rb"\x2a[\x05-\x20]" + _VERSION + rb"[\w.-]*?\x32", graph)
    version = found[1].decode() if found else None
    return Origin("savedmodel", tensorflow=version, holds_keras=b"_tf_keras_" in graph)


def _read_varint(data: bytes) -> int:
    """Read a number as protobuf stores it: seven bits to a byte, the lowest first."""
    number = 0
    for byte in reversed(data):
        number = number * 128 + (byte & 0x7F)
    return number


def _checkpoint(name: str, content: Mapping[str, bytes]) -> Origin:
    if not content[f"{name}.index"].endswith(_TABLE_END):
        raise _damaged("a model with an index")
    if not any(other.startswith(f"{name}.data-") for other in content):
        raise Damaged("lacks the .data file that belongs with its .index", "copy both")
    return Origin("checkpoint")


def _tflite(data: bytes) -> Origin:
    try:
        # The root of a FlatBuffer leads to its operators, graphs, description and buffers.
        (root,) = struct.unpack_from("<I", data)
        layout = root - struct.unpack_from("<i", data, root)[0]
        for field in filter(None, struct.unpack_from("<4H", data, layout + 6)):
            (distance,) = struct.unpack_from("<I", data, root + field)
            struct.unpack_from("<I", data, root + field + distance)
    except struct.error:
        raise _damaged("a TFLite file") from None
    if b"CONVERSION_METADATA" not in data:
        return Origin("tflite")
    # The converter's version, and the oldest runtime's, which cannot be the greater.
    found = re.findall(rb"[\x05-\x10]\0\0\0" + _VERSION + rb"[\w-]*\0", data)
    versions = (each.decode() for each in found if each.startswith(b"2."))
    return Origin("tflite", tensorflow=max(versions, key=Version, default=None))
