"""Reading a package's page from the indexes that uv would use.

uv has no command that lists releases with their dates, so it is asked only where the indexes are.
"""

import os
import re
import sys
from collections.abc import Mapping
from typing import Any
from urllib.request import getproxies

import requests
from pypi_simple import ACCEPT_JSON_PREFERRED, DistributionPackage, NoSuchProjectError, PyPISimple
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from tfrepro.environments import network, uv, uv_settings
from tfrepro.errors import HarnessError, Unresolvable

_PASSING_TROUBLE = (408, 429, 500, 502, 503, 504)


def addresses() -> list[str]:
    """List the URLs of the indexes that have pages to read, in the order that uv asks them."""
    return [address for address in every_address() if re.match("https?://", address)]


def every_address() -> list[str]:
    """List this machine's indexes, folders among them, in the order that uv asks them."""
    listing = uv.run(
        *("pip", "compile", os.devnull, "--emit-index-url", "--no-header", "--offline"),
        *("--python", sys.executable),
        doing="reading the index settings",
    )
    extra = re.findall(r"(?m)^--extra-index-url (.+)", listing)
    return [*extra, *re.findall(r"(?m)^--index-url (.+)", listing)]


def files_of(package: str) -> list[DistributionPackage]:
    """List a package's files: from the first index that has it, or from all if uv is told so."""
    env, config = network.environment(), uv_settings.of_user()
    if not (indexes := addresses()):
        raise HarnessError(
            f"cannot list {package} without an index; choose releases of matrix.yaml,"
            " or unset no-index"
        )
    strategy = env.get("UV_INDEX_STRATEGY") or config.get("index-strategy", "first-index")
    pages, refusal = [], None
    for address in indexes:
        try:
            with PyPISimple(address, session=session_for(address, env, config)) as client:
                pages.append(client.get_project_page(package, 60, ACCEPT_JSON_PREFERRED))
        except NoSuchProjectError:
            continue
        except (OSError, ValueError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            refusal = HarnessError(
                f"cannot list {package} at {network.without_credentials(address)}"
                f" ({status or type(error).__name__}); check the network and your index settings"
            )
            # Some indexes turn away a request for a package that they lack.
            if strategy == "first-index" or status not in (401, 403):
                raise refusal from None
        if strategy == "first-index":
            break
    if not pages:
        raise refusal or Unresolvable(f"the index has no package '{package}'; check its name")
    return [file for page in pages for file in page.packages]


class _Adapter(HTTPAdapter):
    """Skips the check of certificates for trusted hosts alone, also after a redirect."""

    def __init__(self, trusted: list[str], retries: Retry) -> None:
        super().__init__(max_retries=retries)
        self._trusted = trusted

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        if network.is_trusted(request.url or "", self._trusted):
            options["verify"] = False
        return super().send(request, *args, **options)


def session_for(
    address: str, env: Mapping[str, str], config: Mapping[str, Any]
) -> requests.Session:
    """Make a session that reaches an address as uv would, with these variables and settings."""
    session = requests.Session()
    # Or the process's own variables would outrank the user's pip.conf.
    session.trust_env = False
    session.cert = env.get("SSL_CLIENT_CERT")
    session.verify = env.get("SSL_CERT_FILE") or True
    session.auth = login_for(address, env, config) or requests.utils.get_netrc_auth(address)
    if not requests.utils.should_bypass_proxies(address, no_proxy=None):
        chosen = {s: env[n] for s in ("http", "https") if (n := f"{s.upper()}_PROXY") in env}
        session.proxies = getproxies() | chosen
    retries = Retry(
        int(env.get("UV_HTTP_RETRIES") or 3),
        other=0,
        backoff_factor=1,
        status_forcelist=_PASSING_TROUBLE,
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    trusted = [*env.get("UV_INSECURE_HOST", "").split(), *config.get("allow-insecure-host", ())]
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Adapter([h for h in trusted if isinstance(h, str)], retries))
    return session


def login_for(
    address: str, env: Mapping[str, str], config: Mapping[str, Any]
) -> tuple[str, str] | None:
    """Find the user name and password that uv's variables hold for a named index."""
    given = f"{env.get('UV_INDEX', '')} {env.get('UV_DEFAULT_INDEX', '')}"
    named = re.findall(r"(?<!\S)([\w.-]+)=(\S+)", given)
    named += [(entry.get("name", ""), entry.get("url", "")) for entry in config.get("index", ())]
    for name, url in named:
        prefix = f"UV_INDEX_{re.sub(r'[^A-Z0-9]', '_', name.upper())}"
        login = env.get(f"{prefix}_USERNAME", ""), env.get(f"{prefix}_PASSWORD", "")
        if url.rstrip("/") == address.rstrip("/") and any(login):
            return login
    return None
