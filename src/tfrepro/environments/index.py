"""Which releases of a package exist, and when they were uploaded."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta, timezone
from functools import cache
from urllib.request import getproxies

import requests
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version
from pypi_simple import (
    ACCEPT_JSON_PREFERRED,
    PYPI_SIMPLE_ENDPOINT,
    DistributionPackage,
    NoSuchProjectError,
    PyPISimple,
)

from tfrepro.environments import network
from tfrepro.environments.wheels import Wheel
from tfrepro.errors import HarnessError, Unresolvable


def address() -> str:
    """Get the URL of the package index: the one that the user has set, or else PyPI."""
    env = network.environment()
    return env.get("UV_DEFAULT_INDEX") or env.get("UV_INDEX_URL") or PYPI_SIMPLE_ENDPOINT


@cache
def uploads(package: str, wheel_tag: str = "") -> dict[str, datetime | None]:
    """Each version that has a file with `wheel_tag` in its name, oldest first, with its date."""
    found: dict[Version, list[datetime]] = {}
    for file in _files(package):
        if file.version and not file.is_yanked and wheel_tag in file.filename:
            try:
                dates = found.setdefault(Version(file.version), [])
            except InvalidVersion:
                continue
            dates += [file.upload_time] if file.upload_time else []
    return {str(version): min(found[version], default=None) for version in sorted(found)}


def final_releases(package: str) -> list[str]:
    """List a package's versions, oldest first, without pre-releases."""
    return [version for version in uploads(package) if not Version(version).is_prerelease]


def latest_nightly(python: str, platform: str) -> str:
    """Find the newest `tf-nightly` that has a wheel for this Python and operating system."""
    system, machine = platform.split("-")
    tag = f"cp{python.replace('.', '')}-{'manylinux' if system == 'linux' else 'macosx'}"
    if not (nightlies := list(uploads("tf-nightly", tag))):
        raise HarnessError(f"no nightly has a wheel for Python {python} on {system} {machine}")
    return nightlies[-1]


def cutoff_for(package: str, version: str) -> datetime:
    """Work out a release's cutoff date: midnight UTC, a week after its upload."""
    releases = uploads(package)
    if version not in releases:
        raise Unresolvable(f"the index has no {package} {version}")
    if (uploaded := releases[version]) is None:
        raise HarnessError(
            f"the index gives no upload date for {package} {version}, so it cannot be resolved as"
            " of its day; use a mirror that serves the JSON simple API"
        )
    return datetime.combine((uploaded + timedelta(weeks=1)).date(), time(), timezone.utc)


def pythons_for(package: str, version: str) -> list[str] | None:
    """List the Pythons that a release has wheels for, oldest first; None if any Python will do."""
    names = [file.filename for file in _files(package) if file.version == version]
    minors = {int(found[1]) for name in names if (found := re.search(r"-cp3(\d+)-", name))}
    return [f"3.{minor}" for minor in sorted(minors)] or None


@cache
def wheels(package: str) -> dict[str, list[Wheel]]:
    """List the wheels of each final release, oldest release first."""
    found: dict[Version, list[Wheel]] = {}
    for file in _files(package):
        with suppress(InvalidWheelFilename, InvalidVersion):
            _, version, _, tags = parse_wheel_filename(file.filename)
            if not (file.is_yanked or version.is_prerelease):
                found.setdefault(version, []).append(Wheel(tags, file.requires_python))
    return {str(version): found[version] for version in sorted(found)}


def needs_a_compiler(package: str, version: str, python: str, platform: str) -> bool:
    """Say whether a release has compiled wheels, and none for this Python and machine."""
    built = wheels(package).get(version, ())
    return any(w.is_compiled for w in built) and not any(w.suits(python, platform) for w in built)


@cache
def _files(package: str) -> list[DistributionPackage]:
    env = network.environment()
    session = requests.Session()
    session.cert = env.get("SSL_CLIENT_CERT")
    # Given with each request, or the process's own variables would outrank the user's pip.conf.
    session.trust_env = False
    session.auth = requests.utils.get_netrc_auth(address())
    session.verify = env.get("SSL_CERT_FILE", True)
    if any(host in address() for host in env.get("UV_INSECURE_HOST", "").split()):
        session.verify = False
    if not requests.utils.should_bypass_proxies(address(), no_proxy=None):
        chosen = {s: env[n] for s in ("http", "https") if (n := f"{s.upper()}_PROXY") in env}
        session.proxies = getproxies() | chosen
    try:
        with PyPISimple(address(), session=session, accept=ACCEPT_JSON_PREFERRED) as client:
            page = client.get_project_page(package, timeout=60)
    except NoSuchProjectError:
        raise Unresolvable(f"the index has no package '{package}'; check its name") from None
    except (OSError, ValueError) as error:
        raise HarnessError(
            f"cannot list {package} at {network.without_credentials(address())}"
            f" ({type(error).__name__}); check the network and your index settings"
        ) from None
    return page.packages
