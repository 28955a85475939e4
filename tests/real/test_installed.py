"""tfrepro installed outside the checkout, from a wheel and from a git URL."""

import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.support.sandbox import CHECKOUT, Sandbox
from tfrepro.environments import network
from tfrepro.project.suite import Suite
from tfrepro.record import fingerprint

pytestmark = pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="needs a git checkout")


PINS = (CHECKOUT / ".ci" / "pins.txt").as_uri()
# The fingerprint is a hash of all the code and of all the bundled suite's files.
PRINT_FINGERPRINT = """\
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record import fingerprint

print(fingerprint.of(Suite(bundled_root())))
"""


def call(*command, cwd=None):
    done = subprocess.run(
        command, cwd=cwd, env=network.environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


# Installing from git builds the same wheel, and then repeats every test.
@pytest.fixture(scope="module", params=["wheel", pytest.param("git", marks=pytest.mark.slow)])
def installation(request, tmp_path_factory, processes):
    folder, uv = tmp_path_factory.mktemp(request.param), find_uv_bin()
    if request.param == "wheel":
        call(uv, "build", "--wheel", "--build-constraints", PINS, "--out-dir", folder, CHECKOUT)
        (source,) = folder.glob("*.whl")
    else:
        # A repository of the work tree as it is now, committed or not.
        repository = folder / "repository"
        for name in call("git", "ls-files", "-co", "--exclude-standard", cwd=CHECKOUT).splitlines():
            if (CHECKOUT / name).exists():
                (repository / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, repository / name)
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
            call("git", *identity, *arguments, cwd=repository)
        source = f"git+{repository.as_uri()}"
    call(uv, "venv", "--python", sys.executable, folder / "venv")
    pinned = ("--constraints", PINS, "--build-constraints", PINS)
    call(uv, "pip", "install", "--python", folder / "venv", *pinned, source)
    return folder / "venv"


def contents(installation):
    (package,) = installation.glob("lib/*/site-packages/tfrepro")
    kept = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: path.stat().st_mtime_ns for path in kept}


def test_it_carries_the_suite_and_writes_nothing_into_itself(installation, real, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    # Measuring a well-filled cache takes a minute.
    tfrepro = Sandbox(elsewhere, real.env | {"TFREPRO_CACHE": str(tmp_path / "cache")})
    tfrepro.command = [installation / "bin/tfrepro"]
    before = contents(installation)

    assert tfrepro("list").stdout == Sandbox(CHECKOUT, real.env)("list").stdout
    assert "(works on 2.6–2.15 with Python 3.9" in " ".join(
        tfrepro("show", "untracked-slots").stdout.split()
    )
    assert tfrepro("compare", "2.12", "2.15", "--json").json["heals"]
    assert tfrepro.run("federated-captured-hub-layer", "--tf", "2.6").verdicts == ["skip"]
    assert [tfrepro(command).status for command in ("envs", "lint", "lock")] == [0, 0, 2]
    assert tfrepro.snapshot() == {}
    assert contents(installation) == before


def test_it_carries_all_that_the_bundled_site_is_built_from(installation):
    """The tests of the site build it from the checkout, which takes too long to do again here."""
    (package,) = installation.glob("lib/*/site-packages/tfrepro")
    installed = call(installation / "bin/python", "-c", PRINT_FINGERPRINT, cwd=installation).strip()
    assert installed == fingerprint.of(Suite(CHECKOUT))
    assert (package / "bundled/index" / installed).is_dir()
    source = CHECKOUT / "src/tfrepro"
    for path in [*source.glob("site/static/*"), *source.glob("site/templates/*")]:
        assert (package / path.relative_to(source)).read_bytes() == path.read_bytes()


@pytest.mark.tensorflow
def test_it_runs_a_bundled_repro_against_the_bundled_record(installation, real, tmp_path):
    real.command = [installation / "bin/tfrepro"]
    result = real("run", "untracked-slots", "--tf", "2.15", "--no-workarounds", cwd=tmp_path)
    assert (result.status, "Nothing differs from the saved results." in result.stdout) == (0, True)
    assert "resolving" not in result.stderr


def test_it_keeps_a_private_suite(installation, tfrepro):
    tfrepro.command = [installation / "bin/tfrepro"]
    before = contents(installation)
    tfrepro.add("ours", "raise ValueError('boom')")
    assert tfrepro.run("--tf", "2.8").verdicts == ["fail"]
    assert list(tfrepro.recorded("2.8.1")) == [("ours", None)]
    assert tfrepro("site", "out").status == 0
    assert (tfrepro.root / "out/failures/ours.html").exists()
    assert contents(installation) == before


def test_it_reduces_and_answers_from_the_bundled_surveys(installation, tfrepro, real, tmp_path):
    tfrepro.command = real.command = [installation / "bin/tfrepro"]
    tfrepro.write("train.py", "import json\nprint(1)\njson.loads('{')")
    assert tfrepro("reduce", "train.py", "--bad", "2.8", "--json").json["lines_after"] == 2

    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "old.py").write_text("import tensorflow as tf\ntf.estimator")
    assert real("scan", "old.py", "--tf", "2.19", "--json", cwd=elsewhere).json["findings"]
    assert "tensorflow==2.15.1" in real("stack", "2.15", cwd=elsewhere).stdout
    assert "H5" in real("models", "--from", "2.12", "--tf", "2.19", cwd=elsewhere).stdout
