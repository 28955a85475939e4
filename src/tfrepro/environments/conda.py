"""Installs one Python from conda-forge: `python -m tfrepro.environments.conda SPEC TO FINAL CACHE`.

It is a program of its own because rattler reads proxies and certificates from the environment.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(version: str, target: Path, final: Path, cache: Path) -> None:
    """Install a Python into `target`, set up to work once it has been moved to `final`."""
    records = await rattler.solve(
        [os.environ.get("TFREPRO_CONDA_CHANNEL", "conda-forge")],
        [f"python={version}"],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        target_prefix=target,
        alternative_target_prefix=final,
        cache_dir=cache / "packages",
        show_progress=False,
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], *map(Path, sys.argv[2:])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # rattler's threads can crash the interpreter while it shuts down.
    os._exit(0)
