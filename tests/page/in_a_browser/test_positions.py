"""Tapping in a position, and reading the ruling on it."""

from xml.etree import ElementTree

import pytest
from browser import PHONE, watched_page

from support import DEAD, FACE_DOWN, START, run

from .reader import PARITY, Reader, expect

EMPTY = FACE_DOWN.replace("m", ".")


def test_tapping_sets_up_a_board_and_history_walks_through_it(reader):
    page = reader.visit().page
    reader.sees_headlines("24 jumps", "Possible")
    reader.choose("grey")
    reader.field("a1").click()
    with_grey = "x" + FACE_DOWN[1:]
    reader.sees_position(with_grey)
    reader.sees_headlines("26 jumps", "Impossible")
    page.get_by_label("Players").select_option("3")
    reader.sees_position(f"{with_grey} players=3")
    reader.button("Undo").click()
    reader.sees_position(with_grey)
    expect(page.get_by_label("Players")).to_have_value("")
    page.go_back()
    reader.sees_headlines("24 jumps", "Possible")
    expect(reader.button("Undo")).to_be_disabled()
    page.go_forward()
    page.reload()
    reader.sees_position(with_grey)


def test_quick_taps_are_all_kept_and_one_more_leaves_the_rest_open(reader):
    reader.visit(EMPTY)
    reader.page.evaluate(
        "for (const n of [1, 2, 3, 4, 2]) document.querySelector(`[data-field=a${n}]`).click()"
    )
    reader.sees_position("m.mm" + EMPTY[4:])
    reader.press("Leave the rest open")
    reader.sees_position(f"m.mm{EMPTY[4:]}".replace(".", "_"))
    reader.press("Empty the rest")
    reader.sees_position("m.mm" + EMPTY[4:])


def test_any_colour_can_open_and_the_players_outlast_a_new_round_and_clear(reader):
    page = reader.visit(DEAD).page
    page.get_by_label("Opener").select_option(label="yellow")
    expect(reader("#moves-summary")).to_contain_text("yellow")
    page.get_by_label("Players").select_option("3")
    page.get_by_label("Seat 3").select_option(label="red")
    reader.press("New round")
    reader.sees_position(f"{FACE_DOWN} players=3 seats=ybr")
    reader.press("Clear")
    reader.sees_position(f"{EMPTY} players=3 seats=ybr")
    expect(reader("#moves-warnings")).to_contain_text("no game reaches this board")
    reader.sees_headlines("No winner", "Impossible")


def test_the_game_is_stepped_through_and_its_record_replays(reader, tmp_path):
    reader.visit(DEAD).unfold("game")
    caption, words = reader("#game .step-caption"), reader("#game .step-picture desc")
    expect(caption).to_contain_text("Move 1 of")
    expect(words).not_to_contain_text("Greys")
    reader.button("Next ›").dblclick()
    expect(caption).to_contain_text("Move 3 of")
    reader("#game .step").press("End")
    expect(caption).to_contain_text("Your position")
    expect(words).to_contain_text("Greys: a1, a4, b5, c1, c6, d1, d5, d7, f2.")
    saved = reader.saved(reader.button("Save the record"), tmp_path / "game.txt")
    assert run("replay", saved, "--json").json["position"].startswith(DEAD.split()[0])
    reader.press("‹ Back")
    reader.press("Play on from here")
    expect(reader.button("b1-d1")).to_be_visible()


def test_a_pasted_board_has_its_reason_drawn(reader):
    reader.visit(START).unfold("as-text")
    reader("#text").fill(f"{START} players=<b>9")
    reader.press("Show on the board")
    expect(reader("#text-error")).to_contain_text("<b>9")
    reader("#text").fill(PARITY)
    reader.press("Show on the board")
    expect(reader("#reason-picture .mb-marked")).to_be_visible()
    expect(reader("#possible-reasons")).to_contain_text("a1, a3")
    expect(reader("#game")).to_be_hidden()
    expect(reader("#text-error")).to_be_hidden()


def test_a_paste_anywhere_is_taken_be_it_lists_or_the_pages_own_address(reader, tmp_path):
    reader.visit(DEAD, open="as-text").sees_position(DEAD)
    address = reader.page.url
    reader.paste("małpy: b2 b3\nsiwe: a1")
    reader.sees_position("x.../.mm../....../...@.../....../...../....")
    saved = reader.saved(reader.button("Save the picture"), tmp_path / "board.svg")
    assert "Greys: a1." in ElementTree.parse(saved).findtext("{*}desc")
    reader.paste(f" {address}\n")
    reader.sees_position(DEAD)


def test_a_bad_address_gets_no_verdict(reader):
    reader.visit("..../..")
    reader.sees_headlines("No ruling", "No ruling")
    expect(reader("#error")).to_contain_text("7")
    expect(reader("#text")).to_have_value("..../..")


def test_the_keyboard_is_enough(reader):
    keyboard = reader.visit(START).page.keyboard
    reader("#possible-headline").focus()
    for key in ["Tab", "x", "ArrowDown", "ArrowRight", "Delete", "End", "Enter"]:
        keyboard.press(key)
    reader.sees_position("x.../..yr./.y..y./.r.@.r./.y..y./.ryr./...m")
    expect(reader.field("g4")).to_be_focused()
    expect(reader.field("g4")).to_have_accessible_name("g4: face-down")
    keyboard.press("Tab")
    keyboard.press("ArrowLeft")
    expect(reader.page.get_by_role("radio", name="make a jump")).to_be_checked()
    reader.button("b3-b5").press("Enter")
    expect(reader.field("b5")).to_have_accessible_name("b5: yellow")
    expect(reader("#moves-title")).to_be_focused()


@pytest.mark.parametrize("width", [320, 1280])
def test_a_polish_browser_opens_in_polish_and_the_page_fits(chromium, url, width):
    with watched_page(chromium, locale="pl-PL", viewport={**PHONE, "width": width}) as page:
        reader = Reader(page, url).visit(DEAD)
        reader.sees_headlines("Martwa partia", "Możliwa")
        assert reader.fits_the_screen()
        assert reader.field("a1").bounding_box()["width"] >= 32


def test_the_language_and_a_reload_keep_the_tool_and_undo(reader):
    reader.visit(START).choose("make a jump")
    reader.tap("b2", "b5")
    expect(reader.field("b5")).to_have_accessible_name("b5: red")
    reader.page.get_by_role("link", name="Polski").click()
    expect(reader.field("b5")).to_have_accessible_name("b5: czerwona")
    reader.page.reload()
    expect(reader.page.get_by_role("radio", name="wykonaj skok")).to_be_checked()
    reader.button("Cofnij").click()
    reader.sees_position(START)
    assert (reader.address("lang"), reader.address("tool")) == ("pl", "jump")


def test_the_first_screen_of_a_phone_has_the_rules_in_words_and_the_winner(reader):
    reader.visit("xxxx/xxx../rrrr../...@.../....../...../.... players=2 last=out")
    expect(reader("#moves-headline")).to_have_text("Won by yellow")
    expect(reader("#rules-line")).to_contain_text("when there is no legal jump")
    for part in ("#rules-line", "#moves-headline", "#board"):
        expect(reader(part)).to_be_in_viewport(ratio=1)
    reader.unfold("rules")
    expect(reader("#rules .changed")).to_contain_text("passes")
