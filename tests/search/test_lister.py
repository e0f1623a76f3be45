"""The lister against the model, in every position of small games under rules drawn at random."""

import pickle
import random
from itertools import islice

import pytest
from house import HOUSES, house_rules
from plain_search import depths, random_house_rules, set_ups

from malpy.model.traits import Trait
from malpy.notation.given import as_position
from malpy.proofs.ties.lister import lists_the_moves, positions, takes_moves_back
from malpy.search.states import StateSpace
from support import slow_beyond


@pytest.mark.parametrize("seed", slow_beyond(12, 400))
def test_all_of_a_small_game(seed):
    rules, chance = random_house_rules(seed), random.Random(seed)
    reached = list(depths(set_ups(rules, 2), rules))
    for position in [*reached[:: 1 + len(reached) // 150], *islice(positions(rules, 2, chance), 20)]:
        assert lists_the_moves(position, rules), position
        assert takes_moves_back(position, rules, chance), position
        if rules.has(Trait.COLOUR_BLIND) and not rules.faces_up:
            hidden = sum(field.bit for field in position.board.monkeys() if chance.random() < 0.7)
            assert lists_the_moves(position, rules, hidden), (position, hidden)


@pytest.mark.parametrize("name", HOUSES)
def test_move_counts_computed_elsewhere(name):
    rules = house_rules(name)
    for text, counts in HOUSES[name]["perft"].items():
        space = pickle.loads(pickle.dumps(StateSpace(as_position(text, rules), rules)))
        first = space.links(space.root)
        assert [len(first), sum(len(space.links(after)) for _, after in first)] == counts[:2]
