# ruff: noqa: F811 - a fixture is imported, and then asked for by name
from urllib.parse import parse_qs, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from browser import PHONE, chromium, page  # noqa: F401
from serving import served

from support import DEAD, FACE_DOWN, START, STUCK_BY_BAN, run

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

MAY_ESCAPE = "..../.ryr./.y..../.r.@.ry/.y..y./.ryr./.... players=2 turn=1"
PARITY = "..../m..../...m../mm.@.mm/....m./mmmmm/.... players=2"


@pytest.fixture(scope="module")
def url(chromium):
    with served("--timeout", 60, "--set", "stuck=pass") as (_, address):
        yield address


@pytest.fixture
def visit(page, url):
    def go(position, lang="en"):
        page.goto(f"{url}?{urlencode({'position': position, 'lang': lang})}")
        expect(page.locator("#fields button")).to_have_count(37)

    return go


def field(page, name):
    return page.locator(f"[data-field={name}]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_position(page, position):
    expect(page.locator("#text")).to_have_value(position)
    assert parse_qs(urlsplit(page.url).query)["position"] == [position]


def expect_headlines(page, moves, possible):
    expect(page.locator("#headlines a")).to_have_text([moves, possible])


def test_tapping_sets_up_a_board_and_history_walks_through_it(page, url):
    page.goto(url)
    expect_headlines(page, "24 jumps", "Possible")
    page.get_by_role("radio", name="grey").check()
    field(page, "a1").click()
    with_grey = "x" + FACE_DOWN[1:]
    expect_position(page, with_grey)
    expect(page.locator("#possible-headline")).to_have_text("Impossible")
    page.get_by_label("Players").select_option("3")
    expect_position(page, f"{with_grey} players=3")
    button(page, "Undo").click()
    expect_position(page, with_grey)
    expect(page.get_by_label("Players")).to_have_value("")
    page.go_back()
    expect_headlines(page, "24 jumps", "Possible")
    expect(button(page, "Undo")).to_be_disabled()
    page.go_forward()
    page.reload()
    expect_position(page, with_grey)


def test_quick_taps_are_all_kept(page, visit):
    visit(FACE_DOWN)
    page.evaluate("for (const n of [1, 2, 3, 4, 2]) document.querySelector(`[data-field=a${n}]`).click()")
    expect_position(page, "m.mm" + FACE_DOWN[4:])


def test_a_jump_from_the_list_is_played_and_its_reverse_is_then_barred(page, visit):
    visit(START)
    button(page, "b2-b5").click()
    expect_position(page, "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./.... players=2 turn=2 last=b2-b5")
    expect(page.locator("#barred")).to_contain_text("b5-b2")
    page.get_by_role("radio", name="make a jump").check()
    field(page, "b5").click()
    field(page, "b2").click()
    expect(page.locator("#error")).to_contain_text("b2-b5")


def test_an_escape_is_tapped_out_on_a_phone(page, visit):
    page.set_viewport_size(PHONE)
    visit(MAY_ESCAPE)
    page.get_by_role("radio", name="make a jump").check()
    field(page, "d6").click()
    button(page, "out").click()
    expect(page.locator("#grey-prompt")).to_contain_text("d6")
    expect(page.locator("#no-grey")).to_be_hidden()
    field(page, "g4").click()
    expect_position(page, "..../.ryr./.y..../.r.@..y/.y..y./.ryr./...x players=2 turn=2 last=out")


def test_a_forced_pass_is_offered_and_a_dead_round_is_named(page, visit):
    visit(STUCK_BY_BAN)
    button(page, "Pass").click()
    expect(page.get_by_label("Last move")).to_have_value("pass")
    visit(DEAD)
    expect(page.locator("#moves-headline")).to_have_text("Dead round")


def test_the_game_is_stepped_through_and_its_record_replays(page, visit, tmp_path):
    visit(DEAD)
    caption, words = page.locator("#step-caption"), page.locator("#step-picture desc")
    expect(caption).to_contain_text("Move 1 of")
    expect(words).not_to_contain_text("Greys")
    button(page, "Next ›").click()
    expect(caption).to_contain_text("Move 2 of")
    page.locator("#step").press("End")
    expect(caption).to_contain_text("your position")
    expect(words).to_contain_text("Greys: a1, a4, b5, c1, c6, d1, d5, d7, f2.")
    with page.expect_download() as saving:
        button(page, "Save the record").click()
    saving.value.save_as(tmp_path / "game.txt")
    assert run("replay", tmp_path / "game.txt", "--json").json["position"].startswith(DEAD.split()[0])
    button(page, "‹ Back").click()
    button(page, "Play on from here").click()
    expect(button(page, "b1-d1")).to_be_visible()


def test_a_pasted_board_has_its_reason_drawn(page, visit):
    visit(START)
    page.locator("#text").fill(f"{START} players=<b>9")
    button(page, "Show on the board").click()
    expect(page.locator("#text-error")).to_contain_text("<b>9")
    page.locator("#text").fill(PARITY)
    button(page, "Show on the board").click()
    expect(page.locator("#reason-picture .mb-marked")).to_be_visible()
    expect(page.locator("#reasons")).to_contain_text("a1, a3")
    expect(page.locator("#game")).to_be_hidden()
    expect(page.locator("#text-error")).to_be_hidden()


def test_a_paste_anywhere_is_taken_and_the_picture_is_saved_as_a_valid_file(page, visit, tmp_path):
    visit(START)
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        "małpy: b2 b3\nsiwe: a1",
    )
    expect_position(page, "x.../.mm../....../...@.../....../...../....")
    with page.expect_download() as saving:
        button(page, "Save the picture").click()
    saving.value.save_as(tmp_path / "board.svg")
    assert "Greys: a1." in ElementTree.parse(tmp_path / "board.svg").findtext("{*}desc")


def test_a_bad_address_gets_no_verdict(page, visit):
    visit("..../..")
    expect_headlines(page, "No ruling", "No ruling")
    expect(page.locator("#error")).to_contain_text("7")
    expect(page.locator("#text")).to_have_value("..../..")


def test_the_keyboard_is_enough(page, visit):
    visit(START)
    for key in [*["Tab"] * 4, "x", "ArrowDown", "ArrowRight", "Delete", "End", "Enter"]:
        page.keyboard.press(key)
    expect_position(page, "x.../..yr./.y..y./.r.@.r./.y..y./.ryr./...m")
    expect(field(page, "g4")).to_be_focused()
    expect(field(page, "g4")).to_have_accessible_name("g4: face-down")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("radio", name="make a jump")).to_be_checked()
    button(page, "b3-b5").press("Enter")
    expect(field(page, "b5")).to_have_accessible_name("b5: yellow")
    expect(page.locator("#moves-title")).to_be_focused()


@pytest.mark.parametrize("width", [320, PHONE["width"]])
def test_polish_keeps_the_board_and_fits_a_phone(page, visit, width):
    page.set_viewport_size({**PHONE, "width": width})
    visit(DEAD)
    page.get_by_role("link", name="Polski").click()
    expect_headlines(page, "Martwa partia", "Możliwa")
    expect_position(page, DEAD)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert field(page, "a1").bounding_box()["width"] >= 32


def test_a_late_answer_is_never_shown_for_a_newer_board(page, visit):
    # The first search's answer is held back, and arrives although the page has called it off.
    page.add_init_script("""
        const fetchNow = fetch;
        window.fetch = async (url, options) => {
            if (!url.includes("possible") || window.held) return fetchNow(url, options);
            const response = await fetchNow(url, {...options, signal: undefined});
            const text = await response.text();
            response.text = async () => text;
            return new Promise((resolve) => window.held = () => resolve(response));
        };
    """)
    visit(FACE_DOWN)
    page.wait_for_function("() => Boolean(window.held)")
    field(page, "a1").click()
    expect(page.locator("#possible-headline")).to_have_text("Impossible")
    page.evaluate("() => { held(); return new Promise((resolve) => setTimeout(resolve)); }")
    assert page.locator("#possible-headline").text_content() == "Impossible"


def test_an_old_verdict_goes_at_the_tap_and_a_failure_is_unknown(page, visit):
    visit(FACE_DOWN)
    expect_headlines(page, "24 jumps", "Possible")
    page.route("**/api/possible*", lambda route: route.abort())
    at_the_tap = field(page, "a1").evaluate(
        "button => (button.click(), document.getElementById('possible').innerText)"
    )
    assert at_the_tap.split("\n")[-1] == "Checking…"
    expect(page.locator("#possible-headline")).to_have_text("Unknown")
    expect(page.locator("#game")).to_be_hidden()
    page.unroute("**/api/possible*")
    button(page, "Try again").click()
    expect(page.locator("#possible-headline")).to_have_text("Impossible")
