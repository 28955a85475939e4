"""The site's lookup of names, in a real browser."""

import random

from playwright.sync_api import expect

from tests.site.test_browser import PHONE
from tfrepro.project.suite import Suite, bundled_root
from tfrepro.record.surveys.api import calls
from tfrepro.record.surveys.api.availability import look_up
from tfrepro.record.surveys.api.names import Names
from tfrepro.record.surveys.api.public import PublicNames


def test_a_name_is_looked_up_with_a_small_part_of_the_survey(visit, real_site):
    page = visit((real_site / "names.html").as_uri(), viewport=PHONE)
    page.fill("[name=q]", "from tensorflow import log")
    expect(page.locator("#answer")).to_contain_text("use tensorflow.math.log")
    assert page.locator("[data-state=present]").all_inner_texts() == ["1.15\n✓"]
    assert page.locator("script[src^='names/']").count() <= 5
    page.fill("[name=q]", "model.fit(x, y, workers=2)")
    expect(page.locator("#answer h2")).to_have_text("tensorflow.keras.Model.fit(workers)")
    assert page.get_attribute("[data-tf='2.16.2']", "data-state") == "absent"
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.fill("[name=q]", "<img src=x>")
    expect(page.locator("#answer")).to_contain_text("Write the whole name")


def test_the_page_and_the_terminal_agree(visit, real_site):
    names, chance = Names.of(Suite(bundled_root())), random.Random(1)
    modules = [*sorted(PublicNames(names).modules), *sorted(names.subjects("imports"))[::10]]
    modules += ["tensorflow.keras.layers", "keras.optimizers"] * 200
    asked = []
    for dotted in chance.sample(modules, 300):
        for _ in range(chance.randint(1, 2)):
            dotted += f".{chance.choice(sorted(names.names_in(names.lookup(dotted))) or 'x')}"
        keywords = [None, "lr", *sorted(calls.parameters(names, names.lookup(dotted)))[:2]]
        asked.append((dotted, chance.choice(keywords)))
    in_browser = visit((real_site / "names.html").as_uri()).evaluate(
        """asked => Promise.all(asked.map(([name, keyword]) => Promise.all(
            NAMES.releases.map(async (_, i) => (await new Survey(i).judge(name, keyword))[0]))))""",
        asked,
    )
    for (dotted, keyword), states in zip(asked, in_browser, strict=True):
        found = look_up(names, dotted, keyword)
        meanings = {"warns": found.warned, "present": found.present}
        meanings |= {"absent": found.absent | found.out_of_reach, "none": names.everywhere}
        here = [next(s for s, on in meanings.items() if on >> i & 1) for i in range(len(states))]
        assert states == here, (dotted, keyword)


def test_the_upgrade_view_links_each_lost_name(visit, real_site):
    page = visit(f"{(real_site / 'upgrade.html').as_uri()}?from=2.12&to=2.16")
    page.click("#removed summary")
    page.locator("#removed a", has_text="estimator").first.click()
    expect(page.locator("#answer h2")).to_have_text("tensorflow.estimator")
