"""The user's index, proxy and certificate settings, in the variables that our tools read.

uv ignores pip's configuration, which is where most people keep theirs.
"""

import configparser
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

_UV_NAMES = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "client-cert": "SSL_CLIENT_CERT",
    "default-timeout": "UV_HTTP_TIMEOUT",
    "timeout": "UV_HTTP_TIMEOUT",
}


def settings(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Variables to add to the environment. What the user has told uv directly is left alone."""
    pip = _pip_options(environ)
    added = {uv: " ".join(pip[option].split()) for option, uv in _UV_NAMES.items() if option in pip}
    if "UV_INDEX_URL" in environ:
        added.pop("UV_DEFAULT_INDEX", None)
    if "UV_HTTP_TIMEOUT" in added:
        added["UV_HTTP_TIMEOUT"] = added["UV_HTTP_TIMEOUT"].partition(".")[0]
    if "extra-index-url" in pip:
        added["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # what pip does
    # pip passes over a folder that is not there; uv stops.
    links = [x for x in pip.get("find-links", "").split() if "://" in x or Path(x).exists()]
    if links:
        added["UV_FIND_LINKS"] = ",".join(x if "://" in x else os.path.abspath(x) for x in links)
    if bundle := environ.get("REQUESTS_CA_BUNDLE") or environ.get("CURL_CA_BUNDLE"):
        added["SSL_CERT_FILE"] = bundle
    added = {name: value for name, value in added.items() if name not in environ}

    # As in pip itself, these two outrank the general variables.
    if "cert" in pip:
        added["SSL_CERT_FILE"] = os.path.abspath(os.path.expanduser(pip["cert"]))
    if "proxy" in pip:
        added["HTTP_PROXY"] = added["HTTPS_PROXY"] = pip["proxy"]
    return added


def environment() -> dict[str, str]:
    """Return this process's variables, with the user's pip settings translated for uv."""
    return {**os.environ, **settings()}


def has_no_index(environ: Mapping[str, str] = os.environ) -> bool:
    """Say whether pip's `no-index` is on, for which uv has a flag but no variable."""
    if any(environ.get(name) for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX")):
        return False
    return _pip_options(environ).get("no-index", "").lower() in ("1", "y", "yes", "t", "true", "on")


def is_trusted(address: str, hosts: Iterable[str]) -> bool:
    """Say whether a URL is on one of these hosts. Each may name a scheme and a port, as in uv."""
    url = urlsplit(address)
    port = url.port or {"http": 80, "https": 443}.get(url.scheme)
    for host in hosts:
        with suppress(ValueError):
            entry = urlsplit(host if "://" in host else f"//{host}")
            is_same = entry.hostname == url.hostname and entry.port in (None, port)
            if host == "*" or (is_same and entry.scheme in ("", url.scheme)):
                return True
    return False


def without_credentials(text: str) -> str:
    """Remove the user name and password from every URL in the text."""
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def _pip_options(environ: Mapping[str, str]) -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    for path in _pip_files(environ):
        # pip itself reports a broken file, and the defaults may well work.
        with suppress(configparser.Error, UnicodeDecodeError):
            parser.read(path, encoding="utf-8-sig")
    options = [
        item for name in ("global", "install") if name in parser for item in parser.items(name)
    ]
    options += [(name[4:], value) for name, value in environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in options if value.strip()}


def _pip_files(environ: Mapping[str, str]) -> list[Path]:
    """pip's files, weakest first."""
    chosen = environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    home = Path(environ.get("HOME", "~")).expanduser()
    system = [Path(f) / "pip" for f in environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":")]
    user = [
        home / ".pip",
        Path(environ.get("XDG_CONFIG_HOME", home / ".config")) / "pip",
        home / "Library/Application Support/pip",
    ]
    folders = [*system, Path("/etc"), *([] if chosen else user), Path(sys.prefix)]
    return [folder / "pip.conf" for folder in folders] + ([Path(chosen)] if chosen else [])
