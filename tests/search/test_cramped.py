import random
from itertools import islice

import pytest
from drawn_boards import DRAWN

from malpy.board.tokens import Token
from malpy.model import moving
from malpy.model.move import Escape
from malpy.notation.rule_files import load_rules
from malpy.search.cramped import cramped_after_escapes
from malpy.search.states import StateSpace


@pytest.mark.parametrize("rules", [load_rules(), DRAWN["pond"]], ids=["standard", "pond"])
def test_no_monkey_ever_escapes_from_a_cramped_state(rules):
    space = StateSpace.of_set_ups(rules, 2)
    states = list(filter(None, islice(cramped_after_escapes(space, [9], random.Random(0)), 150)))
    assert len(states) >= 3
    for state in states:
        met = [space.position(state)]
        assert (len(met[0].board.monkeys()), met[0].board.count(Token.GREY)) == (3, 9)
        for position in met:
            moves = moving.legal_moves(position, rules)
            assert not any(isinstance(move, Escape) for move in moves)
            met += {moving.after(position, move) for move in moves} - set(met)


def test_without_any_count_there_is_no_state():
    assert list(cramped_after_escapes(StateSpace.of_set_ups(load_rules(), 2), [], random.Random(0))) == []
