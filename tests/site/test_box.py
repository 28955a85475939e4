"""The front page's box, in a real browser."""

import json
import os
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.features.diagnose.cases import CASES, MANGLINGS, answers_in, raised
from tests.site.browsers import ask
from tests.support.sandbox import CHECKOUT
from tfrepro.features.diagnose.diagnosis import diagnose_log
from tfrepro.features.diagnose.table import RuleTable
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.surveys.api.availability import look_up
from tfrepro.record.surveys.rewrites.offers import in_words
from tfrepro.site.box.machines import TERMINAL_ONLY

GROUPS = "ValueError: Unrecognized keyword arguments passed to DepthwiseConv2D: {'groups': 1}"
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


def answers_on(cards):
    """Write the box's cards as the file of cases writes answers."""
    answers = []
    for card in cards:
        kind, subject = card["about"]
        answers.append(f"{card['confidence'] if kind == 'repro' else kind} {subject}")
    return sorted(answers)


@pytest.fixture(scope="module")
def table():
    return RuleTable(Record(Suite(bundled_root())))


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
    front.wait_for_url("**/models/*")
    expect(front.locator(":target")).to_contain_text("passed to DepthwiseConv2D")

    front.go_back()
    ask(front, "AttributeError: module 'tensorflow' has no attribute 'log'")
    assert "use tensorflow.math.log" in front.inner_text("[data-api]")
    front.click("[data-api] h3 a")
    expect(front.locator("#answer h2")).to_have_text("tensorflow.log")


def test_a_line_about_the_machine_gets_the_terminal_s_advice(front, table):
    log = "E tensorflow/core: CUDA driver version is insufficient for CUDA runtime version"
    ask(front, log)
    (fact,) = diagnose_log([log], table).facts
    assert fact.action in front.inner_text("[data-machine=driver]")


def test_every_case_gets_its_answers(front):
    ask(front, "anything")
    shown = front.evaluate(READ_CARDS, [case.log for case in CASES])
    answers = {case.log: answers_on(cards) for case, cards in zip(CASES, shown, strict=True)}
    assert answers == {case.log: case.answers_in_the_box for case in CASES}


def test_the_box_and_the_terminal_agree_on_every_log(front, table):
    """Real logs in every mangling, and errors from public threads in three settings."""
    logs = [mangle(case.log) for case in CASES if case.file for mangle in MANGLINGS.values()]
    sample = (CHECKOUT / "benchmarks/errors/working.jsonl").read_text(encoding="utf-8")
    for line in sample.splitlines():
        error = json.loads(line)["error"]
        logs += [error, raised(error, "torch/nn/module.py"), raised(error, "keras/saving/api.py")]
    ask(front, "anything")
    differing = {}
    for log, cards in zip(logs, front.evaluate(READ_CARDS, logs), strict=True):
        result = diagnose_log([log], table)
        # The box may lack an answer only if the file of cases says so, for this very error.
        excused = [answer for case in CASES if case.log in log for answer in case.terminal_only]
        # These kinds are read from sources that the site does not carry.
        for fact in result.facts:
            if fact.kind in ("library", "python", "message") or fact.subject in TERMINAL_ONLY:
                excused.append(f"{fact.kind} {fact.subject}")
        expected = [each for each in answers_in(result) if each not in excused]
        if answers_on(cards) != expected:
            differing[log] = (answers_on(cards), expected)
        facts = {(fact.kind, fact.subject): fact for fact in result.facts}
        for card in cards:
            if fact := facts.get(tuple(card["about"])):
                lines = fact.summary.replace("`", "").split("\n")
                fixes = [f"Fix: {in_words(fix)} Before and after" for fix in fact.fixes]
                lines = [*(fix.replace("`", "") for fix in fixes), *lines]
                if fact.kind == "machine":
                    # The box gives the answer for a log that shows no versions.
                    assert card["lines"][-1] == "This was not run.", log
                elif fact.kind == "api":
                    assert set(card["lines"]) <= set(lines), log
                else:
                    assert card["lines"] == lines, log
    assert not differing, "\n".join(f"{log[-150:]!r}: {each}" for log, each in differing.items())


@pytest.mark.parametrize(
    ("error", "name", "keyword"),
    [
        ("AttributeError: module 'tensorflow' has no attribute 'log'", "tensorflow.log", None),
        ("Argument(s) not recognized: {'lr': 0.1}", "tensorflow.keras.optimizers.Adam", "lr"),
    ],
)
def test_a_name_is_marked_on_each_release_as_the_survey_has_it(front, table, error, name, keyword):
    ask(front, "anything")
    [[card]] = front.evaluate(READ_CARDS, [error])
    names = table.record.names
    found = look_up(names, name, keyword)
    states = dict.fromkeys(names.releases, "none")
    for state, on in (
        ("absent", found.absent),
        ("present", found.present),
        ("warns", found.warned),
    ):
        states.update(dict.fromkeys(names.listed(on), state))
    assert card["states"] == list(states.values())


def test_what_is_asked_stays_text_and_out_of_the_address(visit, real_site):
    markup = '<img src=x onerror="window.hit=1">'
    address = (real_site / "index.html").as_uri()
    page = visit(f"{address}#ask={quote(f'tf.log({markup})')}")
    expect(page.locator("#matches [data-api]")).to_be_visible()
    ask(page, f"AttributeError: module 'tensorflow' has no attribute 'log'{markup}")
    assert page.locator("main img").count() == 0
    assert (page.evaluate("window.hit"), page.url) == (None, address)


def test_the_data_is_loaded_when_first_asked_and_again_after_a_fault(visit, real_site, tmp_path):
    # A copy, since this test takes a file away while other tests read the site.
    copy = shutil.copytree(real_site, tmp_path / "site", copy_function=os.link)
    front = visit((copy / "index.html").as_uri())
    scripts = front.evaluate("[...document.scripts].map(script => script.getAttribute('src'))")
    assert sum((copy / name).stat().st_size for name in scripts) < 20_000

    topics = copy / "assets/topics.js"
    away = topics.rename(topics.with_suffix(".away"))
    try:
        ask(front, "addons")
    finally:
        away.rename(topics)
    assert "could not be loaded" in front.inner_text("#diagnosis")
    front.fill("[name=q]", "tfmot")
    front.click("#ask-instead")
    expect(front.locator("[data-subject=tensorflow-model-optimization]")).to_be_visible()
