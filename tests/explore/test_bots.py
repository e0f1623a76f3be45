from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from malpy import strategies
from malpy.explore.simulation.bots import BOTS
from malpy.explore.simulation.playing import BotTable
from malpy.explore.simulation.simulate import simulate
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.round import Round
from malpy.model.view import view
from malpy.notation.rule_files import load_rules
from support import START, STUCK_BY_BAN, position

# Red's last monkey, on a2, can leave over the grey on a1.
RED_THREATENS = "xr../...../..y.../...@.../..y.../...../.... players=2"


def seen(text, rules="standard"):
    """The view of the seat to move, who knows every colour."""
    now, rules = position(text, rules), load_rules(rules)
    placers = tuple((field, now.seats.index(now.board[field]) + 1) for field in now.board.monkeys())
    gone = [c for c in now.seats for _ in range(rules.troop(now.players) - now.board.count(c))]
    return view(Match(rules, Round(rules, now, placers, tuple(gone))), now.turn)


def choices(bot, what, tries=20):
    return {BOTS[bot](what, Random(seed)) for seed in range(tries)}


@settings(max_examples=60)
@given(strategies.rule_sets(), st.data())
def test_the_model_accepts_every_move_of_every_bot_under_any_rules(rules, data):
    players = data.draw(st.sampled_from(rules.player_counts))
    bots = tuple(data.draw(st.sampled_from(sorted(BOTS))) for _ in range(players))
    table = BotTable(rules, bots, seed=0, max_moves=25)
    game, [ending] = table.game(0), table.endings(range(1))
    assert (len(game.moves), game.match.state) == (ending.moves, ending.state)


def test_the_random_bot_makes_every_legal_jump_and_no_other():
    text = "..../..ryr/.y..y./.r.@.r./.y..y./.ryr./.... last=b2-b5"
    made = {Escape(m.origin) if isinstance(m, Escape) else m for m in choices("random", seen(text), 400)}
    assert made == set(moving.legal_jumps(position(text), load_rules()))


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_passes_when_it_must(bot):
    assert {str(move) for move in choices(bot, seen(STUCK_BY_BAN, "standard stuck=pass"))} == {"pass"}


@pytest.mark.parametrize("bot", ["greedy", "lookahead"])
def test_a_win_is_taken(bot):
    assert {str(move)[:6] for move in choices(bot, seen(RED_THREATENS))} == {"a2-out"}


def test_only_the_lookahead_bot_always_defends():
    text = RED_THREATENS.replace("..y.../...@", "...y../...@") + " turn=2"

    def defends(move):
        following = moving.after(position(text), move)
        return all(str(jump) != "a2-out" for jump in moving.legal_jumps(following, load_rules()))

    assert all(map(defends, choices("lookahead", seen(text))))
    assert not all(map(defends, choices("greedy", seen(text))))


@pytest.mark.parametrize("bot", BOTS)
def test_colours_that_a_player_has_not_seen_change_nothing(bot):
    rules = load_rules(crazy=True)
    one, other = position(START), position(START.replace("r", "R").replace("y", "r").replace("R", "y"))
    unseen = Round(rules, one, tuple((field, 2) for field in one.board.monkeys()))
    views = [view(Match(rules, replace(unseen, position=now)), 1) for now in (one, other)]
    assert choices(bot, views[0], 5) == choices(bot, views[1], 5)


@pytest.mark.parametrize(
    ("weaker", "stronger"), [("random", "greedy"), ("greedy", "lookahead"), ("forgetful", "lookahead")]
)
def test_the_stronger_bot_wins_even_from_the_second_seat(weaker, stronger):
    low, _ = simulate(bots=[weaker, stronger], rounds=40, jobs=1).outcomes.wins[1].interval()
    assert low > 0.5
