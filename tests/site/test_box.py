"""The front page's box, in a real browser."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.site.browsers import ask
from tests.support.sandbox import CHECKOUT
from tfrepro.features.diagnose.explanations import tell
from tfrepro.features.diagnose.findings import Diagnoser
from tfrepro.features.diagnose.missing import NameFact
from tfrepro.project.suite import Suite, bundled_root

GROUPS = "ValueError: Unrecognized keyword arguments passed to DepthwiseConv2D: {'groups': 1}"
NO_ENGINE = "ModuleNotFoundError: No module named 'keras.src.engine'"
READ_CARDS = """logs => Promise.all(logs.map(async log => {
    const { sections } = await diagnoseLog(log);
    const all = (within, selector) => [...within.querySelectorAll(selector)];
    return sections.flatMap(section => all(section, "article")).map(card => ({
        about: Object.entries(card.dataset)[0],
        confidence: card.querySelector(".badge").textContent,
        lines: all(card, "api" in card.dataset ? ".replacement" : "p").map(p => p.textContent),
        states: all(card, "[data-state]").map(cell => cell.dataset.state),
    }));
}))"""


def raised(error, *files):
    frames = (f'  File "/v/site-packages/{file}", line 1, in f\n    g()\n' for file in files)
    return f"Traceback (most recent call last):\n{''.join(frames)}{error}"


def states(fact):
    found = fact.answer.availability
    meanings = {"warns": found.warned, "present": found.present, "absent": found.absent, "none": -1}
    return [
        next(state for state, on in meanings.items() if on >> index & 1)
        for index in range(len(fact.names.releases))
    ]


@pytest.fixture
def front(visit, real_site):
    return visit((real_site / "index.html").as_uri())


def test_a_word_finds_names_packages_and_formats(front):
    wanted = {
        "load_model": ['[data-api="tensorflow.keras.models.load_model"]', "[data-subject=h5]"],
        "addons": ["[data-topic=package][data-subject=tensorflow-addons]"],
        "import tensorflow_addons as tfa": ["[data-subject=tensorflow-addons]"],
        "estimator": ['[data-api="tensorflow.estimator"] [data-tf="2.16.2"][data-state=absent]'],
        "model.fit(x, workers=2)": ['[data-api="tensorflow.keras.Model.fit(workers)"]'],
        "layers.Dense": ['[data-api="tensorflow.keras.layers.Dense"]'],
        "conv2dtr": ['a[href$="layers.Conv2DTranspose"]'],
        "HDF5": ["[data-topic=model][data-subject=h5]"],
        ".keras": ["[data-topic=model][data-subject=keras]"],
        "2.16": ['[data-topic=release][data-subject="2.16.2"]'],
        "tensorflow==2.15": ['[data-topic=release][data-subject="2.15.1"]'],
        "untracked slots": ["[data-topic=failure][data-subject=untracked-slots]"],
    }
    for text, selectors in wanted.items():
        ask(front, text)
        assert all(front.locator(f"#matches {each}").count() for each in selectors), text
    for text in ("zzzz", "hasOwnProperty.__proto__", "...", "KeyError: 'estimator'"):
        ask(front, text)
        assert front.inner_text("#matches") == "", text


def test_an_error_of_each_survey_leads_to_its_evidence(front):
    ask(front, raised(GROUPS, "keras/src/saving/saving_api.py"))
    assert "tf-keras (TF_USE_LEGACY_KERAS=1), every time" in front.inner_text("[data-model]")
    front.click("[data-model] h3 a")
    expect(front.locator(":target")).to_contain_text("passed to DepthwiseConv2D")

    front.go_back()
    ask(front, "AttributeError: module 'tensorflow' has no attribute 'log'")
    assert "use tensorflow.math.log" in front.inner_text("[data-api]")
    front.click("[data-api] h3 a")
    expect(front.locator("#answer h2")).to_have_text("tensorflow.log")


def test_an_error_gets_no_answer_that_the_terminal_would_not_give(front):
    """Errors from public threads, alone and as another library's; and some that look alike."""
    sample = (CHECKOUT / "benchmarks/errors/working.jsonl").read_text(encoding="utf-8")
    errors = [json.loads(line)["error"] for line in sample.splitlines()]
    logs = [*errors, *(raised(error, "torch/nn/module.py") for error in errors)]
    logs += [
        raised(NO_ENGINE, "tensorflow_addons/utils/types.py"),
        raised(NO_ENGINE, "another/types.py"),
        raised(GROUPS, "keras/src/layers/layer.py"),
        "ValueError: File format not supported: filepath=a.pkl. Keras 3 only supports V3 `.keras`"
        " files and legacy H5 format files (`.h5` extension).",
        "AttributeError: module 'tensorflow' has no attribute 'logé'",
        "AttributeError: module 'tensorflow' has no attribute 'log...",
        "AttributeError: partially initialized module 'tensorflow' has no attribute 'log'",
        "ImportError: cannot import name 'ops' from 'keras' (/home/me/app/keras/__init__.py)",
    ]
    ask(front, "anything")
    diagnoser, kinds = Diagnoser(Suite(bundled_root())), set()
    for log, cards in zip(logs, front.evaluate(READ_CARDS, logs), strict=True):
        if not cards:
            continue
        found = diagnoser.diagnose([log])
        matches = {(each.match.repro, each.match.confidence) for each in found.matches}
        facts = {(tell(fact).kind, fact.subject): fact for fact in found.facts}
        for card in cards:
            kind, subject = card["about"]
            kinds.add(kind)
            if kind == "repro":
                assert (subject, card["confidence"]) in matches, log
                continue
            assert (fact := facts.get((kind, subject))), log
            assert set(card["lines"]) <= set(tell(fact).summary.replace("`", "").split("\n")), log
            assert card["states"] == (states(fact) if isinstance(fact, NameFact) else []), log
    assert kinds >= {"api", "package", "model"}


def test_what_is_asked_stays_text_and_out_of_the_address(visit, real_site):
    markup = '<img src=x onerror="window.hit=1">'
    address = (real_site / "index.html").as_uri()
    page = visit(f"{address}#ask={quote(f'tf.log({markup})')}")
    expect(page.locator("#matches [data-api]")).to_be_visible()
    ask(page, f"AttributeError: module 'tensorflow' has no attribute 'log'{markup}")
    assert page.locator("main img").count() == 0
    assert (page.evaluate("window.hit"), page.url) == (None, address)


def test_the_record_is_loaded_when_it_is_first_asked_and_again_after_a_fault(front, real_site):
    scripts = front.evaluate("[...document.scripts].map(script => script.getAttribute('src'))")
    assert sum((real_site / name).stat().st_size for name in scripts) < 20_000

    topics = real_site / "assets/topics.js"
    away = topics.rename(topics.with_suffix(".away"))
    try:
        ask(front, "addons")
    finally:
        away.rename(topics)
    assert "could not be loaded" in front.inner_text("#diagnosis")
    front.fill("[name=q]", "tfmot")
    front.click("#ask-instead")
    expect(front.locator("[data-subject=tensorflow-model-optimization]")).to_be_visible()
