"""Parts of a drawn board that no jump enters, and the greys on them."""

import pytest
from drawn_boards import drawn
from plain_search import depths, set_ups

import malpy
from malpy.checker.mover import GridMover
from malpy.checker.starts import Starts
from malpy.model.moving import winner
from malpy.model.position import usual_seats
from malpy.reach.backwards import backwards

# No line of three fields ends on a7, so no jump does.
LARGE = (
    ". . . . . .     .",
    " . s s s s .",
    ". s s @ s s .",
    " . s s s s .",
    "  . . . . .",
)


def ruled_out(rules, **question):
    answer = malpy.possible(rules=rules, **question)
    assert answer.verdict == "impossible"
    assert malpy.check(answer.to_json()).valid
    return answer.reasons[0]


@pytest.mark.parametrize(
    "question",
    [{"position": "......x/.mmmm./.mm@mm./.mmm../....."}, {"where": "players == 2 and a7 in grey"}],
)
def test_no_grey_stands_where_none_can_jump_or_be_put(question):
    assert ruled_out(drawn(*LARGE, grey_fields="start"), **question).text()


def test_the_reason_names_the_field():
    reason = ruled_out(drawn(*LARGE, grey_fields="start"), position="......x/.mmmm./.mm@mm./.mmm../.....")
    assert reason.rule == "grey-enters"
    assert "Na pole a7 " in reason.text("pl")


def test_a_grey_is_not_turned_away_while_a_field_that_no_monkey_reaches_is_free():
    rules = drawn(*LARGE, grey_fields="a7,b2")
    reason = ruled_out(rules, position="x....../.mmmm./.mm@mm./.mm.../..... players=2")
    assert (reason.rule, "a7" in reason.text()) == ("grey-enters", True)
    assert malpy.possible("......x/.mmmm./.mm@mm./.mm.../..... players=2", rules).verdict == "possible"


@pytest.mark.parametrize("grey_fields", ["b2", "a5,a1", "a5,b2,c1", "start"])
def test_no_position_of_a_game_misfits_a_region(grey_fields):
    rules = drawn(". s s .     .", " s s . .", "  . .", monkeys=2, grey_fields=grey_fields)
    back, mover = backwards(rules, 2), GridMover(rules, usual_seats(2), "", None)
    starts = Starts(mover, 2, None)
    for position in depths(set_ups(rules, 2), rules):
        if not winner(position.board, position.seats):
            node = back.node(position.board)
            assert not back.overfills_a_region(node), position
            assert not back.region_never_full(node), position
            assert not starts.misfits_a_region(mover.palette.number(position.board)), position
