import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome")


def chromium_path():
    return next(filter(None, map(shutil.which, NAMES)), None)
