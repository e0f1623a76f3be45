"""A server that is late, hangs, is gone, or comes back under other rules."""

from urllib.parse import urlsplit

import pytest
from browser import PHONE, watched_page
from serving import served

from support import FACE_DOWN, START

from .reader import Reader, expect

ONE_MORE = "m" + FACE_DOWN[1:]


@pytest.fixture
def tampered(chromium, url):
    """A reader with a page of their own, since a script or a clock put into a page stays there."""
    with watched_page(chromium, viewport=PHONE) as page:
        yield Reader(page, url)


def test_a_late_answer_is_never_shown_for_a_newer_board(tampered):
    reader = tampered
    # The first search's answer is held back, and arrives although the page has called it off.
    reader.page.add_init_script("""
        const fetchNow = fetch;
        window.fetch = async (url, options) => {
            if (!url.includes("possible") || window.held) return fetchNow(url, options);
            const response = await fetchNow(url, {...options, signal: undefined});
            const text = await response.text();
            response.text = async () => text;
            return new Promise((resolve) => window.held = () => resolve(response));
        };
    """)
    reader.visit(FACE_DOWN).page.wait_for_function("() => Boolean(window.held)")
    reader.tap("a1")
    expect(reader("#possible-headline")).to_have_text("Impossible")
    reader.page.evaluate("() => { held(); return new Promise((resolve) => setTimeout(resolve)); }")
    assert reader("#possible-headline").text_content() == "Impossible"


def test_an_old_verdict_goes_at_the_tap_and_a_failure_is_unknown(reader):
    reader.visit(FACE_DOWN).sees_headlines("24 jumps", "Possible")
    reader.page.route("**/api/possible*", lambda route: route.abort())
    at_the_tap = reader.field("a1").evaluate(
        "button => (button.click(), document.getElementById('possible').innerText)"
    )
    assert at_the_tap.split("\n")[-1] == "Checking…"
    expect(reader("#possible-headline")).to_have_text("Unknown")
    expect(reader("#game")).to_be_hidden()
    reader.page.unroute("**/api/possible*")
    reader.press("Try again")
    expect(reader("#possible-headline")).to_have_text("Impossible")


def test_a_request_that_hangs_is_given_up_and_a_retry_clears_the_message(tampered):
    reader, page, hanging = tampered, tampered.page, []
    page.clock.install()
    reader.visit(FACE_DOWN).sees_headlines("24 jumps", "Possible")
    page.route("**/api/board*", lambda route: hanging.append(route), times=1)
    page.route("**/api/possible*", lambda route: hanging.append(route), times=1)
    with page.expect_request("**/api/board*"):
        reader.tap("a1")
    reader.sees_headlines("Checking…", "Checking…")
    page.clock.fast_forward(13_000)
    expect(reader("#outage")).to_contain_text("too long")
    reader.sees_headlines("24 jumps", "Possible")
    with page.expect_request("**/api/possible*"):
        reader.press("Try again")
    reader.sees_position(ONE_MORE)
    expect(reader("#outage")).to_be_hidden()
    page.clock.fast_forward(73_000)
    expect(reader("#possible-headline")).to_have_text("Unknown")
    for route in hanging:
        route.abort()


def test_in_an_outage_the_board_never_differs_from_the_address(reader):
    page = reader.visit(FACE_DOWN).page
    reader.tap("a1")
    reader.sees_position(ONE_MORE)
    page.reload()  # the page now knows nothing of the first board
    reader.tap("a2")
    expect(reader.field("a2")).to_have_accessible_name("a2: face-down")
    page.route("**/api/**", lambda route: route.abort())
    reader.press("Undo")
    reader.sees_position(ONE_MORE)
    expect(reader.field("a2")).to_have_accessible_name("a2: empty")
    reader.press("Undo")
    expect(reader("#board")).to_be_hidden()
    reader.sees_headlines("No ruling", "No ruling")
    page.unroute("**/api/**")
    reader.press("Try again")
    reader.sees_headlines("24 jumps", "Possible")
    expect(reader("#outage")).to_be_hidden()


def test_after_a_restart_under_other_rules_the_page_names_them_before_it_rules(reader):
    with served() as (_, reader.url):
        reader.visit(START, tool="jump")
        expect(reader("#rules-line")).to_have_text("Standard rules, assumed board")
    with served("--set", "undo_ban=off", port=urlsplit(reader.url).port):
        reader.page.evaluate("document.getElementById('clear')?.click()")
        expect(reader("#other-rules")).to_be_visible()
        expect(reader("#rules-line")).to_contain_text("Changed rules")
        reader.sees_position(START)


def test_after_a_cut_every_tap_is_sent_again_in_order(reader):
    reader.visit(record="").page.route("**/api/**", lambda route: route.abort())
    for count, field in enumerate(("b2", "b3", "b4"), 1):
        reader.tap(field)
        expect(reader("#outage-text")).to_contain_text(f"to be sent: {count}")
    reader.page.unroute("**/api/**")
    reader.press("Try again")
    expect(reader.field("b4")).to_have_accessible_name("b4: face-down")
    assert reader.address("record").endswith("m@b2 m@b3 m@b4\n")
