"""Making moves with a thumb."""

import pytest

from support import START, STUCK_BY_BAN

from .reader import MAY_ESCAPE, expect

AFTER_JUMP = "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./.... players=2 turn=2 last=b2-b5"
AFTER_ESCAPE = "..../.ryr./.y..../.r.@..y/.y..y./.ryr./...x players=2 turn=2 last=out"


@pytest.mark.parametrize("apart_ms", [150, 300])
def test_a_double_tap_in_the_list_plays_one_jump(reader, apart_ms):
    reader.visit(START).double_tap(reader.button("b2-b5"), apart_ms)
    reader.sees_position(AFTER_JUMP)
    expect(reader("#escape")).to_be_hidden()


def test_a_second_tap_that_is_meant_is_taken(reader):
    reader.visit(START).double_tap(reader.button("b2-b5"), 700)
    assert reader.address("position") != AFTER_JUMP or reader("#escape").is_visible()


def test_a_double_tap_on_an_escape_drops_no_grey_on_the_field_that_scrolls_under_it(reader):
    reader.visit(MAY_ESCAPE)
    reader.page.evaluate("document.addEventListener('click', () => window.taps = (window.taps ?? 0) + 1)")
    reader.double_tap(reader.button("d6-out"), 200)
    assert reader.page.evaluate("taps") == 1
    expect(reader("#escape-prompt")).to_be_in_viewport()
    reader.sees_position(MAY_ESCAPE)


def test_a_double_tap_on_the_greys_field_puts_no_token_on_it(reader):
    reader.visit(MAY_ESCAPE).press("d6-out")
    reader.double_tap(reader.field("g4"), 300)
    reader.sees_position(AFTER_ESCAPE)


def test_an_escape_is_tapped_out_and_outlasts_a_grey_on_a_taken_field(reader):
    reader.visit(MAY_ESCAPE, tool="jump")
    reader.field("d6").click()
    reader.button("out").click()
    expect(reader("#escape-prompt")).to_contain_text("d6")
    expect(reader("#no-grey")).to_be_hidden()
    reader.field("b2").click()
    expect(reader("#error")).to_contain_text("b2 is taken")
    reader.field("g4").click()
    reader.sees_position(AFTER_ESCAPE)
    expect(reader("#error")).to_be_hidden()
    expect(reader("#escape")).to_be_hidden()


def test_every_move_that_fails_gets_its_own_reason(reader):
    error = reader.visit(AFTER_JUMP, tool="jump")("#error")
    expect(reader("#barred")).to_contain_text("b5-b2")
    for taps, reason in [
        (["b5", "b2"], "undo the last move, b2-b5"),
        (["c2", "g4"], "straight jump"),
        (["c2", "c3"], "a step"),
        (["a1"], "is empty"),
        (["d4"], "stone"),
    ]:
        reader.tap(*taps)
        expect(error).to_contain_text(reason)
        expect(reader("#jumps")).to_be_visible()
    reader.tap("c2")
    expect(error).to_be_hidden()
    reader.press(reader("#picture .mb-forest").first)
    expect(error).to_contain_text("No unbroken row")
    reader.sees_position(AFTER_JUMP)


def test_a_forced_pass_is_on_the_first_screen(reader):
    reader.visit(STUCK_BY_BAN)
    expect(reader("#moves-headline")).to_have_text("Must pass")
    expect(reader.button("Pass")).to_be_in_viewport(ratio=1)
    reader.button("Pass").click()
    expect(reader.page.get_by_label("Last move")).to_have_value("pass")
