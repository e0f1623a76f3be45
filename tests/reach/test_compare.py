"""`compare`, held against a plain walk of both rule sets' games."""

import random

import jsonschema
import pytest
from house import HOUSES, house_rules
from plain_search import random_house_rules

from malpy.model import moving
from malpy.model.game import Game
from malpy.notation.rule_files import load_rules
from malpy.reach.compare import compare
from malpy.schemas import schema
from malpy.search.playouts import set_ups
from malpy.support.errors import InputError
from support import run, slow_beyond

TINY = load_rules("tiny")


def own(rules, **clause):
    return rules.changed(rule={"own": {"en": "A rule.", **clause}})


def first_parting(a, b):
    """The length of the shortest game after which they part; None if none does."""
    level = {trail.position for players in a.player_counts for trail in set_ups(a, players)}
    seen, length = set(level), 0
    while level:
        following = set()
        for now in level:
            moves = moving.legal_moves(now, a)
            if (set(moves), moving.winner(now, a)) != (
                set(moving.legal_moves(now, b)),
                moving.winner(now, b),
            ):
                return length
            following.update(moving.after(now, move) for move in moves)
        level, length = following - seen, length + 1
        seen |= level
    return None


def shows_a_difference(found):
    """The game is played afresh under each rule set."""
    a, b = (Game(rules, found.game.start, found.game.moves).match for rules in (found.rules_a, found.rules_b))
    assert set(found.only_a) == set(a.legal_steps()) - set(b.legal_steps())
    assert set(found.only_b) == set(b.legal_steps()) - set(a.legal_steps())
    assert (found.winner_a, found.winner_b) == (a.winner, b.winner)
    return bool(found.only_a or found.only_b) or a.winner != b.winner


@pytest.mark.parametrize("name", HOUSES)
def test_the_shortest_difference_is_that_of_a_plain_walk(name):
    house = house_rules(name, "tiny_rules")
    found = compare(TINY, house)
    assert (found.same, found.shortest, len(found.game.moves)) == (False, True, first_parting(TINY, house))
    assert shows_a_difference(found)


@pytest.mark.parametrize("seed", slow_beyond(3, 12))
def test_random_rules_are_compared_as_by_a_plain_walk(seed):
    a = random_house_rules(seed).changed(repetition=0)
    changes = [{"rule": {}}, {"grey_after_win": not a.grey_after_win}, {"stuck": "pass"}, {"chain": 2}]
    b = a.changed(**random.Random(seed).choice(changes))
    found, length = compare(a, b), first_parting(a, b)
    assert (found.same, found.game and len(found.game.moves)) == (length is None, length)
    assert found.same or (found.shortest and shows_a_difference(found))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (TINY, own(TINY, forbid="count(over) > 4")),
        (TINY, own(TINY, wins="escaped(own) >= 2")),
        (TINY, TINY.changed(greys=9)),
        (TINY.changed(grey_fields="rim"), own(TINY, grey_on="rim")),
        (TINY, own(TINY.changed(undo_ban="off"), forbid="landing == last_origin and origin == last_landing")),
    ],
    ids=str,
)
def test_rules_that_only_read_differently_are_proved_alike(a, b):
    assert compare(a, b).same is True


@pytest.mark.parametrize(("limit_a", "limit_b"), [(0, 3), (2, 5)])
def test_a_limit_on_repetitions_shows_in_a_loop(limit_a, limit_b):
    found = compare(TINY.changed(repetition=limit_a), TINY.changed(repetition=limit_b))
    assert (found.same, shows_a_difference(found)) == (False, True)


def test_settings_outside_play_are_listed_apart():
    found = compare(TINY, TINY.changed(bananas=3, crazy=True, start=["a1", "a2", "a3", "e1"]))
    assert (found.same, found.other_settings) == (True, ("start", "crazy", "bananas"))


@pytest.mark.parametrize(("b", "cause"), [("wide", "different boards"), ("standard monkeys=2", "numbers of")])
def test_other_boards_and_troops_are_refused(b, cause):
    with pytest.raises(InputError, match=cause):
        compare("standard", b)


@pytest.mark.parametrize("lang", ["en", "pl"])
@pytest.mark.parametrize(
    ("call", "code", "same"),
    [
        (("tiny", "tiny bananas=3"), 0, True),
        (("tiny", "tiny undo_ban=off"), 1, False),
        (("tiny", "tiny repetition=2"), 1, False),
        (("standard", "standard greys=11", "--timeout", "1e-9"), 3, None),
    ],
    ids=str,
)
def test_the_command(call, code, same, lang):
    ran = run("compare", *call, "--json")
    jsonschema.validate(ran.json, schema("compare"))
    assert (ran.code, ran.json["same"], run("compare", *call, "--lang", lang).code) == (code, same, code)


def test_set_changes_both_and_rules_is_refused():
    assert run("compare", "tiny", "tiny undo_ban=off", "--set", "undo_ban=off").code == 0
    assert run("compare", "tiny", "tiny", "--rules", "tiny").code == 2
