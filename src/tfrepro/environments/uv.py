"""Calling uv, and turning its failures into one line."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from uv import find_uv_bin

from tfrepro import cache, masking, processes
from tfrepro.environments import network, uv_settings
from tfrepro.errors import HarnessError, Unavailable, Unresolvable

# The user's settings for reaching an index are kept; the lock alone decides what is installed.
USER_SETTINGS = re.compile(
    r"UV_(DEFAULT_INDEX|INDEX.*|EXTRA_INDEX_URL|FIND_LINKS|INSECURE_HOST|HTTP_.*|NATIVE_TLS"
    r"|SYSTEM_CERTS|KEYRING_PROVIDER|OFFLINE|CONCURRENT_.*|LINK_MODE"
    r"|PYTHON_(DOWNLOADS|INSTALL_MIRROR))"
)
DOWNLOADS = "downloads"
BUILDING = "building the project"
_NOT_OURS = ("UV_", "PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX")
_NAMES_AN_INDEX = re.compile(r"UV_(DEFAULT_INDEX|INDEX.*|EXTRA_INDEX_URL)")
# What it takes to find a compiler, and to fetch a build's own requirements.
_FOR_A_BUILD = re.compile(
    r"PATH|HOME|TMPDIR|LANG|NETRC|SSL_(CERT_FILE|CERT_DIR|CLIENT_CERT)|(?i:(https?|all|no)_proxy)"
    r"|UV_(FIND_LINKS|INSECURE_HOST|HTTP_.*|NATIVE_TLS|SYSTEM_CERTS|KEYRING_PROVIDER|OFFLINE)"
)


class NoUploadDates(HarnessError):
    """A resolution with a cutoff has failed on an index that does not date its files."""


def run(
    *arguments: str | Path,
    doing: str,
    config: Mapping[str, Any] | None = None,
    build_variables: Mapping[str, str] | None = None,
) -> str:
    """Run uv and return its output. A failure raises `HarnessError`, saying what it was `doing`.

    A `config` holds uv's settings with every index to use, in place of the user's own. With
    `build_variables`, a build that uv starts sees those, and hardly any of the user's.
    """
    env = _environment()
    if config is None:
        config = uv_settings.of_user()
        if arguments[0] in ("pip", "build") and network.has_no_index():
            arguments = (*arguments, "--no-index")
    else:
        env = {name: value for name, value in env.items() if not _NAMES_AN_INDEX.fullmatch(name)}
    if build_variables is not None:
        env = {name: value for name, value in env.items() if _FOR_A_BUILD.fullmatch(name)}
        env |= build_variables
    env |= {
        # On the same disk as the environments, so that they share its files by hard links.
        "UV_CACHE_DIR": str(cache.folder(DOWNLOADS)),
        "UV_PYTHON_INSTALL_DIR": str(cache.root() / "uv-pythons"),
        "UV_NO_WRAP": "1",
        # Otherwise old wrapt is native where there is a compiler and pure where there is none.
        "WRAPT_INSTALL_EXTENSIONS": "false",
    }
    settings = tomli_w.dumps(config)
    with processes.scratch_folder() as folder:
        # With this file, uv reads no other, such as a `pyproject.toml` above the cache.
        (folder / "uv.toml").write_text(settings, encoding="utf-8")
        command = [find_uv_bin(), "--color=never", "--no-progress", "--config-file"]
        done = processes.run([*command, folder / "uv.toml", *arguments], env=env, cwd=folder)
    if done.returncode:
        secrets = masking.secrets_in_variables({**os.environ, **env})
        stderr = masking.mask(done.stderr, secrets | masking.secrets_in_addresses(settings))
        raise _failure(stderr, doing, is_locked=arguments[:2] == ("pip", "sync"))
    return done.stdout


def _environment() -> dict[str, str]:
    """List the variables for uv, which passes them on to any source package that it builds."""
    given = network.environment()
    # A keyring may need any of them to log in.
    has_keyring = "UV_KEYRING_PROVIDER" in given or "keyring-provider" in uv_settings.of_user()
    env = {}
    for name, value in given.items():
        is_withheld = masking.is_secret_name(name) and not has_keyring
        if USER_SETTINGS.fullmatch(name) or not (is_withheld or name.startswith(_NOT_OURS)):
            env[name] = value
    return env


def _failure(stderr: str, doing: str, *, is_locked: bool) -> HarnessError:
    start = re.search(r"^\s*(error:|×)", stderr, re.MULTILINE)
    words = re.sub(r"[×├╰│─▶]", " ", stderr[start.end() :] if start else stderr).split()
    cause = " ".join(words)
    if "No space left" in cause or "quota exceeded" in cause:
        return HarnessError(
            f"{doing} failed: no space left in {cache.root()}; run `tfrepro envs prune`,"
            " add --drop-envs, or move the cache with TFREPRO_CACHE"
        )
    # uv also finds "no solution" when it is offline or the index turns it away.
    if "No solution found" in cause and not re.search(r"network was disabled|\b40[13]\b", stderr):
        return _no_solution(cause, doing, is_locked, "missing an upload date" in stderr)
    if re.match(r"Failed to build", cause) and "Failed to fetch" not in cause:
        if doing == BUILDING:
            said = re.findall(
                r"(?m)^\s*(\S*(?:[Ee]rror|Exception): .+)",
                stderr[: start.start() if start else None],
            )
            return Unresolvable(f"it does not build: {(said[-1] if said else cause)[:300]}")
        return Unresolvable(f"{doing} needs a package that does not build here: {cause[:500]}")
    return HarnessError(
        f"{doing} failed: {cause[:500] or 'uv was killed'};"
        " check the network and your index settings with `tfrepro doctor`"
    )


def _no_solution(cause: str, doing: str, is_locked: bool, lacks_dates: bool) -> HarnessError:
    """Explain a resolution that has no solution.

    It is `Unresolvable` only if it would fail on any machine, since that may become a verdict.
    """
    reason = re.sub(r"^.*?(?=Because)", "", cause).partition(" hint:")[0][:500]
    if lacks_dates:
        return NoUploadDates(
            f"{doing} failed: the index gives no upload dates, so packages cannot be chosen as of"
            " the release's day; use a mirror that serves the JSON simple API"
        )
    if is_locked and (wheel := re.search(r"(\S+) has no wheels with a matching platform", cause)):
        glibc = re.search(r"following platforms?: .*?manylinux_(\d+)_(\d+)", cause)
        needs = f"needs glibc {glibc[1]}.{glibc[2]}" if glibc else "has no wheel for this system"
        return Unavailable(f"{wheel[1].replace('===', '==')} {needs}; use --backend docker")
    if network.has_no_index():
        return HarnessError(
            f"{doing} failed with no-index set: {reason.rstrip('.')};"
            " add the wheel to find-links, or unset no-index"
        )
    return Unresolvable(f"{doing} found no solution: {reason}", reason)
