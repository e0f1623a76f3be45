"""Hypothesis draws the rules and the board, and cuts them down to the plainest on which the two disagree."""

import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from malpy import strategies
from malpy.proofs.model._watched_match import WatchedMatch


@settings(max_examples=30)
@given(strategies.rule_sets() | strategies.rule_sets(board=strategies.boards()), st.integers(0), st.data())
def test_the_model_and_the_umpire_agree_at_every_step_of_a_match(rules, seed, data):
    players, met = data.draw(st.sampled_from(rules.player_counts)), Counter()
    watched = WatchedMatch(rules, players, random.Random(seed), met)
    while met["steps"] < 80 and watched.play_on():  # it raises at a disagreement
        pass
    assert met["steps"] >= min(80, rules.monkeys_placed(players))
