"""`possible` under seven sets of house rules, against figures computed apart from this project."""

import random

import pytest
from house import HOUSES, house_rules

from malpy.checker.answers import check
from malpy.reach.possible import possible
from malpy.search.playouts import playout, random_set_up

ANYWHERE = "___/____/__@__/____/___"


def shortest_length(board, rules, where=None):
    answer = possible(f"{board} players=2 seats=ry", rules, where=where, shortest=True, timeout=300)
    assert answer.shortest or check(answer.to_json()).valid, (board, where)
    return answer.lower_bound


@pytest.mark.parametrize("name", HOUSES)
def test_boards(name):
    rules, lengths = house_rules(name, "tiny_rules"), HOUSES[name]["tiny_boards"]
    assert {board: shortest_length(board, rules) for board in lengths} == lengths


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n != "one token")) for n in HOUSES]
)
def test_conditions(name):
    rules, lengths = house_rules(name, "tiny_rules"), HOUSES[name]["tiny_where"]
    assert {where: shortest_length(ANYWHERE, rules, where) for where in lengths} == lengths


@pytest.mark.parametrize("name", HOUSES)
def test_the_end_of_a_game_on_the_whole_board_is_reached(name):
    rules, chance = house_rules(name), random.Random(name)
    *_, middle, _, _, last = playout(random_set_up(rules, 3, chance), chance, 25)
    assert possible(last.position, rules, timeout=300).game.end == last.position
    assert possible(last.position, rules, start=middle.position, timeout=300).game.end == last.position
