"""The pages of the rewrite rules, and the links to them."""

from playwright.sync_api import expect

from tests.site.browsers import ask


def test_a_rule_has_a_page_that_its_list_and_its_repro_link(real_site):
    page = (real_site / "rewrites/weights-suffix.html").read_text()
    assert page.index("End the file") < page.index('id="before"') < page.index('id="after"')
    assert "On TensorFlow 2.16 to 2.22." in page.partition('id="proved"')[2]
    assert "rewrites/weights-suffix.html" in (real_site / "rewrites.html").read_text()
    failure = (real_site / "failures/weights-suffix-refused.html").read_text()
    assert failure.index("../rewrites/weights-suffix.html") < failure.index('id="workarounds"')


def test_a_name_and_an_error_lead_with_the_fix(visit, real_site):
    page = visit((real_site / "names.html").as_uri())
    page.fill("[name=q]", "keras.optimizers.Adam(lr)")
    expect(page.locator(".fix a")).to_have_attribute("href", "rewrites/optimizer-lr.html")
    page = visit((real_site / "index.html").as_uri())
    ask(page, "AttributeError: module 'numpy' has no attribute 'product'")
    expect(page.locator(".fix a")).to_have_attribute("href", "rewrites/numpy-functions.html")
