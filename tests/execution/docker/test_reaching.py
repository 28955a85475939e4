"""Finding the engine, and carrying the user's settings to a build. Neither needs an engine."""

import hashlib
import json
import os
import shutil
import socket
import subprocess

import pytest

from tfrepro.environments.locks.format import Lock, Pin
from tfrepro.execution.backends.docker import layers, settings

LOCK = Lock("3.9.23", (Pin("tensorflow-cpu", "2.8.4", ("sha256:ab",)), Pin("a-b", "1.0")))


@pytest.fixture
def asking(tfrepro, tmp_path):
    """Runs a repro in Docker with these variables; returns the one line that it is refused with."""
    tfrepro.add("any", "pass")
    tfrepro.env = {k: v for k, v in tfrepro.env.items() if not k.startswith("DOCKER_")}

    def ask(**variables):
        tfrepro.env |= {"DOCKER_CONFIG": str(tmp_path), **variables}
        result = tfrepro("run", "--backend", "docker")
        [line] = result.stderr.splitlines()
        assert result.status == 3
        return line

    return ask


@pytest.fixture
def environ(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "UV_", "TFREPRO_", "NETRC", "XDG_")) or (
            name.upper().endswith(("_PROXY", "_CA_BUNDLE", "_CERT_FILE"))
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    return monkeypatch


def test_a_missing_daemon_is_named(asking):
    line = asking(DOCKER_HOST="unix:///nowhere/docker.sock")

    assert "no Docker engine answers at unix:///nowhere/docker.sock; start Docker" in line


def test_the_current_context_chooses_the_engine(asking, tmp_path):
    meta = tmp_path / "contexts/meta" / hashlib.sha256(b"far").hexdigest() / "meta.json"
    meta.parent.mkdir(parents=True)
    endpoints = {"docker": {"Host": "unix:///nowhere/far.sock", "SkipTLSVerify": False}}
    meta.write_text(json.dumps({"Name": "far", "Metadata": {}, "Endpoints": endpoints}))
    (tmp_path / "config.json").write_text('{"currentContext": "far"}')

    assert "answers at unix:///nowhere/far.sock" in asking()


def test_an_unknown_context_is_not_taken_for_the_default(asking):
    assert "no context 'typo'" in asking(DOCKER_CONTEXT="typo")


def test_a_malformed_address_is_one_line(asking):
    assert "check DOCKER_HOST" in asking(DOCKER_HOST="gopher://nowhere")


def test_a_denied_socket_gets_its_own_remedy(asking, tfrepro, tmp_path, monkeypatch):
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root may open any socket, and there is no setpriv to give that up")
        tfrepro.command = ["setpriv", "--bounding-set=-dac_override", *tfrepro.command]
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        os.chmod("s", 0)

        assert "'docker' group" in asking(DOCKER_HOST=f"unix://{tmp_path}/s")


def test_settings_reach_a_shell_unchanged(environ, tmp_path, processes):
    address = "https://me:it's $(a) `secret`@mirror.example/simple"
    (tmp_path / "ca.pem").write_text("our authority")
    (tmp_path / ".netrc").write_text("our logins")
    environ.setenv("PIP_INDEX_URL", address)
    environ.setenv("PIP_CERT", str(tmp_path / "ca.pem"))
    environ.setenv("https_proxy", "http://proxy.example:3128")
    environ.setenv("A_TOKEN", "not the build's business")

    files = settings.files("/s", ())
    script = files["variables.sh"] + b"env"
    shown = subprocess.run(["sh"], input=script, env={}, capture_output=True, check=True).stdout
    seen = dict(line.split("=", 1) for line in shown.decode().splitlines())

    assert seen["UV_DEFAULT_INDEX"] == seen["PIP_INDEX_URL"] == address
    assert seen["HTTPS_PROXY"] == seen["https_proxy"] == "http://proxy.example:3128"
    assert seen["SSL_CERT_FILE"] == seen["PIP_CERT"] == "/s/certificates.pem"
    assert (files["certificates.pem"], files["netrc"]) == (b"our authority", b"our logins")
    assert "A_TOKEN" not in seen


def test_only_the_locked_wheels_of_a_local_folder_are_sent(environ, tmp_path):
    for name in ("A_b-1.0-py3-none-any.whl", "a_b-2.0-py3-none-any.whl", "notes.txt"):
        (tmp_path / name).touch()
    environ.setenv("PIP_FIND_LINKS", str(tmp_path))

    files = settings.files("/s", LOCK.pins)

    assert [name for name in files if "/" in name] == ["wheels/A_b-1.0-py3-none-any.whl"]
    assert b"UV_FIND_LINKS=/s/wheels\n" in files["variables.sh"]


@pytest.mark.parametrize(
    ("name", "value", "network"),
    [
        ("PIP_INDEX_URL", "https://mirror.example/simple", None),
        ("PIP_INDEX_URL", "https://localhost.example/simple", None),
        ("PIP_INDEX_URL", "http://me:pw@localhost:3141/simple", "host"),
        ("HTTPS_PROXY", "http://127.0.0.1:3128", "host"),
        ("NO_PROXY", "localhost", None),
        ("TFREPRO_BUILD_NETWORK", "ours", "ours"),
    ],
)
def test_a_build_shares_the_hosts_network_only_when_it_must(environ, name, value, network):
    environ.setenv(name, value)

    assert settings.build_network() == network


def test_a_tag_follows_the_base_the_python_and_the_pins():
    rehashed = Lock(LOCK.python, (Pin("tensorflow-cpu", "2.8.4", ("sha256:cd",)), LOCK.pins[1]))
    choices = [(LOCK, "a"), (LOCK, "b"), (Lock("3.9.24", LOCK.pins), "a"), (rehashed, "a")]
    same_content = Lock(LOCK.python, LOCK.pins, request="asked in other words")

    assert len({layers.lock_layer(*choice).tag for choice in choices}) == 4
    assert layers.lock_layer(same_content, "a").tag == layers.lock_layer(LOCK, "a").tag
