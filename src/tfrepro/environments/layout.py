"""Where environments lie in the cache. It imports little, so a command can look here at once."""

from pathlib import Path

from tfrepro import cache

HEALTH_FILE = "tfrepro-health.json"


def root() -> Path:
    return cache.root() / "envs"


def healthy(tf: str) -> list[Path]:
    """The environments of a release that have passed their health check."""
    return [path.parent for path in root().glob(f"{tf}-*/{HEALTH_FILE}")]


def site_packages(environment: Path) -> Path:
    for site in environment.glob("lib/python*/site-packages"):
        return site
    raise FileNotFoundError(f"{environment} has no site-packages")


def headers(environment: Path) -> Path:
    return site_packages(environment) / "tensorflow" / "include"
