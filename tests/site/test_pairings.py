"""The box's answers to "which numpy for tensorflow 2.15", in a real browser."""

import shlex

import pytest

import tfrepro
from tests.site.browsers import ask
from tests.support.sandbox import CHECKOUT

NUMPY = "With TensorFlow 2.15, use NumPy 1.26.4."
PYTHONS = "TensorFlow 2.15.1 has wheels for Python 3.9 to 3.11."
OTHER_PATCH = "2.15.0 was not surveyed, and may need other versions. For 2.15.1:"
WINDOWS = (
    "On native Windows, 2.10 was the last release to use a GPU. For a later one, install"
    " TensorFlow inside WSL2."
)
ANSWERS = {
    "which numpy for tensorflow 2.15": NUMPY,
    "tf 2.15 numpy version": NUMPY,
    "What's the right NumPy for TF2.15?": NUMPY,
    "numpy for tensorflow==2.15.1": NUMPY,
    "numpy for tensorflow==2.15.0": f"{OTHER_PATCH} {NUMPY}",
    "tensorflow 2.15.0 requires ml-dtypes~=0.2.0, but you have ml-dtypes 0.4.0": (
        f"{OTHER_PATCH} With TensorFlow 2.15, use ml-dtypes 0.3.2."
    ),
    "which numpy for tensorflow 2.15 python 3.12": f"Python 3.12 does not fit. {PYTHONS}",
    "tensorflow 2.15 py312 numpy": f"Python 3.12 does not fit. {PYTHONS}",
    "can I use keras 3.4.1 with tensorflow 2.17": "Beside TensorFlow 2.17, Keras 3.4.1 works.",
    "tensorflow-text for tf 2.15 on windows": (
        "Nothing was run on Windows. This command gives the versions that have wheels there."
    ),
    "numpy for tf 2.15 on ubuntu 22.04": NUMPY,
    "tensorflow-addons for python 3.12": (
        "No surveyed TensorFlow is known to go with TensorFlow Addons and Python 3.12."
    ),
    "tensorflow 2.15 gpu windows 11 cuda": WINDOWS,
    "tensorflow gpu on windows": WINDOWS,
    "cuda for tensorflow 2.10 on windows": "TensorFlow 2.10 is built for CUDA 11.2 and cuDNN 8.",
    "cuda for tf 2.15, windows with wsl2": "TensorFlow 2.15 is built for CUDA 12.2 and cuDNN 8.",
    "which tensorflow for python 3.12 on intel mac": (
        "TensorFlow 2.16 has wheels for Python 3.12 on macOS on Intel."
    ),
    "tensorflow 2.18 on intel mac": "TensorFlow 2.18.1 has no wheels for macOS on Intel.",
    "numpy 2.15": NUMPY,
    "numpy<2 tensorflow 2.15": NUMPY,
    "does tf 2.15 work with numpy 2?": f"Beside TensorFlow 2.15, NumPy 2.0.2 fails. {NUMPY}",
    "tensorflow 2.15 numpy 1.7": f"NumPy 1.7 was not tried with TensorFlow 2.15. {NUMPY}",
    "What version of Python does tensorflow 2.15 need?": PYTHONS,
    "python3.12 tensorflow 2.15": f"Python 3.12 does not fit. {PYTHONS}",
    "which tensorflow for python 3.8": "TensorFlow 2.2 to 2.13 has wheels for Python 3.8.",
    "cuda and cudnn for tensorflow-gpu 2.10": "TensorFlow 2.10 is built for CUDA 11.2 and cuDNN 8.",
    "tensorflow for cuda 11.8": "TensorFlow 2.12 to 2.14 is built for CUDA 11.8.",
    "tf.keras version in tensorflow 2.13": "With TensorFlow 2.13, use Keras 2.13.1.",
    "tfa for tf 2.19": (
        "No TensorFlow Addons that was tried both installs and works with TensorFlow 2.19."
    ),
    "tensorflow-probability tensorflow 2.16": (
        "With TensorFlow 2.16, use TensorFlow Probability 0.24.0, and set TF_USE_LEGACY_KERAS=1"
        " before importing."
    ),
    "ERROR: No matching distribution found for tensorflow==2.15": PYTHONS,
    "tensorflow 2.15.1 requires numpy<2.0.0,>=1.23.5, but you have numpy 2.0.1": NUMPY,
}
NO_SUCH_QUESTIONS = [
    "pytorch for tensorflow 2.15",
    "keras model leaks memory in tensorflow 2.15",
    "from tensorflow import keras",
    "tensorflow.keras",
    "constructor 2.15",
    "ERROR: No matching distribution found for torch==2.15",
    "ValueError: numpy is wrong for tensorflow 2.15",
]
READ = """([texts, selector]) => texts.map(text => pairingSections(text)
    .flatMap(section => [...section.querySelectorAll(selector)].map(part => part.textContent)))"""


@pytest.fixture
def front(visit, real_site):
    page = visit((real_site / "index.html").as_uri())
    ask(page, "anything")
    return page


def test_the_everyday_ways_of_asking_get_their_answer_and_other_texts_get_none(front):
    shown = front.evaluate(READ, [list(ANSWERS), ".answer"])
    assert dict(zip(ANSWERS, shown, strict=True)) == {q: [a] for q, a in ANSWERS.items()}
    assert not any(front.evaluate(READ, [NO_SUCH_QUESTIONS, ".answer"]))

    ask(front, "numpy for tensorflow 2.99")
    assert front.inner_text(".answer").startswith("TensorFlow 2.99 was not surveyed.")
    ask(front, "upgrade from 2.15 to 2.19")
    assert "becomes Keras 3" in front.inner_text("[data-pairing=upgrade]")
    front.click("[data-pairing=upgrade] a")
    front.wait_for_url("**/upgrades/2.15-to-2.19.html")


def test_a_stated_python_keras_or_system_is_never_overruled(front):
    commands = {
        "which numpy for keras 2.10": [],
        "tensorflow 2.17 with keras 3.4": [
            "tfrepro stack 2.17 --platform linux --with keras==3.4.1"
        ],
        "which numpy for tensorflow with python 3.8": [
            "tfrepro stack 2.13 --python 3.8 --platform linux --with numpy"
        ],
        "which numpy for tensorflow 2.19 on python 3.9": [
            "tfrepro stack 2.19 --python 3.9 --platform linux --with numpy"
        ],
        "tensorflow-intel 2.13.1 requires numpy<=1.24.3,>=1.22, but you have numpy 1.26.4": [
            "tfrepro stack 2.13 --platform windows --with numpy"
        ],
    }
    assert front.evaluate(READ, [list(commands), "pre"]) == list(commands.values())
    [shown] = front.evaluate(READ, [["which numpy for keras 2.10"], ".answer"])
    assert shown[1].startswith("With TensorFlow 2.10, use NumPy 1.")
    questions = ["keras 2 with python 3.12", "keras 2 for tf 2.18", "keras 2 for tf 2.15"]
    found = front.evaluate(READ, [questions, "[data-pairing=tf-keras]"])
    assert [len(cards) for cards in found] == [1, 1, 0]


def test_the_command_pins_what_stack_pins(front, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    for tf, package in (("2.19", "keras"), ("2.16", "tensorflow-hub"), ("2.8", "protobuf")):
        [[command]] = front.evaluate(READ, [[f"{package} for tensorflow {tf}"], "pre"])
        pins = {word for word in shlex.split(command) if "==" in word}
        stack = tfrepro.stack(tf, with_packages=[package], platform="linux")
        assert any(pin.startswith(f"{package}==") for pin in pins)
        assert pins <= set(stack.requirements)
