"""Real browsers for tests: `from browser import chromium, page  # noqa: F401`, then ask for `page`.

Without Chromium the tests are skipped, with the reason; under MALPY_REQUIRE_BROWSER=1 they fail instead.
"""

import os
import shutil
from contextlib import contextmanager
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
# With no name looked up and no proxy, Firefox reaches only the bare address that a test gives it.
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000


def do_without(reason):
    if os.environ.get("MALPY_REQUIRE_BROWSER") == "1":
        pytest.fail(f"MALPY_REQUIRE_BROWSER=1, but {reason}", pytrace=False)
    pytest.skip(f"browser test not run: {reason}")


def on_path(*programs):
    return next(filter(None, map(shutil.which, programs)), None)


@contextmanager
def driving():
    """Playwright keeps an event loop running, which other tests must not meet, so keep this short-lived."""
    if on_path(*PROGRAMS) is None:
        do_without("there is no Chromium on PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        do_without("Playwright is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=on_path(*PROGRAMS), args=FLAGS)


@contextmanager
def launch_firefox(playwright):
    """An ordinary Firefox, not Playwright's own build, so it is driven over WebDriver BiDi."""
    program = on_path("firefox-esr", "firefox") or pytest.skip("there is no Firefox on PATH")
    options = {"channel": "moz-firefox", "executable_path": program, "firefox_user_prefs": FIREFOX_OFFLINE}
    with playwright.firefox.launch(**options) as browser:
        try:
            browser.new_context().close()
        except Exception as error:
            if "unknown command" in str(error):
                pytest.skip(f"this Playwright needs a newer Firefox; try playwright==1.58: {error}")
            raise
        yield browser


@contextmanager
def watched_page(browser, **options):
    """A fresh page. The test fails if a script throws, breaks the page's policy or uses the network."""
    faults = []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in ("127.0.0.1", "localhost"):
            faults.append(f"request to {request.url}")

    def note_message(said):
        if "Content Security Policy" in said.text:
            faults.append(said.text)

    with browser.new_context(**{"locale": "en-GB", **options}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert faults == []


@pytest.fixture(scope="module")
def chromium():
    with driving() as playwright, launch_chromium(playwright) as browser:
        yield browser


@pytest.fixture
def page(chromium):
    with watched_page(chromium) as fresh:
        yield fresh
