"""The Docker backend on the real engine, with the stand-in TensorFlow.

One module, because its tests share images. They skip only where no engine answers.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from docker.errors import NotFound

from tests.execution.test_estimate import disk_gb
from tests.execution.test_session import ROUND_TRIP, round_trip
from tests.features.run.test_own_scripts import AT_HOME_FLAGS, write_project
from tests.support.base_image import base_image
from tests.support.index import Index
from tests.support.sandbox import BOOM, PYTHON, Sandbox, wait_until
from tests.support.surveys import add_probe, verdicts
from tfrepro.environments.locks.store import Locks
from tfrepro.errors import HarnessError
from tfrepro.execution.backends.client import Worker
from tfrepro.execution.backends.docker import containers as docker_containers
from tfrepro.execution.backends.docker import engine, images, kernels
from tfrepro.execution.backends.docker.backend import DockerBackend
from tfrepro.execution.backends.docker.channel import confinement
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.worker.protocol import Script, Trial

PASSWORD = "hunter2-of-the-index"
IN_DOCKER = ("--backend", "docker")
SLEEPER = "open('/tmp/asleep', 'w').close(); import time; time.sleep(600)"


@pytest.fixture(scope="module")
def client(processes):
    if sys.platform != "linux":
        pytest.skip("an engine in a virtual machine cannot reach the tests' index")
    try:
        return engine.connect()
    except HarnessError as absence:
        if os.environ.get("TFREPRO_REQUIRE_DOCKER"):
            raise
        pytest.skip(str(absence))


@pytest.fixture(scope="module")
def base(client):
    """The base image, with this Python on top: the stand-in's index could not provide that."""
    name = base_image()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TFREPRO_BASE_IMAGE", name)
        backend = DockerBackend()
    with backend.python_image(PYTHON):
        yield name
        images.remove(client, stand_ins(client))


@pytest.fixture(scope="module")
def own_index():
    index = Index()
    index.add("squatter", "1.0", "2021-01-01", module="bystander", source="__version__ = 'lost'")
    index.add_installed("pytest")
    yield index
    index.close()


@pytest.fixture
def tfrepro(tmp_path, own_index, shared_cache, base, client):
    sandbox = Sandbox.with_stand_in(tmp_path / "a project", own_index, shared_cache)
    address = own_index.address.replace("://", f"://someone:{PASSWORD}@")
    sandbox.env |= {"TFREPRO_BASE_IMAGE": base, "PIP_INDEX_URL": f"{address}/simple"}
    yield sandbox
    own_index.interfere = lambda path: None
    assert not containers(client), "a container was left behind"


@pytest.fixture
def no_gpu(client):
    if "nvidia" in client.info()["Runtimes"] or shutil.which("nvidia-smi"):
        pytest.skip("this engine may well have a GPU to give")


def is_stand_in(tag):
    return tag.startswith(("tfrepro:2.8.1-", "tfrepro:2.9.4-", "tfrepro:2.10.0-"))


def stand_ins(client, tf=""):
    return [i.tag for i in images.installed(client) if is_stand_in(i.tag) and tf in i.tag]


def containers(client):
    found = client.api.containers(all=True, filters={"label": "tfrepro.tag"})
    return [c for c in found if is_stand_in(c["Labels"]["tfrepro.tag"])]


def sleeping_worker(client):
    for found in containers(client):
        if found["State"] == "running" and "worker" in found["Names"][0]:
            container = client.containers.get(found["Id"])
            if container.exec_run(["test", "-e", "/tmp/asleep"]).exit_code == 0:
                return container
    return None


def volumes(client):
    return {volume.name for volume in client.volumes.list()}


def test_both_backends_give_the_same_verdicts_and_evidence(tfrepro):
    tfrepro.add("raises", "raise ValueError('boom')", extra="def workaround(): pass")
    tfrepro.add("passes", "print('x' * 3_000_000)")
    tfrepro.add("typo", "undefined")
    tfrepro.add("aborts", "import os; os.abort()", "title = 'T'\nsignal = 'SIGABRT'")
    tfrepro.add("hangs", "import time; time.sleep(600)", "title = 'T'\nhang = true\ntimeout = 1")
    tfrepro.add("logs", "print('späť')", "title = 'T'\noutput = 'späť'")

    local = tfrepro.run("--tf", "2.8", "--check")
    docker = tfrepro.run("--tf", "2.8", *IN_DOCKER)

    assert docker.verdicts == ["fail", "fail", "fail", "pass", "fail", "other"], docker.stdout
    per_run = dict.fromkeys(("seconds", "peak_mb", "log"))
    assert [c | per_run for c in docker.cells] == [c | per_run for c in local.cells]
    assert {cell["backend"] for cell in tfrepro.recorded("2.8.1").values()} == {"docker"}


def test_scripts_are_forked_from_one_import_in_one_container(tfrepro):
    body = "raise ValueError(f'boom {tf.IMPORTED_BY} {open(\"/proc/1/stat\").read().split()[21]}')"
    tfrepro.add("first", body)
    tfrepro.add("second", body)

    first, second = tfrepro.run("--tf", "2.8", "--trials", "1", *IN_DOCKER).cells

    assert first["forked"] and first["detail"] == second["detail"]


def test_files_go_in_and_come_out_as_they_do_locally(suite):
    assert round_trip(suite, "docker") == round_trip(suite, "local") == ROUND_TRIP


def test_a_script_finds_its_files_arguments_and_variables(tfrepro):
    path = write_project(tfrepro)
    assert tfrepro("run", path, "--tf", "2.8", *IN_DOCKER, *AT_HOME_FLAGS).verdicts == ["pass"]


def test_a_script_is_confined(tfrepro):
    tfrepro.env["A_TOKEN"] = "secret"
    secret = tfrepro.write("secret.txt", "secret")
    script = tfrepro.write(
        "stranger.py",
        f"""
        import os, socket, sys
        status = dict(line.split(":", 1) for line in open("/proc/self/status"))
        assert os.getuid() == 65534
        assert int(status["CapBnd"], 16) == 0 and int(status["NoNewPrivs"]) == 1
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        assert os.statvfs("/").f_flag & os.ST_RDONLY
        assert not any(os.access(p, os.W_OK) for p in ("/worker", "/worker/child.py"))
        assert "A_TOKEN" not in os.environ and not os.path.exists({str(secret)!r})
        open("output.txt", "w").write(socket.gethostbyname(socket.gethostname()))
        """,
    )

    assert tfrepro.run(script, "--tf", "2.8", *IN_DOCKER).verdicts == ["pass"]
    assert tfrepro.run(script, "--tf", "2.8").verdicts == ["fail"]


def test_a_script_is_stopped_at_the_memory_limit(tfrepro):
    tfrepro.add("greedy", "kept = b'x' * (300 << 20); import time; time.sleep(60)")

    [cell] = tfrepro.run("--tf", "2.8", "--memory", "100", *IN_DOCKER).cells

    assert (cell["verdict"], "memory limit" in cell["detail"]) == ("other", True)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda s: s.name)
def test_nothing_outlives_a_run_that_is_cut_short(tfrepro, client, ending):
    tfrepro.add("sleeper", SLEEPER)
    with tfrepro.start("run", "--tf", "2.8", "--memory", "512", *IN_DOCKER) as run:
        try:
            worker = wait_until(lambda: sleeping_worker(client)).attrs
            assert "kept 1 in use" in tfrepro("image", "prune", "--tf", "2.8.1").stdout
        finally:
            run.send_signal(ending)
            run.communicate()
    if ending == signal.SIGKILL:
        wait_until(lambda: not containers(client))

    assert not containers(client)
    assert run.returncode == (130 if ending == signal.SIGINT else -ending)
    [mount] = worker["Mounts"]
    assert mount["Type"] == "volume"
    wait_until(lambda: mount["Name"] not in volumes(client))
    limits = worker["HostConfig"]
    assert 512 << 20 < limits["Memory"] <= 4096 << 20 and limits["PidsLimit"] > 0


def test_the_users_own_tags_and_containers_are_not_taken_for_ours(tfrepro, client, base):
    ours = tfrepro("image", "build", "--tf", "2.8").stdout.strip()
    client.api.tag(ours, "tfrepro", "2.8.1-mine")
    theirs = client.containers.run(base, ["true"], name="tfrepro-build-mine", detach=True)
    try:
        theirs.wait()
        images.remove_abandoned_builds(client)
        assert client.containers.list(all=True, filters={"id": theirs.id})
        assert ours in stand_ins(client) and "tfrepro:2.8.1-mine" not in stand_ins(client)
    finally:
        theirs.remove(force=True)
        client.api.remove_image("tfrepro:2.8.1-mine")


def test_an_interrupt_stops_a_build(tfrepro, client, own_index):
    tfrepro.add("any", "pass")
    assert tfrepro("envs", "export", "2.10.0").status == 0
    asked, released = threading.Event(), threading.Event()

    def stall(path):
        asked.set()
        released.wait()

    own_index.interfere = lambda path: stall(path) if path.endswith(".whl") else None
    with tfrepro.start("run", "--tf", "2.10.0", *IN_DOCKER) as run:
        was_building = asked.wait(120) and containers(client)
        run.send_signal(signal.SIGINT)
        run.communicate()
    released.set()

    assert was_building and run.returncode == 130
    assert not stand_ins(client, "2.10.0")


def test_a_failed_build_is_one_line_without_the_password(tfrepro, client, own_index):
    assert tfrepro("envs", "export", "2.10.0").status == 0
    own_index.interfere = lambda path: 403

    result = tfrepro("image", "build", "--tf", "2.10.0")

    assert result.status == 3 and not stand_ins(client, "2.10.0")
    notice, error = result.stderr.splitlines()
    assert error.startswith("error: building the image of TensorFlow 2.10.0 failed")
    assert "tfrepro doctor" in error and PASSWORD not in notice + error


def test_a_variant_is_a_thin_layer_and_drop_envs_removes_every_layer(tfrepro, client):
    variant = "\n[[tool.tfrepro.variants]]\nname = 'old'\nwith = ['sidekick==1.0']"
    body = "import sidekick\nif sidekick.__version__ == '1.0': raise ValueError('boom')"
    tfrepro.add("varied", body, BOOM + variant)

    assert tfrepro.run("--tf", "2.9", *IN_DOCKER).verdicts == ["pass", "fail"]
    built = sorted(
        map(client.images.get, stand_ins(client, "2.9.4")), key=lambda i: i.attrs["Size"]
    )
    lower, upper = (image.attrs["RootFS"]["Layers"] for image in built)
    assert upper[:-1] == lower

    again = tfrepro.run("--tf", "2.9", "--drop-envs", *IN_DOCKER)
    assert again.verdicts == ["pass", "fail"] and "installing" not in again.stderr
    assert not {image.id for image in built} & set(client.api.images(all=True, quiet=True))


def test_the_estimate_allows_for_a_layer_that_is_held_twice(base, monkeypatch, tmp_path):
    monkeypatch.setenv("TFREPRO_BASE_IMAGE", base)
    monkeypatch.setenv("TFREPRO_CACHE", str(tmp_path))
    local, in_docker = (disk_gb("2.21.0", backend=each) for each in ("local", "docker"))
    assert 1.7 * local < in_docker < 2 * local


def test_settings_are_in_neither_an_image_nor_its_tag(tfrepro, client):
    tag = tfrepro("image", "build", "--tf", "2.8").stdout.strip()
    tfrepro.env["PIP_INDEX_URL"] = tfrepro.env["PIP_INDEX_URL"].replace(PASSWORD, "another")

    again = tfrepro("image", "build", "--tf", "2.8")

    assert (again.stdout.strip(), again.stderr) == (tag, "")
    assert tag in [image["tag"] for image in tfrepro("image", "list", "--json").json["images"]]
    assert_has_no_settings(client, tag)


@pytest.mark.slow
def test_docker_build_by_hand_gives_the_same_environment(tfrepro, client, tmp_path):
    by_harness = tfrepro("image", "build", "--tf", "2.8").stdout.strip()
    folder = tmp_path / "a context"
    # The fixture has run the slow script already, so this starts from its result.
    tfrepro.env["TFREPRO_BASE_IMAGE"] = client.images.get(by_harness).attrs["Parent"]
    command = shlex.split(tfrepro("image", "context", "2.8", folder).stdout)
    (folder / "install-python.sh").write_text("cd /build && ls conda.py python.txt tools.txt")
    assert PASSWORD in (folder / "settings" / "variables.sh").read_text()
    assert (folder / "settings").stat().st_mode & 0o077 == 0
    tag = "tensorflow:2.8.1-cpu"

    built = subprocess.run(command, capture_output=True, text=True)
    try:
        assert built.returncode == 0, built.stdout + built.stderr
        assert_has_no_settings(client, tag)
        show = "import os, tensorflow as tf; print(os.getuid(), tf.__version__, tf.__file__)"
        outputs = {
            client.containers.run(image, ["python", "-c", show], remove=True)
            for image in (tag, by_harness)
        }
        assert len(outputs) == 1 and outputs.pop().startswith(b"65534 2.8.1 /opt/tfrepro/env/")
    finally:
        # The old builder keeps the discarded stage as an image without a name.
        stages = re.findall(r"---> (\w{12})\nStep \S+ : FROM", built.stdout)
        for image in (tag, *stages):
            with suppress(NotFound):
                client.images.remove(image)


def test_a_package_that_shared_a_file_with_a_removed_one_is_mended(suite):
    backend = DockerBackend()
    plain = EnvironmentSpec(suite.matrix.release("2.8.1"), PYTHON)
    # Taking `squatter` away takes bystander's only file with it.
    crowded = Locks(suite).get(replace(plain, extras=("squatter",)))
    wanted = Locks(suite).get(plain.forcing(("sidekick==1.1",)))

    with backend.install(wanted, crowded) as made, closing(Worker(made.start)) as worker:
        seen = worker.run(Trial(Script("s.py", "import bystander; print(bystander.__version__)")))

    assert seen.output.strip() == wanted.versions["bystander"]


def test_large_files_pass_into_a_container_and_out_again(suite, tmp_path):
    lock = Locks(suite).get(EnvironmentSpec(suite.matrix.release("2.8.1"), PYTHON))
    (given := tmp_path / "given").write_bytes(bytes(range(256)) * 20_000)
    trial = Trial(
        Script("s.py", "import shutil; shutil.copy('in/model', 'copy')"),
        large_files={"in/model": str(given)},
        collect=["copy"],
        collect_into=str(tmp_path / "back"),
    )

    with DockerBackend().install(lock) as made, closing(Worker(made.start)) as worker:
        worker.run(trial)

    assert (tmp_path / "back/copy").read_bytes() == given.read_bytes()


def test_a_gpu_request_that_the_engine_refuses_skips_every_cell(tfrepro, no_gpu, own_index):
    tfrepro.add("any", "pass")
    before, requests = tfrepro.snapshot(), len(own_index.requests)

    result = tfrepro.run("--device", "gpu", *IN_DOCKER)

    assert (result.status, result.verdicts) == (0, ["skip"] * 3)
    # The engine's own words, which show that it was asked.
    assert re.search("could not select device driver|GPU vendor", result.cells[0]["detail"])
    assert (tfrepro.snapshot(), len(own_index.requests)) == (before, requests)


def test_a_worker_for_the_gpu_asks_the_engine_for_one(suite, no_gpu):
    lock = Locks(suite).get(EnvironmentSpec(suite.matrix.release("2.8.1"), PYTHON))

    with (
        DockerBackend("gpu").install(lock) as made,
        pytest.raises(HarnessError, match=r"could not select device driver|GPU vendor"),
    ):
        made.start()


def test_a_base_that_cannot_be_pulled_is_one_line(tfrepro, own_index):
    tfrepro.add("any", "pass")
    tfrepro.env["TFREPRO_BASE_IMAGE"] = f"{own_index.address.removeprefix('http://')}/no-base"

    result = tfrepro("run", *IN_DOCKER)

    [line] = result.stderr.splitlines()
    assert result.status == 3 and "no-base" in line and "TFREPRO_BASE_IMAGE" in line


def test_doctor_checks_an_image(tfrepro):
    result = tfrepro("doctor", "--tf", "2.8", "--json", *IN_DOCKER)

    found = {finding["topic"]: finding["status"] for finding in result.json["findings"]}
    assert (result.status, found["Docker"], found["2.8.1"]) == (0, "ok", "ok")


def assert_has_no_settings(client, tag):
    """Every layer and the whole history, as `docker save` gives them to someone else."""
    unwanted, tail = (PASSWORD.encode(), b"settings/certificates.pem"), b""
    for chunk in client.images.get(tag).save():
        window = tail + chunk
        assert not [text for text in unwanted if text in window]
        tail = window[-100:]


def test_a_project_s_tests_run_in_a_container_and_outlive_a_crash(tfrepro):
    body = """
        import os

        def test_crash(): os.abort()
        def test_confined(): assert os.path.exists("/.dockerenv") and os.path.exists("data.txt")
    """
    tfrepro.write("test_it.py", body)
    tfrepro.write("data.txt", "")
    assert tfrepro("test", "--tf", "2.8", *IN_DOCKER, "--json").verdicts == ["fail", "pass"]


def test_a_survey_runs_in_containers_and_keeps_no_image_of_a_swap(tfrepro, client):
    add_probe(tfrepro, "latecomer", "import latecomer, os\nassert os.path.exists('/.dockerenv')")
    tfrepro.write("mine.py", "import tensorflow")
    tfrepro.run("mine.py", "--tf", "2.8", *IN_DOCKER)
    before = stand_ins(client)
    assert tfrepro("survey", "--tf", "2.8", *IN_DOCKER).status == 0
    assert verdicts(tfrepro, "2.8.1", "latecomer") == {"1.0": "pass"}
    assert sorted(stand_ins(client)) == sorted(before)


def test_what_a_container_compiled_reaches_the_next_of_its_run_and_no_other_run(client):
    image = base_image()
    first, second = kernels.KernelVolume(client), kernels.KernelVolume(client)

    def run(volume, script):
        options = confinement(64) | volume.mounted() | {"log_config": docker_containers.LOGGED}
        with docker_containers.created(
            client, "test", image, ["sh", "-c", script], **options
        ) as made:
            return docker_containers.run(client, made)

    try:
        first.prepare(image)
        assert run(first, f"echo compiled > {kernels.FOLDER}/kernel") == (0, "")
        first.prepare(image)
        assert run(first, f"cat {kernels.FOLDER}/kernel") == (0, "compiled\n")
        second.prepare(image)
        assert run(second, f"ls -A {kernels.FOLDER}") == (0, "")
        first.remove()
        assert not client.volumes.list(filters={"name": first.name})
    finally:
        kernels.remove_abandoned(client)
    assert not client.volumes.list(filters={"name": second.name})
