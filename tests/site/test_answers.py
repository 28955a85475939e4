"""Each page leads with its answer and its code, for a phone, a keyboard and a search engine."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

import tfrepro
from tests.support.records import add_recorded
from tests.support.sandbox import CHECKOUT
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.record import Record
from tfrepro.record.surveys.rewrites.facts import recorded_runs
from tfrepro.site.edits import Change, changes_between

SMALL_PHONE = {"width": 375, "height": 667}
# Each page, with a part of its first sentences and a part of its code.
ANSWERS = {
    "names/tensorflow.Session.html": ("gone from TensorFlow 2.0", "tf.compat.v1.Session()"),
    "names/tensorflow.ceil.html": ("gone from TensorFlow 2.0", "tf.math.ceil"),
    "names/tensorflow.ConfigProto.html": ("Write tf.compat.v1.ConfigProto", "v1.ConfigProto"),
    "names/tensorflow.app.html": ("which is untried", "tf.compat.v1.app"),
    "names/tensorflow.contrib.html": ("last release that has it is 1.15", "tfrepro repair"),
    "rewrites/optimizer-lr.html": ("Write learning_rate=", "SGD(learning_rate=0.05)"),
    "failures/slash-in-layer-name.html": ("Fails on 2.16", "_"),
    "failures/restore-before-build-lost.html": ("on one batch", "build_first=True"),
    "releases/2.15.html": ("Python 3.9 to 3.11", "numpy==1.26.4"),
    "packages/tensorflow-addons.html": ("With TensorFlow 2.15, use", "tensorflow-addons==0.23.0"),
    "upgrades/2.15-to-2.16.html": ("tf.keras becomes Keras 3", "--from 2.15 --tf 2.16"),
}


def text_of(path):
    return unescape(re.sub(r"<[^>]+>", "", path.read_text(encoding="utf-8")))


def test_the_answer_and_its_code_are_on_a_phone_s_first_screen_without_javascript(visit, real_site):
    page = visit("about:blank", viewport=SMALL_PHONE, java_script_enabled=False)
    for path, (answer, code) in ANSWERS.items():
        page.goto((real_site / path).as_uri())
        assert answer in page.inner_text(".lead"), path
        box = page.locator(".heading pre", has_text=code).last.bounding_box()
        assert box["y"] + box["height"] <= SMALL_PHONE["height"], path
        assert page.evaluate("document.documentElement.scrollWidth") == SMALL_PHONE["width"], path


def test_tab_and_enter_lead_from_a_question_to_its_page_and_the_focus_shows(visit, real_site):
    page = visit((real_site / "index.html").as_uri(), viewport=SMALL_PHONE)

    def tab_to(selector):
        for _ in range(20):
            page.keyboard.press("Tab")
            focused = page.locator(":focus")
            assert focused.evaluate("it => getComputedStyle(it).outlineStyle") == "solid"
            if focused.evaluate("(it, selector) => it.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to(".skip-link")
    page.keyboard.press("Enter")
    tab_to("#log")
    page.keyboard.insert_text("which numpy for tensorflow 2.15")
    box = page.locator("[data-pairing=numpy] pre").bounding_box()
    assert box["y"] + box["height"] <= SMALL_PHONE["height"]
    tab_to("[data-pairing] a")
    page.keyboard.press("Enter")
    page.wait_for_url("**/releases/2.15.html")
    tab_to(".heading .copy")


def test_an_edit_is_only_the_lines_that_change():
    before = "import a\n\nif x:\n    f(old)\n    g(old)\nend()\n"
    after = "import a\nimport b\n\nif x:\n    f(new)\n    g(new)\nend()\n"
    assert changes_between(before, after) == [
        Change("", "import b"),
        Change("f(old)", "f(new)"),
        Change("g(old)", "g(new)"),
    ]


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("tensorflow.log", "tf1-math"),
        ("tensorflow.image.resize_images", "tf1-compat"),
        ("tensorflow.keras.losses.mean_squared_error", "long-loss-names"),
        ("tensorflow.keras.Model.fit_generator", "fit-generator"),
        ("keras.layers.core", "layer-submodules"),
        ("keras.preprocessing.image.ImageDataGenerator", "image-preprocessing"),
    ],
)
def test_a_name_s_page_has_the_error_that_a_real_run_gave(real_site, name, example):
    runs = recorded_runs(Record(Suite(bundled_root())))
    real = [on["2.19.1"].before.error for key, on in runs.items() if key.startswith(f"{example}:")]
    page = (real_site / f"names/{name}.html").read_text(encoding="utf-8")
    derived = map(unescape, re.findall(r"</figcaption><pre>(.*?)</pre>", page))
    assert any(error.startswith(text) for text in derived for error in real)


def test_a_rule_s_page_has_the_error_without_its_edit(real_site):
    page = text_of(real_site / "rewrites/optimizer-lr.html")
    assert "ValueError: Argument(s) not recognized: {'lr': 0.05}" in page


def test_an_upgrade_s_page_lists_what_compare_lists_in_its_order(real_site, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    page = text_of(real_site / "upgrades/2.15-to-2.19.html")
    result = tfrepro.compare("2.15", "2.19")
    told = [event.headline for event in result.story] + [each.summary for each in result.common]
    assert len(told) > 20
    place = 0
    for sentence in told:
        place = page.index(sentence.replace("`", ""), place)


def test_every_page_has_a_description_and_says_how_to_install(real_site):
    for path in real_site.rglob("*.html"):
        page = path.read_text(encoding="utf-8")
        assert re.search(r'<meta name="description" content="[^"<`]{20,}">', page), path
        assert "pip install .</code>" in page and "is model-labelled" in page, path
    assert not (real_site / "sitemap.xml").exists()


def test_no_two_files_differ_only_in_case(real_site):
    paths = [str(path).lower() for path in real_site.rglob("*")]
    assert len(set(paths)) == len(paths)


def test_the_sitemap_lists_each_page_but_the_environments(site):
    listed = {each.text for each in ElementTree.parse(site / "sitemap.xml").findall("*/{*}loc")}
    pages = {path.relative_to(site).as_posix() for path in site.rglob("*.html")}
    wanted = {page for page in pages if not page.startswith("environments/")}
    assert listed == {f"https://example.org/table/{page}" for page in wanted}


def test_pages_link_the_manual_and_name_the_repository_when_told_of_them(tfrepro):
    add_recorded(tfrepro.root, "boom", "ffpp")
    flags = ("--manual", "--repository", "https://example.org/tfrepro.git")
    assert tfrepro("site", "out", *flags).status == 0
    page = (tfrepro.root / "out/failures/boom.html").read_text(encoding="utf-8")
    assert 'href="../manual/index.html"' in page
    assert "pip install git+https://example.org/tfrepro.git<" in page
    assert tfrepro("site", "out", "--repository", "example.org").status == 2


@pytest.mark.parametrize("name", ["keras.losses.MSE", "keras.preprocessing.image.random_shear"])
def test_the_code_on_a_names_page_is_about_that_name(real_site, name):
    page = (real_site / f"names/{name}.html").read_text()
    heading = re.sub(r"<[^>]+>", "", page.partition('<section id="errors">')[0])
    module, _, last = name.rpartition(".")
    assert f"from tensorflow.{module} import {last}" in heading
    assert "untried" not in page
