"""The user's index settings, with the real uv and indexes on the loopback address."""

import base64
import os
import ssl
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.index import TENSORFLOW, Index, wheel
from tfrepro.environments import index as listing
from tfrepro.environments import index_client, network
from tfrepro.errors import HarnessError, Unresolvable

pytestmark = pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")


@pytest.fixture
def setenv(cold, monkeypatch):
    """Gives this process the sandbox's variables, and then those that it is called with."""
    for name in os.environ.keys() - cold.env.keys():
        monkeypatch.delenv(name)

    def setenv(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    setenv(**cold.env)
    return setenv


@pytest.fixture
def private():
    with closing(Index()) as index:
        index.projects.clear()
        index.add("ours", "1.0", "2022-01-01")
        index.add("latecomer", "0.5", "2022-01-01")
        yield index


@pytest.fixture(scope="module")
def self_signed(tmp_path_factory, processes):
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run([*request, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    return context


def versions(package):
    return [file.version for file in index_client.files_of(package)]


@pytest.mark.parametrize(
    ("host", "address", "expected"),
    [
        ("mirror.example", "https://me:pw@Mirror.example:8443/simple", True),
        ("mirror.example:443", "https://mirror.example/simple", True),
        ("*", "https://mirror.example/simple", True),
        ("mirror.example:8443", "https://mirror.example/simple", False),
        ("http://mirror.example", "https://mirror.example/simple", False),
        ("mirror.example", "https://other-mirror.example/simple", False),
        ("mirror.example", "https://mirror.example.test/simple", False),
        ("mirror.example", "https://other.example/mirror.example/simple", False),
        ("mirror.example:port", "https://mirror.example/simple", False),
    ],
)
def test_a_trusted_host_is_matched_whole(host, address, expected):
    assert network.is_trusted(address, [host]) == expected


def test_certificates_are_checked_on_every_host_but_the_trusted(setenv, self_signed):
    with closing(Index(self_signed)) as first, closing(Index(self_signed)) as second:
        setenv(PIP_INDEX_URL=f"{first.address}/simple", PIP_TRUSTED_HOST="27.0.0.1")
        with pytest.raises(HarnessError, match="SSLError"):
            versions("latecomer")

        setenv(PIP_TRUSTED_HOST=first.address.removeprefix("https://"))
        assert versions("latecomer") == ["1.0"]

        first.interfere = lambda path: 302
        first.headers["Location"] = f"{second.address}/simple/latecomer/"
        with pytest.raises(HarnessError, match="SSLError"):
            versions("latecomer")


def test_pips_extra_index_adds_to_the_main_one(setenv, private):
    setenv(PIP_EXTRA_INDEX_URL=f"{private.address}/simple")

    assert (versions("ours"), versions("latecomer")) == (["1.0"], ["0.5", "1.0"])
    with pytest.raises(Unresolvable, match="no package 'neither'"):
        versions("neither")
    private.interfere = lambda path: 403
    assert versions("latecomer") == ["1.0"]


@pytest.mark.parametrize("place", ["UV_INDEX", "UV_DEFAULT_INDEX", "uv.toml"])
def test_uvs_named_index_comes_first_and_gets_its_login(setenv, private, index, tmp_path, place):
    setenv(UV_INDEX_OUR_OWN_USERNAME="me", UV_INDEX_OUR_OWN_PASSWORD="pw")
    if place == "uv.toml":
        config = tmp_path / "uv.toml"
        config.write_text(f"[[index]]\nname = 'our-own'\nurl = '{private.address}/simple'")
        setenv(UV_CONFIG_FILE=config)
    else:
        setenv(**{place: f"our-own={private.address}/simple"})

    assert versions("latecomer") == ["0.5"]
    assert private.logins == {f"Basic {base64.b64encode(b'me:pw').decode()}"}
    assert index.requests == []


def test_one_bad_answer_is_not_the_last(setenv, index):
    setenv(UV_HTTP_RETRIES=1)
    index.interfere = lambda path: 503 if len(index.requests) == 1 else None
    assert versions("latecomer") == ["1.0"]

    index.interfere = lambda path: 503
    with pytest.raises(HarnessError, match=r"\(503\)"):
        versions("latecomer")


def test_the_latest_nightly_is_one_for_this_machine(setenv, index, request):
    request.addfinalizer(listing._files.cache_clear)
    for day, machine in (("01", "x86_64"), ("02", "aarch64")):
        tag = f"cp311-cp311-manylinux_2_27_{machine}"
        index.add("tf-nightly", f"2.12.0.dev202211{day}", f"2022-11-{day}", tag=tag)

    assert listing.latest_nightly("3.11", "linux-x86_64") == "2.12.0.dev20221101"
    assert listing.latest_nightly("3.11", "linux-aarch64") == "2.12.0.dev20221102"


def test_an_index_without_dates_is_named_as_the_cause(cold, index):
    for file in index.projects["sidekick"]:
        del file["upload-time"]
    cold.add("a_bug", "pass")

    [cell] = cold.run("--tf", "2.8").cells

    assert cell["verdict"] == "error" and "gives no upload dates" in cell["detail"]


def test_with_no_index_the_locked_wheels_come_from_a_folder_and_no_site_build_replaces_them(
    cold, index
):
    cold.add("a_bug", "import sidekick; assert sidekick.__version__ == '2.2'")
    assert cold("lock", "--tf", "2.8").status == 0
    for name, data in [*index.wheels.items(), wheel("sidekick", "2.2+site", "sidekick", "")]:
        cold.write(f"wheels/{name}", data)
    cold.env |= {"PIP_NO_INDEX": "yes", "PIP_FIND_LINKS": str(cold.root / "wheels")}
    index.requests.clear()

    assert cold.run("--tf", "2.8").verdicts == ["pass"]
    [cell] = cold.run("--tf", "2.8", "--with", "absent").cells
    assert cell["verdict"] == "error" and "unset no-index" in cell["detail"]
    assert index.requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has glibc")
def test_a_wheel_for_a_newer_glibc_is_a_skip_that_points_to_docker(cold, index):
    """The lock is made with a wheel for this glibc, and the index then offers one for a newer."""
    cold.add("a_bug", "pass")
    assert cold("lock", "--tf", "2.8").status == 0
    tag = f"py3-none-manylinux_2_99_{os.uname().machine}"
    for name in ("tensorflow", "tensorflow-cpu"):
        del index.projects[name]
        index.add(name, "2.8.1", "2022-02-10", "tensorflow", TENSORFLOW, tag=tag)

    [cell] = cold.run("--tf", "2.8").cells

    assert cell["verdict"] == "skip"
    assert cell["detail"].endswith("==2.8.1 needs glibc 2.99; use --backend docker")
    assert not cold.recorded("2.8.1")
