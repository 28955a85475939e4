import datetime
import json
import os

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tests.site.browsers import chromium_path
from tests.support import bundled
from tests.support.records import DAY, add_recorded, add_upgrade_rows, record
from tests.support.sandbox import CHECKOUT, Sandbox
from tfrepro.project.catalogue.script import read_script
from tfrepro.project.suite import Suite
from tfrepro.record.format import Cause, Edge, RowEdges
from tfrepro.record.store import Store

MARKUP = '<img src=x onerror="window.hit=1"></script></pre>]]> a | b & {{ 7 * 7 }} \x1b[31m\x07'


@pytest.fixture(scope="session")
def browser(processes):
    if not (path := chromium_path()):
        pytest.skip("these tests need Chromium on PATH, such as Debian's `chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if any script or request of that page fails."""
    contexts, problems = [], []

    def visit(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda got: got.status < 400 or problems.append(got.url))
        page.goto(address)
        return page

    yield visit
    seen = list(problems)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture(scope="session")
def site(tmp_path_factory, shared_index):
    """The site of a suite that has a row of every sort."""
    root = tmp_path_factory.mktemp("suite")
    cache = bundled.new_cache(tmp_path_factory.mktemp("cache"))
    tfrepro = Sandbox.with_stand_in(root, shared_index, cache)
    paths = add_upgrade_rows(root)
    record(root, paths["breaks"], "...p", device="gpu")

    variant = "kind = 'leak'\n[[tool.tfrepro.variants]]\nname = 'old'\nwith = ['six==1.0']"
    record(
        root, add_recorded(root, "leaks", "pppp", variant, library="data"), "ff..", variant="old"
    )

    source = "source = 'javascript:window.hit=1'"
    title = json.dumps(MARKUP)
    hostile = add_recorded(root, "markup", "pppp", source, library="a <b> & c", title=title)
    later = DAY + datetime.timedelta(days=1)
    record(root, hostile, "ffff", detail=MARKUP, excerpt=MARKUP, date=later)

    cause = Cause(package="keras", before="2.9.0", after="2.10.0")
    edge = Edge(kind="appeared", before="2.9.4", after="2.10.0", cause=cause)
    edges = RowEdges(script=read_script(paths["breaks"]).digest, date=DAY, edges=(edge,))
    Store(Suite(root, writable=True)).write_edges("breaks", edges)

    out = root / "served" / "a sub-path"
    assert tfrepro("site", out, "--url", "https://example.org/table").status == 0
    return out


@pytest.fixture(scope="session")
def real_site(tmp_path_factory, processes):
    """The site of the bundled suite. Parallel workers share it, so no test may change it."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    out, is_built = folder / "bundled site", folder / "bundled site.built"
    with FileLock(folder / "bundled site.lock"):
        if not is_built.exists():
            result = Sandbox(CHECKOUT, None)("site", out)
            assert (result.status, result.stderr) == (0, "")
            is_built.touch()
    return out
