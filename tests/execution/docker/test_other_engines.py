"""Engines unlike the one at hand: a stand-in answers as they do, alone or behind a real sshd."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tfrepro.errors import HarnessError
from tfrepro.execution.backends.docker import builder, engine, images
from tfrepro.execution.backends.docker.channel import ContainerChannel

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


class Engine(BaseHTTPRequestHandler):
    """Answers from `server.answers`, by the end of the path; an attached stream stays open."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        self.server.asked.append(f"{self.command} {self.path}")
        answers = (answer for end, answer in self.server.answers.items() if path.endswith(end))
        status, data = next(answers, (200, {"Id": self.path[-40:].encode().hex(), "Name": "any"}))
        body = b"" if path.endswith("/attach") else json.dumps(data).encode()
        self.send_response(status if body else 101)
        if body:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Engine) as server:
        server.answers, server.asked = {"/version": (200, {"ApiVersion": "1.47"})}, []
        server.handle_error = lambda *_: None
        for name in [name for name in os.environ if name.startswith("DOCKER_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def known_hosts(server, monkeypatch, tmp_path, processes):
    """Puts the engine behind an sshd, which is started for each connection and has no port."""
    if not SSHD or (os.geteuid() == 0 and not os.path.isdir("/run/sshd")):
        pytest.skip("there is no sshd ready to run: apt install openssh-server")
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    docker = shutil.which("docker") or pytest.skip("there is no docker command")
    (tmp_path / "sshd_config").write_text(
        f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nPermitUserRC no\n"
        f"ForceCommand exec {docker} -H {os.environ['DOCKER_HOST']} system dial-stdio\n"
    )
    (home := tmp_path / ".ssh").mkdir()
    (home / "config").write_text(
        f"Host localhost\nIdentityFile {key}\nProxyCommand {SSHD} -i -f {tmp_path}/sshd_config\n"
    )
    (home / "known_hosts").write_text(f"localhost {key.with_suffix('.pub').read_text()}")
    monkeypatch.setenv("DOCKER_HOST", "ssh://localhost")
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    return home / "known_hosts"


@pytest.mark.parametrize(("status", "expected"), [(201, "sha256:both"), (404, None)])
def test_a_base_described_as_arm_counts_if_it_has_amd64_too(server, status, expected):
    server.answers |= {
        "/images/base/json": (200, {"Id": "sha256:both", "Architecture": "arm64"}),
        "/containers/create": (status, {"Id": "1", "message": "does not provide the platform"}),
    }

    assert builder.image_id(engine.connect(), "base") == expected
    assert any("platform=linux%2Famd64" in request for request in server.asked)
    assert server.asked[-1].startswith("DELETE")


def test_images_that_podman_names_in_full_are_ours(server):
    names = ["docker.io/library/tfrepro:2.8-a", "localhost/tfrepro:2.9-b", "yours/tfrepro:2.7-c"]
    common = {"Labels": {"tfrepro.lock": "d"}, "Size": 1, "ParentId": ""}
    server.answers["/images/json"] = 200, [common | {"Id": n, "RepoTags": [n]} for n in names]

    found = images.installed(engine.connect())

    assert [image.tag for image in found] == ["tfrepro:2.8-a", "tfrepro:2.9-b"]


def test_more_workers_than_sshd_has_sessions(known_hosts, server):
    with ExitStack() as stack:
        client = stack.enter_context(closing(engine.connect()))
        for number in range(11):
            client.api.inspect_image(f"image-{number}")
            stack.enter_context(closing(ContainerChannel(client, "image", {}, {})))

    assert sum("/attach" in request for request in server.asked) == 11


def test_a_failed_login_is_one_line(known_hosts):
    known_hosts.write_text("")

    with pytest.raises(HarnessError, match=r"ssh://localhost: .*known_hosts; check that `ssh`"):
        engine.connect()
