"""What is deduced without a search stays true under random rules: held against games played in the model."""

import random
from dataclasses import replace

import pytest

from malpy.board.tokens import Token
from malpy.conditions.random_conditions import random_own_rules
from malpy.deduction.counting import allowed_totals, faults, lacks_a_troop
from malpy.deduction.draws import every_draw
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.placement import Placement, all_draws
from malpy.model.position import Pattern
from malpy.notation.rule_files import load_rules
from malpy.refereeing.moves import moves
from malpy.refereeing.replay import replay
from support import slow_beyond

APART = "s s .     s .\n s s s . @\n. . s"


def random_rules(chance, *, blind=False):
    rules = load_rules("tiny", **chance.choice([{}, {}, {"board": APART}])).changed(
        steps=chance.random() < 0.3,
        chain=chance.choice([1, 1, 2]),
        greys=chance.choice([1, 10]),
        grey_fields=chance.choice(["any", "not-vacated", "start"]),
        grey_after_win=chance.random() < 0.3,
        stuck=chance.choice(["void", "pass"]),
        repetition=chance.choice([0, 0, 2]),
    )
    return rules.changed(rule=random_own_rules(chance, rules, blind=blind))


def random_game(chance, rules):
    match = Match.begin(rules, chance.choice(list(all_draws(chance.choice(rules.player_counts)))))
    while isinstance(match.stage, Placement):
        match = match.play(chance.choice(match.legal_steps()))
    start, played = match.position, []
    while len(played) < 12 and (legal := match.legal_steps()):
        played.append(chance.choice(legal))
        match = match.play(played[-1])
    return Game(rules, start, tuple(played))


@pytest.mark.parametrize("seed", slow_beyond(2, 4))
def test_counting_rules_out_no_position_of_a_game(seed):
    chance = random.Random(seed)
    for _ in range(60):
        rules = random_rules(chance)
        positions = random_game(chance, rules).positions()
        for n, now in enumerate(positions):
            totals = (len(now.board.monkeys()), now.board.count(Token.GREY), lacks_a_troop(now))
            for start in (None, chance.choice(positions[: n + 1])):
                for pattern in (now.pattern(), replace(now.pattern(), board=now.board.face_down())):
                    assert not faults(pattern, now.seats, rules, start), (rules.to_json(), start, now)
                    allowed = allowed_totals(pattern, now.seats, rules, start)
                    assert totals in [(each.monkeys, each.greys, each.won) for each in allowed]


@pytest.mark.parametrize("seed", slow_beyond(2, 4))
def test_a_game_seen_face_down_is_ruled_on_as_it_was_played(seed):
    chance = random.Random(seed)
    for _ in range(40):
        rules = random_rules(chance, blind=True)
        game = random_game(chance, rules)
        hidden = replace(game.start.pattern(), board=game.start.board.face_down(), seats_given=True)
        header = game.record[: game.record.index("round ")]
        unshown = f"{header}{hidden}\n{' '.join(map(str, game.moves))}"
        for text in (game.face_down_record, unshown):
            result = replay(text)
            assert result.legal, text
            assert result.winner in (None, game.match.winner), text
            assert result.state != "won" or game.match.winner, text
            assert all(game.end.board[field] in colours for field, colours in result.colours.items())
        seen = moves(replace(game.end, board=game.end.board.face_down()), rules)
        assert seen.moves in (None, tuple(moving.legal_moves(game.end, rules))), unshown
        assert seen.winner in (None, game.match.winner), unshown


@pytest.mark.parametrize(
    ("clause", "draws"),
    [
        ({"forbid": "over & kin != {}"}, ["ryb"]),
        ({"forbid": "origin in own"}, ["ryb", "yrb", "ybr"]),
        ({"wins": "stuck and seat == turn"}, ["ryb", "yrb", "ybr"]),
        ({"forbid": "origin in own & blue"}, ["ryb", "rby", "yrb", "ybr", "bry", "byr"]),
    ],
    ids=str,
)
def test_draws_are_told_apart_where_a_rule_reads_the_seats(clause, draws):
    rules = load_rules("tiny", rule={"own": {"en": "A rule.", **clause}})
    board = rules.layout.bare_board().put(rules.start_fields[0], Token.RED)
    assert ["".join(seats) for seats in every_draw(Pattern(board), rules) if len(seats) == 3] == draws
