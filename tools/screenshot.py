"""Retakes the README's picture of the site: `python -m tools.screenshot`. It needs Chromium."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.site.browsers import chromium_path

ROOT = Path(__file__).parents[1]

with TemporaryDirectory() as site, sync_playwright() as playwright:
    subprocess.run([sys.executable, "-m", "tfrepro", "site", site], cwd=ROOT, check=True)
    browser = playwright.chromium.launch(executable_path=chromium_path())
    page = browser.new_page(viewport={"width": 1440, "height": 1000}, device_scale_factor=1.25)
    page.goto(Path(site, "index.html").as_uri() + "?library=keras2")
    page.screenshot(path=ROOT / "docs" / "images" / "site.png")
