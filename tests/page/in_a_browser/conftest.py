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


@pytest.fixture(scope="package")
def phone(chromium):
    """One page for nearly all tests, as opening one takes longer than most of them do."""
    with watched_page(chromium, viewport=PHONE) as page:
        yield page


@pytest.fixture
def reader(phone, url):
    from .reader import Reader

    yield Reader(phone, url)
    phone.unroute_all(behavior="ignoreErrors")
    phone.goto(f"{url}icon.svg")  # so that the next visit begins a history of its own
