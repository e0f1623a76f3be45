"""The deduction against playing every colouring, under the rules that make it hard."""

import random
from dataclasses import replace

import pytest

from malpy.deduction import clues
from malpy.deduction.face_down_round import FaceDownRound
from malpy.notation.rule_files import load_rules
from malpy.proofs.ties.deduction import differences
from malpy.refereeing.replay import replay


def found(rules, players, rounds):
    chance = random.Random(0)
    each_round = (differences(load_rules(rules), players, chance, placed=n % 2 == 0) for n in range(rounds))
    return [difference for told in each_round for difference in told]


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ("tiny start=inner monkeys=3", 2),
        ("tiny start=inner greys=1", 3),
        ("tiny start=inner grey_after_win=true", 4),
        ("tiny start=inner monkeys=troops grey_fields=a1,b2", 5),
        ("tiny start=inner monkeys=3 undo_ban=off repetition=2 greys=0", 2),
        ("tiny undo_ban=off repetition=3", 2),
    ],
)
def test_the_deduction_is_exact(rules, players):
    told = found(f"{rules} crazy=true", players, rounds=6)
    assert len(told) > 20
    assert set(told) == {None}


@pytest.mark.parametrize("times", [2, 3])
def test_the_deduction_is_exact_on_a_board_so_small_that_monkeys_often_change_places(monkeypatch, times):
    heed, doubts = FaceDownRound._heeding_repetition, []

    def counting_doubts(self):
        doubts.append(any(said.key == "replay.may_be_repeated" for said in heed(self).doubts()))
        return heed(self)

    monkeypatch.setattr(FaceDownRound, "_heeding_repetition", counting_doubts)
    rules = f"board=s_s_s_s_s_s_. monkeys=3 greys=0 undo_ban=off crazy=true repetition={times}"
    assert set(found(rules, 2, rounds=20)) == {None}
    assert any(doubts)


def test_a_deduction_that_forgets_a_shown_colour_is_caught(monkeypatch):
    monkeypatch.setattr(FaceDownRound, "knowing", lambda self, field, colour: replace(self))
    assert any(found("tiny start=inner monkeys=3 crazy=true", 2, rounds=6))


SWAPPING = """rules tiny undo_ban=off repetition=2
.../.mm./.m@m./..../... players=2 seats=ry
b2-b4 b4-d3 c4-a2 c2-c4 d3-b2 a2-c2"""


def test_play_that_goes_on_shows_that_the_monkeys_which_changed_places_differ():
    result = replay(f"{SWAPPING}\nb2-b4 b3-out=r+a1")
    assert (result.legal, result.warnings) == (True, ())
    assert replay(f"{SWAPPING}\nb2-b4 c2-c5 c4-out=r+a1").to_json()["colours"]["c5"] == "y"


def test_a_new_round_shows_that_the_last_one_was_repeated():
    result = replay(f"{SWAPPING}\nround\nm@b2")
    assert (result.legal, result.placing, sum(result.bananas.values())) == (True, True, 0)


def test_too_many_cases_are_said_to_leave_the_colours_rough(monkeypatch):
    monkeypatch.setattr(clues, "MOST_CASES", 1)
    result = replay(f"{SWAPPING}\nb2-b4")
    assert result.legal
    assert "too many face-down monkeys" in result.warnings[-1].text()
