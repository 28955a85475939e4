"""Runs actionlint on the workflows: the one on PATH, or else conda-forge's, fetched once."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler

from tfrepro import cache
from tfrepro.environments import folders, network
from tfrepro.hashing import digest

# actionlint checks the workflows' shell too, when it finds shellcheck.
PACKAGES = ["actionlint==1.7.12", "shellcheck==0.11.0"]


async def install(staging: Path, final: Path) -> None:
    with TemporaryDirectory() as downloads:
        records = await rattler.solve(
            [os.environ.get("TFREPRO_CONDA_CHANNEL", "conda-forge")],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=Path(downloads, "repodata")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            target_prefix=staging,
            alternative_target_prefix=final,
            cache_dir=Path(downloads, "packages"),
            show_progress=False,
        )


def main() -> int:
    if not shutil.which("actionlint"):
        os.environ.update(network.settings())
        folder = cache.root() / "tools" / f"actionlint-{digest(*PACKAGES)}"
        try:
            folders.ensure(folder, lambda staging, _: asyncio.run(install(staging, folder)))
        except Exception as error:  # rattler's errors share no base.
            cause = network.without_credentials(" ".join(str(error).split()))
            print(f"error: cannot get actionlint: {cause}; put one on PATH", file=sys.stderr)
            return 1
        os.environ["PATH"] += f"{os.pathsep}{folder / 'bin'}"
    # Named, since actionlint finds them by itself only in a Git checkout.
    github = Path(__file__).parents[1] / ".github"
    workflows = sorted(github.glob("workflows/*.yml"))
    return subprocess.call(["actionlint", "-config-file", github / "actionlint.yaml", *workflows])


if __name__ == "__main__":
    # rattler's threads can crash the interpreter while it shuts down.
    os._exit(main())
