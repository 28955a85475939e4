"""The part of the user's `uv.toml` that says how to reach an index.

The rest of that file is left out, since a setting such as `resolution = "lowest"` would change
which packages a release gets.
"""

import os
from pathlib import Path
from typing import Any

import tomli

from tfrepro import files
from tfrepro.environments import network
from tfrepro.errors import InputError

_INDEX_VARIABLES = (
    "UV_DEFAULT_INDEX",
    "UV_INDEX_URL",
    "UV_INDEX",
    "UV_EXTRA_INDEX_URL",
    "UV_FIND_LINKS",
)
_KEPT = """
    index index-url extra-index-url find-links no-index index-strategy keyring-provider
    allow-insecure-host native-tls system-certs offline http-proxy https-proxy no-proxy link-mode
    concurrent-downloads concurrent-builds concurrent-installs python-downloads
    python-install-mirror
"""


def of_user() -> dict[str, Any]:
    """Read the user's file and then the system's, as uv would. Raises `InputError`."""
    found: dict[str, Any] = {}
    for path in _paths():
        try:
            table = tomli.loads(files.read_text(path))
        except tomli.TOMLDecodeError as error:
            raise InputError(f"{path}:{error.lineno}: not TOML: {error.msg}", "mend it") from None
        # tfrepro uses uv's pip commands, for which `[pip]` takes precedence.
        for part in (table.get("pip", {}), table):
            for key in sorted(part.keys() & _KEPT.split()):
                value = _with_absolute_paths(key, part[key], path.parent)
                if isinstance(value, list):
                    found[key] = [*found.get(key, ()), *value]
                else:
                    found.setdefault(key, value)
    return found


def index_addresses() -> list[str]:
    """List the settings that say which indexes this machine uses, without their logins."""
    variables, config = network.environment(), of_user()
    found = [variables.get(name) for name in _INDEX_VARIABLES]
    found += [config.get(key) for key in ("index", "index-url", "extra-index-url")]
    return [network.without_credentials(str(each)) for each in found if each]


def _paths() -> list[Path]:
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        return [Path(chosen).absolute()]
    if os.environ.get("UV_NO_CONFIG", "").lower() in ("1", "y", "yes", "t", "true", "on"):
        return []
    user = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    system = [*os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":"), "/etc"]
    found = []
    for folders in ([user], system):
        candidates = (Path(folder, "uv", "uv.toml") for folder in folders)
        found += [path for path in candidates if os.path.isfile(path)][:1]
    return found


def _with_absolute_paths(key: str, value: Any, folder: Path) -> Any:
    """Make a folder's path absolute, since uv will read the setting from another file."""
    if key not in ("index", "url", "index-url", "extra-index-url", "find-links"):
        return value
    if isinstance(value, list):
        return [_with_absolute_paths(key, each, folder) for each in value]
    if isinstance(value, dict):
        return {name: _with_absolute_paths(name, each, folder) for name, each in value.items()}
    return str(folder / value) if isinstance(value, str) and "://" not in value else value
