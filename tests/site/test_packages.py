"""The pages of the bundled package survey, in a real browser."""

import pytest

from tests.site.browsers import ask
from tests.site.test_browser import PHONE


def test_a_column_head_leads_to_its_release_and_on_to_a_package_s_error(visit, real_site):
    page = visit((real_site / "index.html").as_uri())
    page.locator("[data-device=cpu] thead").get_by_label("What goes with 2.15").click()
    assert page.inner_text("h1") == "What goes with TensorFlow 2.15"
    assert "to 0.23.0" in page.inner_text("#tensorflow-probability .heals")
    assert page.inner_text("#set ~ .code pre").startswith("tensorflow==2.15.1\n")

    page.click("#tensorflow-probability a")
    row = page.locator(".pairs tbody tr", has_text="0.24.0")
    assert row.get_by_label("2.16.2: works with TF_USE_LEGACY_KERAS=1").inner_text() == "K2"
    row.get_by_label("2.15.1: fails").click()
    assert "requires TensorFlow version" in page.inner_text(":target")


def test_the_box_and_the_upgrade_view_know_of_packages(visit, real_site):
    page = visit((real_site / "index.html").as_uri())
    error = "ModuleNotFoundError: No module named 'keras.src.engine'"
    ask(page, f'File "/x/tensorflow_addons/utils/types.py", line 29\n{error}')
    page.click("[data-package=tensorflow-addons] a")
    assert error in page.inner_text(":target")

    page = visit(f"{(real_site / 'upgrade.html').as_uri()}?from=2.15&to=2.16")
    assert "tensorflow-addons no longer works" in page.inner_text("#packages")


@pytest.mark.parametrize("name", ["packages.html", "releases/2.19.html", "packages/numpy.html"])
def test_the_pages_fit_a_phone(visit, real_site, name):
    page = visit((real_site / name).as_uri(), viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
