"""Locates the system's Chromium, to avoid downloading Playwright's build."""

import shutil

# The headless shell is preferred, because it opens a page in less than half the time.
EXECUTABLE_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)
