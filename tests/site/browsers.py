import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome")


def chromium_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def ask(page, text):
    """Put text in the front page's box, and wait for the answer."""
    page.fill("#log", text)
    page.wait_for_selector("#matches[aria-busy=false]", state="attached")
