import itertools
import os
import shutil

import pytest

from tests.html.browser import PATIENCE_MS, Report

# The shell draws the same pages with much less CPU time.
_BROWSERS = "chromium-headless-shell", "chromium", "chromium-browser"
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=_QUIET)
        context = chromium.new_context(viewport={"width": 1440, "height": 900})
        context.set_default_timeout(PATIENCE_MS)
        yield context
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page from a file. The test fails on any error of its script, and on any request."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(tmp_path.as_uri()) or faults.append(sent))

    def show(html, route=""):
        path = tmp_path / f"{next(_NUMBERS)}.html"
        path.write_text(html, encoding="utf-8")
        page.goto(f"{path.as_uri()}#{route}")
        return Report(page)

    yield show
    page.close()
    assert faults == []
