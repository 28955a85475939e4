"""A scratch project, and the real `tfrepro` command run inside it."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

from tests.support import fork_server
from tests.support.index import COLUMNS, RELEASES

CHECKOUT = Path(__file__).parents[2]
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
COMMAND = [sys.executable, "-m", "tfrepro"]
# Timeouts for a test in which one thing never ends and the rest must. The test moves on to the
# next limit only if the rest was cut short too, so a slow machine makes it longer and never fail.
GROWING_LIMITS = (1, 8, 50)
BOOM = "title = 'It goes boom'\nraises = 'ValueError'\nmatch = 'boom'"


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.stdout.startswith("{"), self.stderr
        return json.loads(self.stdout)

    @property
    def cells(self):
        return self.json["results"]

    @property
    def verdicts(self):
        return [cell["verdict"] for cell in self.cells]


def script(body, settings=BOOM, *, extra="", dependencies=("tensorflow",)):
    """A repro whose `reproduce` is `body`, in which `minor` is TensorFlow's minor version."""
    block = f"dependencies = {list(dependencies)}\n[tool.tfrepro]\n{dedent(settings).strip()}"
    return (
        f"# /// script\n{indent(block, '# ', lambda _: True)}\n# ///\n"
        '"""The cause."""\n'
        "import tensorflow as tf\n"
        "minor = int(tf.__version__.split('.')[1])\n"
        f"def reproduce():\n{indent(dedent(body).strip(), '    ')}\n"
        f"{dedent(extra)}\n"
        'if __name__ == "__main__":\n    reproduce()\n'
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Sandbox:
    # Whether a command may be a fork of a Python that has tfrepro imported already.
    may_fork = True

    def __init__(self, root, env):
        self.root = root
        self.env = env
        self.command = list(COMMAND)

    @classmethod
    def with_real_tensorflow(cls, root):
        """Uses the bundled matrix and locks, and the user's own cache and index."""
        (root / "repros").mkdir(parents=True)
        return cls(root, dict(os.environ))

    @classmethod
    def with_stand_in(cls, root, index, cache):
        """Uses the stand-in TensorFlow of `index`, whose columns are 2.8 to 2.11."""
        foreign = ("PIP_", "UV_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
        env = {name: v for name, v in os.environ.items() if not name.upper().startswith(foreign)}
        env |= {
            "TFREPRO_CACHE": str(cache),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{index.address}/simple",
            "UV_NO_CONFIG": "1",
            "UV_HTTP_RETRIES": "0",
            # This index has no Python, so the harness falls back on the one that runs the tests.
            "TFREPRO_CONDA_CHANNEL": f"{index.address}/conda",
            "UV_PYTHON_DOWNLOADS": "never",
            "PATH": f"{Path(sys.executable).resolve().parent}{os.pathsep}{os.environ['PATH']}",
        }
        (root / "repros").mkdir(parents=True)
        entries = (
            f"  - {{tf: {tf}, python: {PYTHON}, cutoff: 2022-{RELEASES[tf]:02}-17}}\n"
            for tf in COLUMNS
        )
        (root / "matrix.yaml").write_text(f"default: 2.8-2.10\nreleases:\n{''.join(entries)}")
        return cls(root, env)

    @property
    def cache(self):
        return Path(self.env["TFREPRO_CACHE"])

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    def add(self, name, body, settings=BOOM, **more):
        return self.write(f"repros/core/{name}.py", script(body, settings, **more))

    def start(self, *arguments, cwd=None, stdin=subprocess.DEVNULL):
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=cwd or self.root,
            env=self.env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, cwd=None, stdin=""):
        env = os.environ if self.env is None else self.env
        if self.may_fork and self.command == COMMAND and fork_server.can_run(env):
            words = [str(argument) for argument in arguments]
            status, stdout, stderr = fork_server.run(
                words, cwd=cwd or self.root, env=env, stdin=stdin
            )
        else:
            with self.start(*arguments, cwd=cwd, stdin=subprocess.PIPE) as process:
                stdout, stderr = process.communicate(stdin)
            status = process.returncode
        assert "Traceback (most recent call last)" not in stderr, stderr
        return Result(status, stdout, stderr)

    def run(self, *arguments):
        return self("run", *arguments, "--json")

    def record_path(self, tf):
        return next(self.root.glob(f"results/*/cpu/{tf}.json"), None)

    def recorded(self, tf):
        """The recorded cells of a release, by repro and variant."""
        path = self.record_path(tf)
        cells = json.loads(path.read_text()).get("cells", []) if path else []
        return {(cell["repro"], cell.get("variant")): cell for cell in cells}

    def snapshot(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}
