"""A program written against either release keeps working."""

import math
import os

import pytest

from tests.compatibility import command_line, questions
from tests.compatibility.comparing import losses
from tests.compatibility.later_questions import LATER
from tests.compatibility.questions import FORMAT_1, read_json
from tests.support.sandbox import CHECKOUT

RELEASES = [FORMAT_1, LATER]
COMMANDS = [
    pytest.param(name, command, id=f"{release.name}-{name}")
    for release in RELEASES
    for name, command in read_json(release / "command-line.json").items()
]
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
# For each answer, the keys that must keep their type but not their value: sentences for people,
# and facts of the day or the machine.
FREE = {
    "list": (),
    "compare": (),
    "diagnose": ("range", "appeared", "fixed", "text", "works_on", "fails_on"),
    "ci-plan": ("date",),
    "site-data": ("appeared", "fixed", "text", "works_on", "fails_on"),
    "run": ("detail", "excerpt", "forked", "date"),
    "bisect": ("summary", "note", "error", "detail"),
    "envs": ("label", "path", "bytes"),
    "doctor": ("topic", "status", "text"),
}


@pytest.fixture(scope="module")
def commands():
    return command_line.every_command()


def narrowings(old, new):
    """The ways in which a parameter refuses what it used to take."""
    if new is None:
        return ["is gone"]
    checks = {
        "is now required": new["required"] and not old["required"],
        "changed whether it takes a value": new["takes_value"] != old["takes_value"],
        "can no longer be repeated": old["repeats"] and not new["repeats"],
        "lost a choice": not set(old.get("choices", ())) <= set(new.get("choices", ())),
        "now takes only some values": "choices" in new and "choices" not in old,
        "has a higher minimum": new.get("min", -math.inf) > old.get("min", -math.inf),
        "has a lower maximum": new.get("max", math.inf) < old.get("max", math.inf),
    }
    return [problem for problem, found in checks.items() if found]


def parameters(command):
    arguments = {f"argument {n}": each for n, each in enumerate(command["arguments"], start=1)}
    return arguments | command["options"]


@pytest.mark.parametrize(("name", "released"), COMMANDS)
def test_a_command_takes_every_argument_flag_and_choice_that_it_took(commands, name, released):
    assert name in commands
    assert commands[name]["runs_alone"] or not released["runs_alone"]
    old, new = parameters(released), parameters(commands[name])

    problems = [f"{key} {problem}" for key in old for problem in narrowings(old[key], new.get(key))]
    problems += [f"{key} is new and required" for key in new.keys() - old if new[key]["required"]]

    assert problems == []


@pytest.mark.parametrize("name", questions.READING)
def test_an_answer_from_the_stored_suite_keeps_every_key_and_value(stored, name):
    old, new = read_json(FORMAT_1 / f"answers/{name}.json"), questions.READING[name](stored)
    assert losses(old, new, free=FREE[name], growing={"matches"}) == []


@pytest.mark.parametrize("name", questions.RUNNING)
def test_an_answer_from_this_machine_keeps_every_key(warm, name):
    old, new = read_json(FORMAT_1 / f"answers/{name}.json"), questions.RUNNING[name](warm)
    assert losses(old, new, free=FREE[name], growing={"environments", "findings"}) == []


def test_the_list_of_images_keeps_every_key(stored):
    """An image's own keys are seen only where the engine has one; none is built for this."""
    result = stored("image", "list", "--json")
    if result.status == 3 and not os.environ.get("TFREPRO_REQUIRE_DOCKER"):
        pytest.skip(result.stderr.strip())
    old = {"tag": "", "tf": "", "digest": "", "bytes": 0}

    assert isinstance(result.json["images"], list)
    for image in result.json["images"]:
        assert losses(old, image, free=old) == []


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("with-modules --tf 2.10", 0),
        ("with-modules --tf 2.10 --expect pass", 1),
        ("no-such-repro", 2),
        ("with-modules --tf 2.9.1", 3),
    ],
    ids=["a known failure", "an unexpected failure", "bad input", "a broken release"],
)
def test_an_exit_status_keeps_its_meaning(warm, arguments, status):
    questions.start_over(warm)
    assert warm("run", *arguments.split()).status == status


@for_each_release
def test_every_nox_session_is_still_there(processes, release):
    assert set(read_json(release / "nox-sessions.json")) <= set(questions.nox_sessions(CHECKOUT))


@for_each_release
def test_every_bundled_repro_keeps_its_id_and_its_variants(stored, release):
    old = read_json(release / "bundled-repros.json")
    assert losses(old, questions.bundled_repros(stored), growing=old) == []


def test_the_pytest_plugin_takes_tf_and_gives_each_cell_the_same_id(stored):
    assert questions.pytest_ids(stored) == read_json(FORMAT_1 / "pytest-ids.json")
