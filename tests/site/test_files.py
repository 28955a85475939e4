import json
import os
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.support.records import add_recorded
from tfrepro.errors import InputError
from tfrepro.site import folder

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.mark.parametrize("which", ["site", "real_site"])
def test_every_link_is_relative_and_leads_somewhere(request, which, processes):
    """Only links to upstream may point away, so no page needs a CDN or a fixed path."""
    root = request.getfixturevalue(which)
    pages = {path: path.read_text(encoding="utf-8") for path in root.rglob("*.html")}
    ids = {path: set(re.findall(r' id="([^"]*)"', text)) for path, text in pages.items()}
    files = {path for path in root.rglob("*") if path.is_file()}
    for path, text in pages.items():
        for link in set(re.findall(r' (?:href|src)="([^"]*)"(?! rel="noreferrer")', text)):
            parts = urlsplit(unescape(link))
            assert not parts.scheme and not parts.path.startswith("/"), link
            target = path
            if parts.path:
                target = Path(os.path.normpath(path.parent / unquote(parts.path)))
            assert target in files, (path, link)
            assert not parts.fragment or parts.fragment in ids[target], (path, link)


def test_the_data_follows_its_schema(site):
    data, schema = (json.loads((site / f"data{x}.json").read_bytes()) for x in ("", ".schema"))
    jsonschema.validate(data, schema)
    assert data["last_complete_run"] == "2026-03-02"
    rows = {failure["repro"]: failure["rows"] for failure in data["failures"]}
    assert [(row["device"], list(row["cells"])[-1]) for row in rows["breaks"]] == [
        ("cpu", "2.11.0"),
        ("gpu", "2.11.0"),
    ]
    assert rows["stale"][0]["stale"] == ["2.11.0"]
    rows["breaks"][0]["cells"]["2.8.1"]["verdict"] = "fine"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, schema)


def test_the_feed_has_an_entry_for_each_change_and_keeps_markup_as_text(site):
    entries = ElementTree.parse(site / "feed.xml").findall("entry", ATOM)
    assert len({entry.findtext("id", namespaces=ATOM) for entry in entries}) == len(entries) == 4
    assert entries[0].findtext("title", namespaces=ATOM) == "markup on 2.8.1: pass → fail"
    assert entries[0].findtext("summary", namespaces=ATOM).startswith("<img src=x")
    link = entries[0].find("link", ATOM).get("href")
    assert link == "https://example.org/table/failures/markup.html"


def test_a_rebuild_removes_its_own_old_pages_and_nothing_else(tfrepro):
    path = add_recorded(tfrepro.root, "boom", "ffpp")
    tfrepro.write("out/CNAME", "example.org")
    assert tfrepro("site", "out").status == 0
    assert (tfrepro.root / "out/failures/boom.html").exists()
    path.unlink()
    assert tfrepro("site", "out").status == 0
    assert not (tfrepro.root / "out/failures/boom.html").exists()
    assert (tfrepro.root / "out/CNAME").exists()


def test_a_file_that_took_the_place_of_a_page_is_neither_replaced_nor_removed(tmp_path):
    folder.write_folder(tmp_path, {"index.html": "first", "old.html": "first"})
    (tmp_path / "old.html").write_text("mine")
    folder.write_folder(tmp_path, {"index.html": "second"})
    assert (tmp_path / "old.html").read_text() == "mine"

    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match=r"index\.html: was not written by tfrepro"):
        folder.write_folder(tmp_path, {"index.html": "third"})
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize("out", ["mine", "mine/index.html"])
def test_somebody_elses_file_is_never_overwritten(tfrepro, out):
    tfrepro.write("mine/index.html", "my own page")
    before = tfrepro.snapshot()
    result = tfrepro("site", out)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert tfrepro.snapshot() == before


def test_a_record_with_a_release_never_run_in_full_claims_no_complete_run(cold):
    add_recorded(cold.root, "boom", "fff.")
    cold("site", "out")
    page = (cold.root / "out/index.html").read_text(encoding="utf-8")
    assert "complete run" not in page
    assert "Nothing has been run on a GPU" in page


def test_the_data_has_the_three_surveys(real_site):
    data = json.loads((real_site / "data.json").read_bytes())
    present = {name: group["present"] for group in data["api"]["groups"] for name in group["names"]}
    assert present["tensorflow.estimator"][-1] == "2.15.1"
    assert present["tensorflow.constant"] == data["api"]["releases"]
    versions = {each["package"]: each["versions"] for each in data["packages"]}
    assert versions["tensorflow-probability"]["0.24.0"]["2.16.2"] == "keras-2"
    (h5,) = (route for route in data["models"] if route["route"] == "h5")
    (outcome,) = (each for each in h5["outcomes"] if ["2.15.1", "2.16.2"] in each["pairs"])
    assert any("depthwise" in each["models"] for each in outcome["obstacles"])


def test_the_bundled_site_says_that_its_labels_are_model_labelled(real_site):
    for page in ("index.html", "failures/untracked-slots.html"):
        assert "model-labelled" in (real_site / page).read_text()


@pytest.mark.parametrize("flag", ["--url", "--repository"])
def test_an_address_with_a_token_is_not_published(cold, flag):
    result = cold("site", "out", flag, "https://me:hunter2@example.org/tfrepro")
    assert result.status == 2 and "would publish" in result.stderr
    assert "hunter2" not in result.stderr and not (cold.root / "out").exists()
