import pytest
from browser import PHONE, driving, launch_chromium, watched_page
from serving import served


@pytest.fixture(scope="package")
def driver():
    with driving() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def chromium(driver):
    with launch_chromium(driver) as browser:
        yield browser


@pytest.fixture(scope="package")
def url(driver):
    with served("--timeout", 60, "--set", "stuck=pass") as (_, address):
        yield address


@pytest.fixture
def reader(chromium, url):
    """On a phone, which is where most can go wrong."""
    from .reader import Reader

    with watched_page(chromium, viewport=PHONE) as page:
        yield Reader(page, url)
