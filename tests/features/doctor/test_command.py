"""`tfrepro doctor`, on a machine with neither an engine nor a card."""

import pytest

from tests.support.index import UNHEALTHY


@pytest.fixture
def doctor(cold):
    cold.env |= {"DOCKER_HOST": "unix:///nowhere/docker.sock", "CUDA_VISIBLE_DEVICES": "-1"}

    def run(*arguments):
        result = cold("doctor", "--json", *arguments)
        return result.status, {
            f["topic"]: (f["status"], f["text"]) for f in result.json["findings"]
        }

    return run


def test_what_is_not_asked_for_is_only_a_note(doctor, index):
    status, found = doctor()

    assert (status, found["Docker"][0], found["GPU"][0], found["uv"][0]) == (
        0,
        "note",
        "note",
        "ok",
    )
    assert found["index"] == ("ok", f"{index.address}/simple has 10 releases of TensorFlow")
    assert index.requests == ["/simple/tensorflow/"]


@pytest.mark.parametrize(
    ("flag", "topic"), [("--backend=docker", "Docker"), ("--device=gpu", "GPU")]
)
def test_what_is_asked_for_and_absent_is_a_problem(doctor, flag, topic):
    status, found = doctor(flag)

    assert (status, found[topic][0]) == (3, "problem")


def test_an_index_that_refuses_is_named_without_its_password(doctor, cold, index):
    cold.env["PIP_INDEX_URL"] = index.address.replace("://", "://me:hunter2@") + "/simple"
    index.interfere = lambda path: 403

    status, found = doctor()

    assert (status, found["index"][0]) == (3, "problem")
    assert index.address in found["index"][1] and "hunter2" not in str(found)


def test_a_cache_that_cannot_be_written_does_not_stop_the_other_checks(doctor, cold):
    cold.env["TFREPRO_CACHE"] = str(cold.write("a file", ""))

    status, found = doctor()

    assert (status, found["cache"][0], found["Docker"][0]) == (3, "problem", "note")


def test_each_release_is_built_and_checked(doctor):
    status, found = doctor("--tf", f"{UNHEALTHY},2.10")

    assert (status, found[UNHEALTHY][0], found["2.10.1"][0]) == (3, "problem", "ok")
    assert "this release is broken" in found[UNHEALTHY][1]


def test_a_mistyped_release_is_refused_before_any_check(cold):
    result = cold("doctor", "--tf", "two")

    assert (result.status, result.stdout) == (2, "")


@pytest.mark.parametrize(
    "crash",
    [
        "os.kill(os.getpid(), signal.SIGILL)",
        "print('The TensorFlow library was compiled to use AVX instructions, but'); os.abort()",
    ],
)
def test_a_processor_without_avx_is_named_with_the_remedy(doctor, index, crash):
    for name in ("tensorflow", "tensorflow-cpu"):
        index.add(name, "2.9.5", "2022-08-01", "tensorflow", f"import os, signal; {crash}")

    status, found = doctor("--tf", "2.9.5")

    assert status == 3 and "with AVX: in Docker Desktop on a Mac, turn off" in found["2.9.5"][1]
