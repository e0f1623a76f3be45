"""Each refusal: its line, its rule, and what it says."""

from pathlib import Path

import pytest

from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.support.errors import InputError
from support import START

WON = "round players=6\n..../.wyb./.g..p./.r.@.y./.b..g./.rpw./....\nf4-f1 f2-out+d1 d2-out"
HIDDEN = "..../.mmm./.m..m./.m.@.m./.m..m./.mmm./.... players=6\nf4-f1 f2-out+d1 d2-out"

# Blocks of a record and, after `=>`, the rule and the sentence.
TEXT = Path(__file__).with_name("refusals.txt").read_text(encoding="utf-8")
REFUSALS = dict(block.strip().split("\n=> ") for block in TEXT.split("\n\n"))


@pytest.mark.parametrize(("record", "said"), REFUSALS.items(), ids=range(len(REFUSALS)))
def test_a_refusal_names_its_rule_and_its_cause(record, said):
    refusal = referee(read_record(record)).refusal
    reason = refusal.reasons[0]
    assert f"{reason.rule}: {reason.text()}" == said
    assert reason.text("pl") != reason.text()
    if refusal.step:
        assert (refusal.line, str(refusal.step)) == (len(record.splitlines()), record.split()[-1])
    else:
        assert record.splitlines()[refusal.line - 1].startswith("round")


def test_a_refusal_keeps_the_match_as_far_as_it_was_legal():
    assert referee(read_record("round seats=rb")).match is None
    assert referee(read_record(f"{WON}\nround players=5")).match.winner == "r"
    assert str(referee(read_record(f"{START}\nb2-b5 b5-b2")).match.position.last) == "b2-b5"
    assert referee(read_record(f"{START} players=3")).match.position.board.count("r") == 6


@pytest.mark.parametrize(
    ("record", "said"),
    [
        (f"{HIDDEN}\nround", "[Ll]ine 3: .*(won|winner)"),
        (
            "rules standard greys=0\nmm../...../....../...@.../....../...../m..m players=2\na2-out\nround",
            "line 4: Hidden colours decide",
        ),
        (
            "rules tiny\nround players=2\nr../..../..@../..../...\nround\nr../y.../..@../..../... turn=3",
            "3.* 2",
        ),
    ],
)
def test_a_record_that_cannot_be_judged_is_an_input_error(record, said):
    with pytest.raises(InputError, match=said):
        referee(read_record(record))
