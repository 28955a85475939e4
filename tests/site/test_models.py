"""The site's grids of saved models, in a real browser."""

import re

from playwright.sync_api import expect

from tests.site.test_browser import PHONE


def test_a_cell_leads_to_its_error_and_the_way_out(visit, real_site):
    page = visit((real_site / "models.html").as_uri(), viewport=PHONE)
    page.get_by_role("link", name="H5", exact=True).click()
    page.get_by_label("2.15.1 to 2.16.2").click()
    expect(page.locator(":target")).to_contain_text("passed to DepthwiseConv2D: {'groups': 1}")
    expect(page.locator(":target")).to_contain_text("Works: tf-keras")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_every_cell_has_a_link_and_a_silent_difference_needs_no_colour_or_key(visit, real_site):
    page = visit("about:blank")
    for path in (real_site / "models").glob("*.html"):
        page.goto(path.as_uri())
        cells = page.eval_on_selector_all(
            "td.cell a",
            """cells => cells.map(cell => [
                cell.textContent, cell.ariaLabel, document.querySelector(cell.hash) !== null])""",
        )
        assert len(cells) > 100
        for text, label, is_linked in cells:
            assert is_linked and ("wrong" in text) == ("silently different" in label), label
            assert re.fullmatch(r"all work |(\d+ fails? )?(\d+ wrong )?", text), text


def test_tab_stops_once_in_a_row_and_the_arrows_move_along_it(visit, real_site):
    page = visit((real_site / "models/h5.html").as_uri())
    page.get_by_label("2.6.5 to 2.6.5").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert page.get_attribute(":focus", "aria-label").startswith("2.7.4 to 2.8.4")


def test_the_upgrade_view_links_each_format(visit, real_site):
    page = visit(f"{(real_site / 'upgrade.html').as_uri()}?from=2.13&to=2.15")
    page.locator("#models").get_by_role("link", name=".keras", exact=True).click()
    expect(page.locator(":target")).to_contain_text("but received 0 variables")
