"""A package index on the loopback address, serving a stand-in TensorFlow of a few lines.

It lets the real uv, worker and command line be tested in a fraction of a second per release,
and lets a test break the index on purpose.
"""

import functools
import hashlib
import importlib.metadata
import importlib.util
import io
import json
import marshal
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.machinery import SourceFileLoader

from packaging.requirements import Requirement

from tests.support import worker_coverage

TENSORFLOW = """\
import os
from types import SimpleNamespace as _Thing

__version__ = {version!r}
IMPORTED_BY = os.getpid()
ones = lambda shape: _Thing(shape=shape)
keras = _Thing(layers=_Thing(Dense=lambda units: lambda x: _Thing(shape=(1, units))))
"""
UNHEALTHY = "2.9.2"
ANY = "py3-none-any"
SELDOM_IMPORTED = {"lexers", "styles", "tests"}
# The header of a `.pyc` file that Python uses without looking at its source, from PEP 552.
UNCHECKED_BYTECODE = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

# Version, and the month of 2022 in which it was uploaded.
RELEASES = {
    "2.8.0": 1,
    "2.8.1": 2,
    "2.9.0": 3,
    "2.9.1": 4,
    UNHEALTHY: 5,
    "2.9.3": 6,
    "2.9.4": 7,
    "2.10.0": 8,
    "2.10.1": 9,
    "2.11.0": 10,
}
COLUMNS = ["2.8.1", "2.9.4", "2.10.1", "2.11.0"]


def wheel(name, version, module, source, requires=(), tag=ANY):
    stem = f"{name.replace('-', '_')}-{version}"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    contents = {
        f"{module}/__init__.py": source,
        f"{stem}.dist-info/METADATA": metadata + "".join(f"Requires-Dist: {r}\n" for r in requires),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    if module == "tensorflow":
        contents["tensorflow/include/core/version.h"] = f"// {version}"
        contents |= worker_coverage.files_for_a_wheel()
    record = f"{stem}.dist-info/RECORD"
    contents[record] = "".join(f"{path},,\n" for path in [*contents, record])
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in contents.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{stem}-{tag}.whl", data.getvalue()


@functools.cache
def installed_as_a_wheel(name):
    """It holds bytecode, or else each new environment would spend seconds compiling the same."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in importlib.metadata.distribution(name).files:
            if file.suffix == ".pyc" or ".." in file.parts:
                continue
            archive.writestr(str(file), file.read_binary())
            if file.suffix == ".py" and SELDOM_IMPORTED.isdisjoint(file.parts):
                code = SourceFileLoader(file.stem, str(file.locate())).get_code(file.stem)
                bytecode = UNCHECKED_BYTECODE + marshal.dumps(code)
                archive.writestr(importlib.util.cache_from_source(str(file)), bytecode)
    return data.getvalue()


class Index:
    """TensorFlow needs `sidekick` and `bystander`, which gain three releases a month: `MONTH.N`."""

    def __init__(self, tls=None):
        self.projects, self.wheels, self.requests = {}, {}, []
        # Called with each path; may block, and may return a status to answer with instead.
        self.interfere = lambda path: None
        self.headers, self.logins = {}, set()
        for version, month in RELEASES.items():
            source = TENSORFLOW.format(version=version)
            if version == UNHEALTHY:
                source = "raise ImportError('this release is broken')"
            for name in ("tensorflow", "tensorflow-cpu"):
                uploaded = f"2022-{month:02}-10"
                self.add(name, version, uploaded, "tensorflow", source, ["sidekick", "bystander"])
            for name in ("sidekick", "bystander"):
                for n in range(3):
                    self.add(name, f"{month}.{n}", f"2022-{month:02}-0{n + 1}")
        self.add("latecomer", "1.0", "2023-06-01")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, name, version, uploaded, module=None, source=None, requires=(), tag=ANY):
        source = source or f"__version__ = {version!r}"
        self._publish(name, uploaded, *wheel(name, version, module or name, source, requires, tag))

    def add_installed(self, name):
        """Publish a package of the Python that runs the tests, with all that it needs."""
        package = importlib.metadata.distribution(name)
        filename = f"{name.replace('-', '_')}-{package.version}-py3-none-any.whl"
        self._publish(name, "2022-01-01", filename, installed_as_a_wheel(name))
        for needed in map(Requirement, package.requires or ()):
            applies = not needed.marker or needed.marker.evaluate({"extra": ""})
            if applies and needed.name.lower() not in self.projects:
                self.add_installed(needed.name.lower())

    def _publish(self, name, uploaded, filename, data):
        self.wheels[filename] = data
        self.projects.setdefault(name, []).append(
            {
                "filename": filename,
                "url": f"/files/{filename}",
                "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
                "size": len(data),
                "upload-time": f"{uploaded}T12:00:00Z",
            }
        )

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path):
        self.requests.append(path)
        kind, _, name = path.strip("/").partition("/")
        if status := self.interfere(path):
            return status, "text/plain", b""
        if kind == "simple" and name in self.projects:
            page = {"meta": {"api-version": "1.0"}, "name": name, "files": self.projects[name]}
            return 200, "application/vnd.pypi.simple.v1+json", json.dumps(page).encode()
        if kind == "files" and name in self.wheels:
            return 200, "application/zip", self.wheels[name]
        return 404, "text/plain", b""

    def _handler(self):
        index = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                index.logins.add(self.headers["Authorization"])
                status, kind, body = index._answer(self.path)
                self.send_response(status)
                for header in index.headers.items():
                    self.send_header(*header)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        return Handler
