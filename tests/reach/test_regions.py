"""Parts of a drawn board that no jump enters, and the greys on them."""

import pytest
from drawn_boards import drawn

import malpy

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
