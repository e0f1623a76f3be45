"""Following a real round, and a drawn board."""

import re

import pytest
from browser import PHONE, launch_firefox, watched_page

from support import FACE_DOWN, run

from .reader import Reader, expect

STARTS = ["b2", "b3", "b4", "c2", "c5", "d2", "d6", "e2", "e5", "f2", "f3", "f4"]
PLACED = "round players=2 seats=yr\n" + " ".join(f"m@{field}" for field in STARTS)
AFTER_TWO_JUMPS = "..../..mmm/.m..m./.m.@.m./.m..m./mmm../...."
# One monkey each, on a drawn board of its own.
SHORT = "malpy-record 2\nrules standard board=._s_s_./_._@_. monkeys=1\nround players=2 seats=ry\n"


def follow_a_round(reader):
    reader.visit().button("Follow a round").click()
    reader.sees_headlines("To place: red")
    reader.page.get_by_label("Opener").select_option(label="yellow")
    reader.sees_headlines("To place: yellow")
    reader.tap(*STARTS)
    reader.sees_headlines("To jump: yellow")
    reader.tap("b2", "b5")
    reader.sees_headlines("To jump: red")
    reader.tap("b3")
    reader.press("out")
    reader.press("yellow")
    expect(reader("#error")).to_contain_text("cannot be yellow")
    reader.press("red")
    reader.tap("a1")
    expect(reader("#scores li").last).to_contain_text("1 of 6 out")
    assert reader.address("record").endswith("b2-b5 b3-out=r+a1\n")
    reader.page.reload()
    expect(reader.field("a1")).to_have_accessible_name("a1: grey")
    reader.press("Undo")
    expect(reader.field("b3")).to_have_accessible_name("b3: face-down")
    assert reader.fits_the_screen()


def test_a_round_is_placed_jumped_and_turned_over(reader):
    follow_a_round(reader)


@pytest.mark.slow
def test_the_same_in_firefox(driver, url):
    with launch_firefox(driver) as firefox, watched_page(firefox, viewport=PHONE) as page:
        reader = Reader(page, url)
        follow_a_round(reader)
        reader.press("Ask about this board")
        reader.sees_headlines("23 jumps", "Possible")
        reader.button("f4-f1").dblclick()
        reader.sees_position(f"{AFTER_TWO_JUMPS} players=2 turn=1 last=f4-f1 seats=yr")
        page.get_by_role("link", name="Polski").click()
        reader.press("Cofnij")
        reader.sees_headlines("23 skoki", "Możliwa")


def test_colours_are_fetched_and_shown_only_when_asked_for(reader):
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.visit(record=PLACED).sees_headlines("To jump: yellow")
    assert not [url for url in asked if "api/colours" in url]
    reader.unfold("colours")
    expect(reader("#colours-list li").first).to_have_text("b2, b4, c5, d6, e5, f3: yellow")
    expect(reader.field("b2")).to_have_accessible_name("b2: face-down")
    reader.press("New match")
    reader.sees_headlines("To place: yellow")
    expect(reader("#colours-details")).to_be_hidden()


def test_a_loaded_record_brings_its_board_and_is_won_saved_and_followed_by_the_next_round(reader, tmp_path):
    (tmp_path / "bad.txt").write_text(f"{SHORT}m@a2 m@a2\n")
    (tmp_path / "short.txt").write_text(f"{SHORT}m@a2 m@a3\na2-a4\n", encoding="utf-16")
    reader.visit(record="", open="as-record")("#record-file").set_input_files(tmp_path / "bad.txt")
    expect(reader("#record-error")).to_contain_text("Line 4")
    reader("#record-file").set_input_files(tmp_path / "short.txt")
    expect(reader("#fields button")).to_have_count(7)
    expect(reader("#rules-line")).to_contain_text("your board")
    reader.tap("a3")
    reader.press("out")
    reader.press("yellow")
    reader.sees_headlines("Won by yellow")
    expect(reader("#scores li").last).to_contain_text("1 banana")
    saved = reader.saved(reader.button("Save the record"), tmp_path / "saved.txt")
    assert run("replay", saved, "--json").json["result"]["winner"] == "y"
    reader.press("Next round")
    expect(reader("#round-status")).to_contain_text("Round 2")


def test_each_mode_keeps_its_table_while_the_other_is_on_show(reader):
    reader.visit(record=PLACED).press("Ask about this board")
    position = f"{FACE_DOWN} players=2 turn=1 last=none seats=yr"
    reader.sees_position(position)
    reader.page.reload()
    reader.sees_headlines("24 jumps", "Possible")
    reader.press("Follow a round")
    reader.sees_headlines("To jump: yellow")
    assert (reader.address("position"), reader.address("mode")) == (position, None)


def test_in_a_won_round_only_the_winner_has_won(reader):
    placed = "m@b4 m@f2 m@b3 m@d2 m@e2 m@e5 m@b2 m@f3 m@f4 m@c2 m@c5 m@d6"
    record = f"rules standard crazy=true\nround players=6\n{placed}\nd6-g3 f4-out=y+e4 f3-out=y"
    reader.visit(record=record, open="winners").sees_headlines("Won by yellow")
    others = [f"{colour} cannot win" for colour in ("blue", "green", "purple", "white")]
    expect(reader("#winners-list b")).to_have_text(["red cannot win", "yellow has won", *others])


@pytest.mark.parametrize("variant", ["false", "true"])
def test_show_how_leaves_the_monkeys_face_down(reader, variant):
    reader.visit(record=f"rules standard crazy={variant}\n{PLACED}", open="winners")
    reader.press(reader.button("Show how").first)
    for key, caption in (("Home", "Move 1 of"), ("End", "is won")):
        reader("#how .step").press(key)
        expect(reader("#how .step-caption")).to_contain_text(caption)
        assert not re.search("(Red|Yellow) monkeys", reader.page.content())
    reader.sees_headlines("To jump: yellow")


def test_the_variant_is_chosen_and_outlasts_other_players_and_a_new_match(reader):
    reader.visit(record="").page.get_by_label("Variant").select_option(label="crazy")
    expect(reader("#rules-line")).to_contain_text("crazy")
    reader.page.get_by_label("Players").select_option(label="3 players")
    expect(reader("#scores li")).to_have_count(3)
    reader.tap("b2")
    reader.sees_headlines("To place: yellow")
    reader.press("New match")
    reader.sees_headlines("To place: red")
    assert "crazy=true" in reader.address("record")
    expect(reader("#remarks")).to_be_hidden()
    reader.press("Undo")
    expect(reader.field("b2")).to_have_accessible_name("b2: face-down")


def test_undo_takes_back_a_step_in_a_new_tab_and_after_the_other_mode(reader):
    reader.visit(record=f"{PLACED} b2-b5 f4-f1").button("Undo").click()
    reader.sees_headlines("To jump: red")
    reader.press("Ask about this board")
    expect(reader("#possible-headline")).to_have_text("Possible")
    expect(reader.button("Undo")).to_be_disabled()
    reader.press("Follow a round")
    reader.sees_headlines("To jump: red")
    reader.press("Undo")
    reader.sees_headlines("To jump: yellow")
    assert reader.address("record").endswith("m@f4\n")


def test_what_is_saved_is_what_is_in_the_box(reader, tmp_path):
    reader.visit(record=PLACED, open="as-record")("#record").fill(f"{PLACED}\nb2-b5")
    assert (
        reader.saved(reader.button("Save the record"), tmp_path / "saved.txt").read_text().endswith("b2-b5")
    )
    reader.sees_headlines("To jump: red")


@pytest.mark.slow
def test_a_long_file_with_two_records_loads_and_either_can_be_followed(reader, tmp_path):
    long = f"malpy-record 2\n{PLACED}\n" + "b2-b5 f4-f1 b5-b2 f1-f4\n" * 2200 + "b2-b5"
    (tmp_path / "two.txt").write_text(f"{SHORT}m@a2\n{long}")
    reader.visit(record="", open="as-record")("#record-file").set_input_files(tmp_path / "two.txt")
    reader.sees_headlines("To jump: red")
    expect(reader("#remarks")).to_contain_text("2 records")
    reader.press("Record 1")
    reader.sees_headlines("To place: yellow")
    reader.page.go_back()
    reader.page.reload()
    reader.sees_headlines("To jump: red")


def test_a_wide_board_scrolls_and_keeps_its_fields_wide_enough_for_a_finger(reader):
    reader.visit(record=SHORT.replace("._s_s_./_._@_.", "._._._._._._s_s_@_._._._._._."))
    assert reader.field("a1").bounding_box()["width"] > 31
    assert reader.fits_the_screen()
    reader.field("a7").click()
    expect(reader.field("a7")).to_have_accessible_name("a7: face-down")
    assert reader("#board-window").evaluate("view => view.scrollLeft") > 0
