"""Face-down play, against trying every colouring."""

import random
from dataclasses import replace
from itertools import product

import pytest

from malpy.board.tokens import Token
from malpy.deduction.counting import share_out
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model import moving
from malpy.model.move import Escape
from malpy.model.position import Position, usual_seats
from malpy.model.round import State
from malpy.model.rules import named_rules
from malpy.notation.given import as_position
from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.support.errors import IllegalMoveError

SMALL = named_rules().changed(radius=2, start="inner")
GAMES = [
    (SMALL.changed(monkeys=2), 2),
    (SMALL.changed(monkeys=3), 2),
    (SMALL.changed(monkeys=2), 3),
    (SMALL.changed(monkeys=1), 3),
    (SMALL.changed(monkeys=3, greys=1), 2),
    (SMALL.changed(monkeys=2, grey_after_win=True), 3),
    (SMALL.changed(greys=3), 5),
    (SMALL, 5),
]


def random_position(chance, rules, players):
    """A board that fits the counts, with up to four of its monkeys face-down."""
    seats = usual_seats(players)
    monkeys = list(rules.colours(seats) * rules.troop(players))
    greys = 0
    for _ in range(chance.randrange(len(monkeys))):
        if set(seats) <= set(monkeys):
            monkeys.remove(chance.choice(monkeys))
            greys += rules.grey_after_win or set(seats) <= set(monkeys)
    chance.shuffle(monkeys)
    hidden = min(len(monkeys), chance.randint(1, 3 if players == 5 else 4))
    tokens = [Token.FACE_DOWN] * hidden + monkeys[hidden:] + [Token.GREY] * min(greys, rules.greys)
    board = rules.layout.bare_board()
    for field, token in zip(chance.sample(board.free_fields(), len(tokens)), tokens, strict=True):
        board = board.put(field, token)
    return Position(board, seats)


def every_colouring(position, rules):
    board, seats = position.board, position.seats
    hidden = board.fields_of(Token.FACE_DOWN)
    for colours in product(rules.colours(seats), repeat=len(hidden)):
        coloured = board.put_all(dict(zip(hidden, colours, strict=True)))
        winners = sum(not coloured.count(colour) for colour in seats)
        escapes = rules.monkeys_placed(len(seats)) - len(board.monkeys())
        greys = min(rules.greys, escapes - (0 if rules.grey_after_win else winners))
        fits = all(coloured.count(colour) <= rules.troop(len(seats)) for colour in colours)
        if fits and winners <= 1 and greys == board.count(Token.GREY):
            yield replace(position, board=coloured)


def gone_from(board, seats):
    return next((colour for colour in seats if not board.count(colour)), None)


def winners(positions):
    return {gone_from(position.board, position.seats) for position in positions}


@pytest.mark.parametrize(("rules", "players"), GAMES, ids=str)
def test_a_face_down_round_allows_just_what_some_colouring_does(rules, players):
    chance, escapes = random.Random(0), 0
    for _ in range(8 if players == 5 else 25):
        start = random_position(chance, rules, players)
        hidden, truths = FaceDownRound.resume(rules, start), list(every_colouring(start, rules))
        assert set(hidden.colourings()) <= set(truths)
        for _ in range(6):
            assert hidden.possible_winners == winners(truths)
            assert hidden.winner == (winners(truths).pop() if len(winners(truths)) == 1 else None)
            assert (hidden.state is State.WON) == (None not in winners(truths))
            assert hidden.may_be_won == (None in winners(truths) and winners(truths) != {None})
            allowed = {truth: moving.legal_moves(truth, rules) for truth in truths}
            legal = sorted({move for moves in allowed.values() for move in moves}, key=str)
            assert sorted(hidden.legal_moves(), key=str) == legal
            for origin in hidden.position.board:
                for move in {Escape(origin), Escape(origin, origin)} - set(legal):
                    with pytest.raises(IllegalMoveError):
                        hidden.play(move)
            if not legal:
                break
            bare = [move for move in legal if isinstance(move, Escape) and not move.grey]
            outs = [move for move in legal if isinstance(move, Escape)]
            move = chance.choice(chance.choice([bare, outs, legal]) or legal)
            escapes += isinstance(move, Escape)
            hidden = hidden.play(move)
            truths = [moving.after(truth, move) for truth in truths if move in allowed[truth]]
    assert escapes > 3


@pytest.mark.parametrize(("rules", "players"), GAMES, ids=str)
def test_the_colourings_chosen_show_each_way_in_which_an_escape_can_end(rules, players):
    def endings(positions, origin):
        return {(*winners([p]), gone_from(p.board.lift(origin), p.seats)) for p in positions if not won(p)}

    def won(position):
        return gone_from(position.board, position.seats)

    chance = random.Random(1)
    for _ in range(40):
        start = random_position(chance, rules, players)
        truths = list(every_colouring(start, rules))
        for origin in start.board.monkeys():
            assert endings(FaceDownRound.resume(rules, start).colourings(origin), origin) == endings(
                truths, origin
            )


def test_an_escape_that_brought_a_grey_has_not_won_even_on_a_board_that_fits_no_count():
    # One grey is missing from the start, so after the first escape the counts look like a win.
    ruling = referee(
        read_record("xx../..mmm/....../xx.@.mm/....../.mm../.... players=2\nb3-out+g4 f3-f1 f2-out+g3")
    )
    assert (ruling.refusal, ruling.match.state) == (None, State.PLAYING)


def test_share_out():
    red, yellow = Token.RED, Token.YELLOW
    bounds = {red: (0, 2), yellow: (1, 2)}
    assert [share_out(total, bounds) for total in (0, 1, 3, 5)] == [None, [yellow], [yellow, red, red], None]
    assert share_out(2, {red: (2, 1), yellow: (0, 5)}) is None


def test_a_board_that_fits_no_count_is_coloured_so_that_the_round_goes_on():
    start = as_position("..../.mmm./....../...@.../....../...../....", named_rules())
    coloured = FaceDownRound.resume(named_rules(), start).colourings()
    assert winners(coloured) == {None}
    assert not any(each.board.count(Token.FACE_DOWN) for each in coloured)
