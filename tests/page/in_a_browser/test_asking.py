"""Who can still win, the nearest possible boards, and a condition."""

from support import DEAD, FACE_DOWN, START

from .reader import expect


def test_a_possible_board_is_one_tap_from_an_impossible_one(reader):
    reader.visit(f"x{FACE_DOWN[1:]} players=2")
    reader("#nearest-list button").first.click()
    expect(reader("#possible-headline")).to_have_text("Possible")
    expect(reader("#board")).to_be_in_viewport()
    expect(reader("#nearest")).to_be_hidden()


def test_who_can_still_win_follows_the_board_and_shows_how(reader):
    reader.visit(f"{DEAD} players=2").unfold("winners")
    expect(reader("#winners-list b")).to_have_text(["red cannot win", "yellow cannot win"])
    reader.paste(START)
    expect(reader("#winners-list b")).to_have_text(["red can win", "yellow can win"])
    reader.press(reader.button("Show how").last)
    expect(reader("#how")).to_contain_text("yellow wins")
    expect(reader("#how .step-caption")).to_contain_text("Move 1 of")
    reader.sees_position(START)
    assert reader.fits_the_screen()
    reader.paste(f"{DEAD} players=2")
    expect(reader("#winners-list b").first).to_have_text("red cannot win")
    expect(reader("#how")).to_be_hidden()


def test_the_nearest_boards_are_of_each_kind_and_say_that_there_are_more(reader):
    reader.visit("..../.mmm./.m..m./.m.@.m./.m..m./.mm../....")
    expect(reader("#nearest-list button")).to_contain_text(["add a face-down monkey", "add a grey monkey"])
    expect(reader("#nearest-summary")).to_contain_text("cut short")
    reader.paste(f"{FACE_DOWN} last=out")
    expect(reader("#nearest-list button")).to_contain_text(["after another last move"])


def test_a_yes_counts_its_moves_from_the_set_up(reader):
    reader.visit(DEAD, open="possible,game")("#game .step").press("End")
    expect(reader("#game .step-caption")).to_contain_text("moves after the set-up")


def test_an_example_is_answered_a_slip_is_marked_and_both_outlast_a_reload(reader):
    reader.visit(START).unfold("condition")
    reader.press(reader("#examples button").first)
    expect(reader("#condition")).to_have_attribute("data-outcome", "possible")
    reader("#where").fill("count(red) == 1 and <b>gery</b> in rim")
    reader("#where").press("Enter")
    expect(reader("#slip")).to_have_text("count(red) == 1 and <b>gery</b> in rim")
    reader("#where").fill("count(red) == 1 and gery in rim")
    reader("#where").press("Enter")
    expect(reader("#slip mark")).to_have_text("gery")
    reader.page.reload()
    expect(reader("#slip mark")).to_have_text("gery")
    expect(reader("#condition-summary")).to_contain_text("grey")
    reader("#where").fill("players == 2 and count(blue) == 1")
    reader.press("Ask")
    expect(reader("#condition")).to_have_attribute("data-outcome", "impossible")
    expect(reader("#slip")).to_be_hidden()


def test_a_reason_is_the_players_and_not_the_methods(reader):
    reader.visit("r.../...../....../...@.../....../...../...y players=2", open="winners,condition")
    expect(reader("#winners-list ul").first).to_contain_text("No jump is legal")
    reader.paste(FACE_DOWN)
    reader.sees_position(FACE_DOWN)
    reader.press("Could a red monkey be ready to escape on this board?")
    expect(reader("#condition-reasons li")).to_contain_text(["No monkey can escape on this board."])
