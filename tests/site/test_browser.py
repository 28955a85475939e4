"""The built site, used in a real browser."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.features.diagnose import cases
from tests.features.diagnose.test_patterns import PORTABLE, TEXTS
from tests.site.browsers import ask
from tests.support.records import UPGRADE
from tfrepro.features.diagnose.cleaning import WRAP
from tfrepro.features.diagnose.sources.patterns import for_browser, for_python

PAGES = ["index.html", "upgrade.html", "changes.html", "data.html", "failures/markup.html"]
PHONE = {"width": 360, "height": 700}


def repros(page, within):
    return page.locator(f"{within} [data-repro]:visible").evaluate_all(
        "all => all.map(one => one.dataset.repro)"
    )


def row(page, repro, device="cpu"):
    return page.locator(f"[data-device={device}] [data-repro={repro}]")


def test_the_grid_shows_without_javascript_and_without_colour(visit, site):
    page = visit((site / "index.html").as_uri(), java_script_enabled=False)
    marks = {
        name: "".join(row(page, name).locator(".cell").all_inner_texts())
        for name in ("stays", "turns-other", "gone", "never-run", "stale")
    }
    assert list(marks.values()) == ["≈✕✕✕", "✕✕!!", "✕✕✕–", "✕✕✕?", "✓✓✓↻"]
    assert row(page, "breaks", "gpu").locator(".cell").all_inner_texts() == list("???✓")
    edges = row(page, "breaks").locator(".edge").all_inner_texts()
    assert edges == ["keras 2.10.0 (with TF 2.10.0)", "not fixed as of 2.11"]
    assert not page.locator("#filters").is_visible()


def test_filters_combine_and_are_kept_in_the_address(visit, site):
    page = visit((site / "index.html").as_uri())
    page.select_option("[name=device]", "cpu")
    page.select_option("[name=release]", "2.9")
    page.select_option("[name=library]", "core")
    page.check("[name=open]")
    wanted = ["gone", "never-run", "stays", "turns-other"]
    assert repros(page, "main") == wanted
    assert page.url.endswith("?library=core&release=2.9&device=cpu&open=1")
    page.reload()
    assert repros(page, "main") == wanted
    assert page.inner_text("#shown") == "4 of 14 failures"

    page.click("#clear")
    page.select_option("[name=kind]", "leak")
    assert set(repros(page, "main")) == {"leaks"}
    page.fill("[name=q]", "no such thing")
    assert page.locator("#nothing").is_visible()


def test_a_cell_leads_by_keyboard_to_its_evidence(visit, site):
    page = visit((site / "index.html").as_uri() + "?library=core&release=nonsense")
    row(page, "breaks").locator("th a").focus()
    for key in ("ArrowDown", "End", "ArrowLeft", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/failures/breaks.html#cpu-default-2.10.1")
    evidence = page.inner_text("tr:target")
    assert "numpy\xa01.23.5" in evidence
    assert "tfrepro run breaks --tf 2.10.1 --check" in evidence
    assert "works on 2.10–2.11" in page.inner_text("#workarounds").lower()
    assert "ValueError: boom" in page.inner_text("#errors")
    assert "Bisected between TensorFlow 2.9.4 and 2.10.0" in page.inner_text("#cause")
    assert "keras goes from 2.9.0 to 2.10.0" in page.inner_text("#cause")
    assert "def reproduce():" in page.inner_text("#script")
    page.click("tr:target a")
    assert "six==1.16.0" in page.inner_text("pre")


def test_the_upgrade_view_agrees_with_compare_under_a_sub_path(visit, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            page = visit(f"http://127.0.0.1:{server.server_port}/{site.name}/")
            page.click("nav >> text=Upgrade")
            page.wait_for_load_state()
            page.select_option("[name=from]", "2.8")
            page.reload()
        finally:
            server.shutdown()
    assert page.url.endswith("upgrade.html?from=2.8&to=2.11&device=cpu")
    shown = {effect: repros(page, f"#{effect}") for effect in UPGRADE}
    assert shown == UPGRADE | {"stays": ["markup", "stays"]}
    assert "Workaround: Go round it." in page.inner_text("#breaks")
    page.check("[name=variants]")
    assert "leaks" in repros(page, "#unmeasured")


def test_markup_stays_text_on_every_page(visit, site):
    page = visit((site / "index.html").as_uri())
    for name in ("index.html", "upgrade.html", "changes.html", "failures/markup.html"):
        page.goto((site / name).as_uri())
        if name == "index.html":
            ask(page, "<img src=x> ValueError: boom")
            assert "markup" in repros(page, "#matches")
        assert '<img src=x onerror="window.hit=1"></script></pre>]]> a | b & {{ 7 * 7 }}' in (
            page.inner_text("main")
        )
        assert page.locator("main img, a[href^=javascript]").count() == 0
        assert page.evaluate("window.hit") is None


def test_no_page_is_wider_than_a_phone(visit, site, real_site):
    page = visit((site / "index.html").as_uri(), viewport=PHONE)
    real = ["index.html", "upgrade.html", "failures/untracked-slots.html"]
    for path in [*(site / name for name in PAGES), *(real_site / name for name in real)]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1400, "height": 700}])
def test_the_header_stays_in_view_and_above_its_columns(visit, real_site, viewport):
    page = visit((real_site / "index.html").as_uri(), viewport=viewport)
    last = row(page, "untracked-slots").locator("tr").first.locator(".cell").last
    last.scroll_into_view_if_needed()
    header = page.locator("[data-device=cpu] thead")
    assert header.bounding_box()["y"] == 0
    above = header.locator(".cell").last.bounding_box()["x"]
    assert above == pytest.approx(last.bounding_box()["x"], abs=1)


def test_release_headings_stand_apart_and_every_link_of_the_bar_shows(visit, real_site):
    gaps = """heads => heads.map(head => head.getBoundingClientRect())
        .map((box, i, all) => i ? box.left - all[i - 1].right : 99)"""
    page = visit((real_site / "index.html").as_uri())
    # The narrowest of each layout. A phone's headings are turned on their side.
    for width, least in ((375, 4), (761, 8), (1181, 8)):
        page.set_viewport_size({"width": width, "height": 700})
        heads = page.locator("[data-device=cpu] thead .cell span")
        assert min(heads.evaluate_all(gaps)) >= least, width
        assert page.eval_on_selector(".bar nav", "nav => nav.scrollWidth <= nav.clientWidth")


def test_the_theme_follows_the_system_until_it_is_switched(visit, site):
    page = visit((site / "index.html").as_uri(), color_scheme="dark")

    def brightness():
        return int(
            re.search(r"\d+", page.evaluate("getComputedStyle(document.body).background"))[0]
        )

    assert brightness() < 50
    page.click("#theme")
    page.reload()
    assert brightness() > 200


def test_the_box_shows_every_cause_of_a_shared_message_or_else_suggests_bisect(visit, real_site):
    page = visit((real_site / "index.html").as_uri())
    page.keyboard.press("/")
    page.keyboard.insert_text(cases.read("pytest-colour-2.13"))
    page.wait_for_selector("#matches article")
    assert repros(page, "#matches") == list(cases.UNTRACKED)
    assert page.inner_text("#matches").count("Tell by:") == 4
    ask(page, cases.read("unrelated-matmul-2.13"))
    assert repros(page, "#matches") == []
    assert "tfrepro bisect" in page.inner_text("#diagnosis")


def test_a_pattern_that_is_not_left_out_finds_in_the_browser_what_it_finds_in_python(visit):
    texts = [*TEXTS, *(text[:at] + WRAP + text[at:] for text in TEXTS for at in (1, 2))]
    in_browser = visit("about:blank").evaluate(
        "([sources, texts]) => sources.map(s => texts.map(t => RegExp(s, 'u').exec(t)?.[0]))",
        [[for_browser(p).source for p in PORTABLE], texts],
    )
    found = [[re.search(for_python(p).source, text) for text in texts] for p in PORTABLE]
    assert in_browser == [[match and match[0] for match in row] for row in found]


def test_the_box_works_without_the_patterns_that_are_left_out(visit, tfrepro):
    patterns = {"flag": "(?i)boom", "reference": r"(x)?boom\1", "lines": r"boom(\n\w+)+!"}
    for name, pattern in patterns.items():
        tfrepro.add(name, "pass", f"title = 't'\nraises = 'E'\nmatch = '{pattern}'")
    assert tfrepro("site", tfrepro.root / "out").stderr.count("the site leaves out") == 2
    page = visit((tfrepro.root / "out" / "index.html").as_uri())
    ask(page, "boom\nand\nbust!")
    assert repros(page, "#matches") == ["lines"]
