"""Real Chromium for tests: `from browser import chromium, page  # noqa: F401`, then ask for `page`.

Without a browser the tests are skipped, with the reason; under MALPY_REQUIRE_BROWSER=1 they fail instead.
"""

import os
import shutil
from urllib.parse import urlsplit

import pytest

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000


def do_without(reason):
    if os.environ.get("MALPY_REQUIRE_BROWSER") == "1":
        pytest.fail(f"MALPY_REQUIRE_BROWSER=1, but {reason}", pytrace=False)
    pytest.skip(f"browser test not run: {reason}")


@pytest.fixture(scope="module")
def chromium():
    """One a module: Playwright keeps an event loop running, which other modules' tests must not meet."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        do_without("there is no Chromium on PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        do_without("Playwright is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A fresh page. The test fails if a script throws, breaks the page's policy or uses the network."""
    faults = []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in ("127.0.0.1", "localhost"):
            faults.append(f"request to {request.url}")

    def note_message(said):
        if "Content Security Policy" in said.text:
            faults.append(said.text)

    context = chromium.new_context(locale="en-GB")
    context.set_default_timeout(PATIENCE_MS)
    context.on("request", note_request)
    context.on("console", note_message)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []
