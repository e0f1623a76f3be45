"""A `Match` is evidence as a `Game` is."""

import pickle
import random
from dataclasses import replace

import pytest

from malpy.claims import refuted, witnessed
from malpy.model.match import Match
from malpy.model.position import usual_seats
from malpy.notation.records import read_record
from malpy.notation.rule_files import load_rules
from malpy.refereeing.records import referee
from malpy.support.errors import IllegalMoveError


def moments(rules, seed):
    chance, match = random.Random(seed), Match.begin(rules, usual_seats(2))
    while not match.champion():
        yield match
        steps = match.legal_steps()
        match = match.play(chance.choice(steps)) if steps else match.next_round()
    yield match


def test_every_moment_of_a_match_has_a_record():
    played = list(moments(load_rules("tiny", crazy=True, next_starter="rotate"), 1))
    assert played[-1].round_number > 1
    for number in range(0, len(played), 3):
        game = pickle.loads(pickle.dumps(witnessed(played[number]).game))
        assert list(game.moments()) == played[: number + 1]
        assert referee(read_record(game.record)).match == played[number]


def test_a_match_that_was_not_played_is_no_evidence():
    *_, ended = moments(load_rules("tiny"), 1)
    with pytest.raises(IllegalMoveError):
        refuted(replace(ended, round_number=9))
