"""Hatch runs this when it builds the wheel, to add the bundled suite's index."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IndexHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        # The files of a checkout change, so its index is kept in the cache.
        if version == "editable":
            return
        index = Path(self.scratch.name, "index")
        search_path = [os.path.join(self.root, "src"), os.environ.get("PYTHONPATH")]
        variables = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TFREPRO_CACHE": self.scratch.name,
        }
        command = [sys.executable, "-m", "tfrepro.ci.prebuilt", index]
        subprocess.run(command, env=variables, check=True)
        build_data["force_include"][str(index)] = "tfrepro/bundled/index"

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
