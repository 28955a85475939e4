"""The user's index, proxy and certificate settings, as files for a build to read."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import tomli_w
from packaging.utils import canonicalize_name
from requests.certs import where as default_certificates  # type: ignore[attr-defined]

from tfrepro.environments import network, uv, uv_settings
from tfrepro.environments.locks.format import Pin
from tfrepro.environments.sources import wheelhouse

WHEELHOUSE = "wheelhouse"
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
# These name things of this machine; what they point to is copied where that is possible.
_LOCAL = re.compile(r"UV_(CONFIG_FILE|FIND_LINKS|KEYRING_PROVIDER|LINK_MODE|PYTHON_.*)")
_FOR_PIP = {
    "UV_INDEX_URL": "PIP_INDEX_URL",
    "UV_DEFAULT_INDEX": "PIP_INDEX_URL",
    "UV_EXTRA_INDEX_URL": "PIP_EXTRA_INDEX_URL",
    "UV_INSECURE_HOST": "PIP_TRUSTED_HOST",
    "UV_HTTP_TIMEOUT": "PIP_TIMEOUT",
    "SSL_CERT_FILE": "PIP_CERT",
    "SSL_CLIENT_CERT": "PIP_CLIENT_CERT",
}


def files(folder: str, pins: Sequence[Pin]) -> dict[str, bytes]:
    """The contents of `folder`, whose `variables.sh` points the build's tools at the rest."""
    env = network.environment()
    variables = _variables(env)
    contents = {}
    for variable, (name, path) in _local_files(env).items():
        if path and os.path.isfile(path):
            contents[name] = Path(path).read_bytes()
            variables[variable] = f"{folder}/{name}"

    if config := uv_settings.of_user():
        contents["uv.toml"] = tomli_w.dumps(config).encode()
        variables["UV_CONFIG_FILE"] = f"{folder}/uv.toml"
    for pin in pins:
        if pin.wheel:
            contents[f"{WHEELHOUSE}/{pin.wheel_path}"] = wheelhouse.path_of(pin).read_bytes()

    links = [link for link in env.get("UV_FIND_LINKS", "").split(",") if link]
    local = [Path(link) for link in links if "://" not in link]
    wheels = {f"wheels/{path.name}": path.read_bytes() for path in _pinned_files(local, pins)}
    links = [link for link in links if "://" in link]
    if wheels:
        links.append(f"{folder}/wheels")
    if links:
        variables |= {"UV_FIND_LINKS": ",".join(links), "PIP_FIND_LINKS": " ".join(links)}
    if network.has_no_index():
        variables["PIP_NO_INDEX"] = "1"

    # uv lets an index have a name, as in `mirror=https://...`, and pip does not.
    for uv_name, pip_name in _FOR_PIP.items():
        if uv_name in variables:
            variables[pip_name] = re.sub(r"^[\w.-]+=", "", variables[uv_name])
    script = "".join(f"export {name}={shlex.quote(text)}\n" for name, text in variables.items())
    return contents | wheels | {"variables.sh": script.encode()}


def build_network() -> str | None:
    """Choose "host" if an index or a proxy is on localhost, which a container could not reach."""
    if chosen := os.environ.get("TFREPRO_BUILD_NETWORK"):
        return chosen
    variables = _variables(network.environment())
    text = " ".join(value for name, value in variables.items() if name.upper() != "NO_PROXY")
    hosts = (urlsplit(address).hostname or "" for address in re.findall(r"\w+://[^\s,]+", text))
    return "host" if any(re.fullmatch(r"localhost|127\.[\d.]+|::1", h) for h in hosts) else None


def _variables(env: Mapping[str, str]) -> dict[str, str]:
    chosen = {
        name: value
        for name, value in env.items()
        if (uv.USER_SETTINGS.fullmatch(name) and not _LOCAL.fullmatch(name))
        or name == "TFREPRO_CONDA_CHANNEL"
    }
    for name in _PROXIES:
        # apt reads only the lower case.
        if value := env.get(name) or env.get(name.lower()):
            chosen[name] = chosen[name.lower()] = value
    return {name: value for name, value in chosen.items() if name.isidentifier()}


def _local_files(env: Mapping[str, str]) -> dict[str, tuple[str, str | None]]:
    """For each variable that names a file: its name in the build, and its path here."""
    certificates = env.get("SSL_CERT_FILE", "")
    return {
        # A slim base has no certificates of its own.
        "SSL_CERT_FILE": (
            "certificates.pem",
            certificates if os.path.isfile(certificates) else default_certificates(),
        ),
        "SSL_CLIENT_CERT": ("client.pem", env.get("SSL_CLIENT_CERT")),
        "NETRC": ("netrc", env.get("NETRC") or str(Path.home() / ".netrc")),
    }


def _pinned_files(folders: Sequence[Path], pins: Sequence[Pin]) -> list[Path]:
    stems = tuple(canonicalize_name(f"{pin.name}-{pin.version}-") for pin in pins)
    candidates = (path for folder in folders for path in folder.glob("*") if path.is_file())
    return [path for path in candidates if canonicalize_name(path.name).startswith(stems)]
