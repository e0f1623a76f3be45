"""Each fault that counting finds, in its own words; and the words that are assumed."""

from pathlib import Path

import pytest

from malpy.deduction.counting import faults
from malpy.deduction.draws import assume, candidate_seats
from malpy.notation.given import as_pattern
from malpy.notation.rule_files import load_rules, read_settings
from malpy.support.errors import InputError
from support import FACE_DOWN, START

# Blocks of a pattern, perhaps a line of settings, and each fault after `=>`.
BLOCKS = Path(__file__).with_name("faults.txt").read_text(encoding="utf-8").strip().split("\n\n")


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_every_fault_is_found_at_once(block):
    given, *said = block.split("\n=> ")
    text, _, settings = given.partition("\nset ")
    rules = load_rules(**read_settings(settings.split()))
    pattern = as_pattern(text, rules)
    found = faults(pattern, candidate_seats(pattern, rules)[0], rules)
    assert [f"{fault.rule}: {fault.text()}" for fault in found] == said
    assert all(fault.text("pl") != fault.text() for fault in found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (START, "players=2 turn=1 last=none"),
        (f"{FACE_DOWN} turn=4 last=out", "players=4 turn=4 last=out"),
        (f"{FACE_DOWN} turn=6", "players=6 turn=6 last=none"),
        ("..../.ryb./.r..y./.b.@.r./.y..b./.ryb./....", "players=3 turn=1 last=none"),
        ("..../.ryb./....../...@.../....../...../....", "players=3 turn=1 last=none"),
        ("xx../.mmm./.m..m./.m.@.m./.m..m./...../....", "players=4 turn=1 last=none"),
    ],
)
def test_missing_words_are_the_fewest_players_that_fit_and_seat_one(text, words):
    rules = load_rules()
    assert str(assume(as_pattern(text, rules), rules)).endswith(words)


def test_the_turn_rules_out_smaller_games():
    rules = load_rules()
    counts = [[len(s) for s in candidate_seats(as_pattern(START + w, rules), rules)] for w in ("", " turn=5")]
    assert counts == [[2, 3, 4, 5, 6], [5, 6]]


@pytest.mark.parametrize("words", ["players=4", "turn=4"])
def test_players_who_do_not_fit_are_refused(words):
    rules = load_rules("tiny")
    with pytest.raises(InputError, match="4 players place 8"):
        candidate_seats(as_pattern(f".../.ry./..@../.ry./... {words}", rules), rules)
