"""The pages of the behaviour survey, in a real browser."""

import json
from types import SimpleNamespace

import jsonschema
import pytest
from playwright.sync_api import expect

from tests.record.behaviour.made_up import call, confirmed
from tests.site.browsers import ask
from tests.site.conftest import MARKUP
from tests.site.test_browser import PHONE
from tfrepro.record.surveys.behaviour import describing
from tfrepro.record.surveys.behaviour.change import ChangeDetails
from tfrepro.record.surveys.behaviour.pages import BehaviourPages, ShownChange
from tfrepro.site import pages

HARD_SIGMOID = "keras.activations.hard_sigmoid()"


@pytest.fixture
def made_up(tmp_path, visit):
    """Write only the survey's pages, for some made-up cases, and open the first change's."""

    def made_up(histories, script="pass\n", failures=()):
        findings = confirmed(histories)
        overview, details = describing.overview(findings), describing.details(findings)
        changes = []
        for change in overview.changes:
            with_script = ChangeDetails(script=script, cases=details[change.id].cases)
            changes.append(ShownChange(change, with_script, overview.setups))
        behaviour = BehaviourPages(overview, changes)
        site = SimpleNamespace(columns=[], platform="", last_complete_run=None, failures=failures)
        site.is_bundled = False
        unused = ("packages", "names", "models", "fixes_for", "releases", "rules")
        surveys = SimpleNamespace(behaviour=behaviour, **dict.fromkeys(unused))
        templates, files = pages._templates(site, surveys), pages._static()
        templates.globals.update(publication=pages.Publication("", False, ""))
        for page in behaviour.pages():
            place = {"root": "../" * page.path.count("/"), "path": page.path, "menu": {}}
            files[page.path] = templates.get_template(page.template).render(**place, **page.values)
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text, encoding="utf-8")
        return visit((tmp_path / changes[0].page).as_uri(), viewport=PHONE)

    return made_up


def test_a_page_begins_with_the_answer_and_shows_every_set_up(made_up):
    page = made_up({call("Dense"): ["1", "2", "2", "ValueError: no", "2"]})
    assert page.inner_text("#verdict") == (
        "In TensorFlow 2.16.2 with Keras 3.0.5, “output” goes from 1 to 2, with no error."
        " It gives the new result up to TensorFlow 2.16.2 with Keras 3.4.1."
        " No later set-up was seen to give the old result."
        " It gives the new result again on TensorFlow 2.18.0.dev20240901 with Keras 3.7.0.dev1."
    )
    labels = page.locator("#history tbody th").all_inner_texts()
    assert labels == ["The old result", "The new result", "Raises", "The new result"]
    assert page.locator("#history .setup").count() == 5


def test_values_titles_and_scripts_stay_text(made_up):
    markup = MARKUP.partition(" \x1b")[0]
    script = f"import os\n\n\ndef show():\n    return '''{markup}\n\n\n'''\n\n\nshow()\n"
    history = ["1", markup, f"ValueError: {markup}"]
    page = made_up({call("Dense", markup): history, call("Other", markup): history}, script)
    for part in ("h1", "#sides", "#history", "#cases"):
        assert markup in page.inner_text(part)
    assert page.text_content("#script pre") == script
    assert page.locator("main img").count() == 0
    page.click(".crumbs a")
    expect(page.locator("#shown")).to_have_text("2 of 2 changes")
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_page_links_the_failure_that_was_found_with_its_case(made_up):
    def failure(name, case):
        settings = SimpleNamespace(behaviour=case)
        return SimpleNamespace(repro=SimpleNamespace(id=name, title=name, settings=settings))

    dense = call("Dense")
    page = made_up({dense: ["1", "2"]}, failures=[failure("a", None), failure("b", dense.id)])
    assert page.locator(".row a").get_attribute("href") == "../failures/b.html"


def test_the_list_is_filtered_and_leads_to_a_script(visit, real_site):
    page = visit((real_site / "index.html").as_uri(), viewport=PHONE)
    page.click("nav >> text=Behaviour")
    page.wait_for_load_state()
    page.fill("[name=q]", "tf.keras.activations.hard_sigmoid")
    page.select_option("[name=kind]", "silent")
    page.reload()
    assert page.locator("[data-kind=error]:visible").count() == 0
    assert 0 < page.locator(".arrival li:visible").count() < 10
    page.get_by_role("link", name=HARD_SIGMOID, exact=True).first.click()
    expect(page.locator("#script")).to_contain_text("keras.activations.hard_sigmoid(")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_box_leads_from_a_name_and_from_an_error_to_the_change(visit, real_site):
    page = visit((real_site / "index.html").as_uri())
    ask(page, "tf.keras.activations.hard_sigmoid")
    assert HARD_SIGMOID in page.locator("[data-topic=behaviour] a").all_inner_texts()
    ask(page, "ValueError: You cannot `class_weight` and `sample_weight` at the same time.")
    page.click("[data-behaviour] h3 a")
    expect(page.locator("#sides")).to_contain_text("at the same time")


def test_the_data_and_the_upgrade_view_lead_to_pages_that_exist(real_site):
    data, schema = (json.loads((real_site / f"data{x}.json").read_bytes()) for x in ("", ".schema"))
    jsonschema.validate(
        data["behaviour"], {**schema["$defs"]["BehaviourData"], "$defs": schema["$defs"]}
    )
    addresses = {change["page"] for change in data["behaviour"]["changes"]}
    assert addresses == {f"behaviour/{path.name}" for path in (real_site / "behaviour").iterdir()}

    script = (real_site / "assets/verdicts.js").read_text(encoding="utf-8")
    hurts = json.loads(script.partition(" = ")[2].rstrip(";\n"))["hurts"]
    links = {risk["link"] for risk in hurts["items"] if risk["link"].startswith("behaviour/")}
    assert links and links <= addresses
