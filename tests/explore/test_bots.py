from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from plain_search import random_house_rules

from malpy.board.tokens import Token
from malpy.explore.best_play.solve import solve
from malpy.explore.simulation.bots import seated
from malpy.explore.simulation.playing import BotTable
from malpy.explore.simulation.simulate import simulate
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import usual_seats
from malpy.model.round import Round, State
from malpy.model.view import view
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from support import STUCK_BY_BAN, position, slow_beyond

BOTS = ["random", "greedy", "lookahead", "forgetful", "search:3000"]
# Red's last monkey, on a2, can leave over the grey on a1.
RED_THREATENS = "xr../...../..y.../...@.../..y.../...../.... players=2"


def at(text, rules="standard"):
    return Match(load_rules(rules), Round(load_rules(rules), position(text, rules)))


def choices(bot, match, tries=20):
    rounds = BotTable(match.rules, seated(bot, match.position.players), 0, 1).compiled()
    return [rounds.next_step(match, seed) for seed in range(tries)]


@pytest.mark.parametrize("seed", slow_beyond(15, 40))
def test_the_model_agrees_with_every_compiled_round_under_any_rules(seed):
    rules, chance = random_house_rules(seed).changed(repetition=seed % 3 and seed % 3 + 1), Random(seed)
    rules = rules.changed(crazy=not rules.faces_up and seed % 2 == 0)
    bots = chance.choices([*BOTS[:-1], "search:50"], k=chance.choice(rules.player_counts))
    table = BotTable(rules, seated(bots, None), seed, max_moves=12)
    for number in range(6):
        [ending], match = (
            table.tally(range(number, number + 1)).endings,
            table.game(number).match,
        )
        assert (ending.state, ending.seat and match.seats[ending.seat - 1]) == (match.state, match.winner)
        if ending.state in (State.PLAYING, State.REPEATED):
            history = match.stage.earlier if ending.state is State.PLAYING else None
            assert is_dead(match.position, rules, history) in (ending.dead, None)


def test_the_random_bot_makes_every_legal_move_and_no_other():
    match = at("..../..ryr/.y..y./.r.@.r./.y..y./.ryr./.... last=b2-b5", "standard grey_fields=a1,a2")
    assert set(choices("random", match, 400)) == set(match.legal_steps())


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_passes_when_it_must(bot):
    assert set(map(str, choices(bot, at(STUCK_BY_BAN, "standard stuck=pass")))) == {"pass"}


@pytest.mark.parametrize("bot", ["greedy", "lookahead", "search:100"])
def test_a_win_is_taken(bot):
    assert set(map(str, choices(bot, at(RED_THREATENS)))) == {"a2-out"}


def test_the_greedy_bot_does_not_always_defend():
    match = at(RED_THREATENS.replace("..y.../...@", "...y../...@") + " turn=2")

    def defends(move):
        return "a2-out" not in map(str, match.play(move).legal_steps())

    assert all(map(defends, choices("lookahead", match) + choices("search", match)))
    assert not all(map(defends, choices("greedy", match)))


def with_unseen_colours_shuffled(match, chance):
    """The others' hands are placed in another order, which the seat to move cannot tell."""
    steps, players = list(match.logs()[-1].steps()), match.position.players
    placed = (
        len(match.stage.placed) if isinstance(match.stage, Placement) else match.rules.monkeys_placed(players)
    )
    for seat in set(range(players)) - {match.position.turn - 1}:
        hand = list(Placement.begin(match.rules, match.seats).hands[seat])
        chance.shuffle(hand)
        for number, colour in zip(range(seat, placed, players), hand, strict=False):
            steps[number] = replace(steps[number], colour=colour)
    other = Match.begin(match.rules, match.seats)
    for step in steps:
        if step not in other.legal_steps():
            return match
        other = other.play(step)
    seat = match.position.turn
    return other if view(other, seat) == view(match, seat) else match


@pytest.mark.parametrize("bot", BOTS)
def test_colours_that_a_player_has_not_seen_change_nothing(bot):
    chance, compared, rules = Random(0), 0, load_rules(crazy=True)
    for players in (2, 2, 3, 4):
        match = Match.begin(rules, usual_seats(players))
        for _ in range(18):
            match = match.play(chance.choice(match.legal_steps()))
            other = with_unseen_colours_shuffled(match, chance)
            if other.position != match.position:
                ours, theirs = (choices(bot, each, 3) for each in (match, other))
                # An escape shows its colour before the grey is put down.
                for one, another in zip(ours, theirs, strict=True):
                    assert str(one).split("+")[0] == str(another).split("+")[0]
                compared += 1
    assert compared > 25


def test_an_own_bot_is_not_told_which_monkey_is_the_last_of_its_colour():
    def notes(seen, steps, chance):
        hidden = seen.remembered.board.fields_of(Token.FACE_DOWN)
        hidden = hidden if len(hidden) > 1 else []  # the colour of the only one follows from the others
        offered.extend(
            step.grey is not None for step in steps if isinstance(step, Escape) and step.origin in hidden
        )
        return chance.choice(steps)

    offered = []
    result = simulate("tiny crazy=true", bots=notes, rounds=20, max_moves=40)
    assert set(offered) == {True}
    assert sum(rate.count for rate in result.outcomes.wins) > 5


@pytest.mark.parametrize(
    ("weaker", "stronger"), [("forgetful", "lookahead"), *pairwise([*BOTS[:3], "search"])]
)
def test_the_stronger_bot_wins_even_from_the_second_seat(weaker, stronger):
    low, _ = simulate(bots=[weaker, stronger], rounds=30).outcomes.wins[1].interval()
    assert low > 0.5


def test_the_search_finds_the_wins_that_solve_does():
    rules, chance, found = load_rules("tiny"), Random(0), []
    while len(found) < 20:
        match = Match.begin(rules, usual_seats(2))
        for _ in range(4 + chance.randrange(8)):
            match = match.play(chance.choice(match.legal_steps())) if match.legal_steps() else match
        if (wins := dict(solve(match.position, rules, depth=5).wins)) and min(wins.values()) > 1:
            found.append(choices("search", match, 1)[0] in wins)
    assert sum(found) >= 19
