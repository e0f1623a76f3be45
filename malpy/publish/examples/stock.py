"""A stock of positions to pick examples from. It is seeded, so a rule set always gets the same ones."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, cycle, islice, product, tee

from malpy.board.field import Field
from malpy.board.tokens import Board, Token
from malpy.deduction.counting import faults, grey_counts
from malpy.model.move import Escape, Jump, Move
from malpy.model.moving import after, legal_jumps, legal_moves
from malpy.model.placement import Placement
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.search.playouts import Trail, playout

_OPENINGS = 24
_ROUNDS = 4
_MOVES_A_ROUND = 20
_HUDDLES = 8
_CROWD = 24
_NUDGES = 1000


def colours_placed(rules: Rules, seats: Seats) -> list[Token]:
    """In an order in which the first round's placement can go."""
    placement = Placement.begin(rules, seats)
    return [*chain(*zip(*placement.hands, strict=True)), *placement.ownerless]


def set_up(rules: Rules, players: int = 2) -> Position:
    seats = usual_seats(players)
    return Position(_board(rules, rules.start_fields, colours_placed(rules, seats)), seats)


@lru_cache(maxsize=32)
def without_chains(rules: Rules) -> Rules:
    """A chain may stop after any jump, so what these rules allow, `rules` do too."""
    return replace(rules, chain=1)


@lru_cache(maxsize=1024)
def sample_of_moves(position: Position, rules: Rules) -> tuple[Move, ...]:
    """The legal moves but for chains, with one field for each escape's grey, well away from the monkey."""
    moves = legal_moves(position, without_chains(rules))
    escapes = [move for move in moves if isinstance(move, Escape)]
    farthest = {e.origin: e for e in sorted(escapes, key=lambda e: e.origin.steps_to(e.grey or e.origin))}
    return tuple(move for move in moves if not isinstance(move, Escape) or move == farthest[move.origin])


def stock(rules: Rules, players: int = 2) -> Iterator[Position]:
    """The set-up, early play, and last some positions that were put together.

    The last kind shows the rules that play seldom gets to, or on an awkward board never does.
    """
    return tee(_remembered_stock(rules, players))[1]


@lru_cache(maxsize=16)
def _remembered_stock(rules: Rules, players: int) -> Iterator[Position]:
    """Only its copies are read, so each position is worked out once, when it is first wanted."""
    return tee(_positions(without_chains(rules), players))[0]


def _positions(rules: Rules, players: int) -> Iterator[Position]:
    chance, start = random.Random(0), set_up(rules, players)
    thrift = 1 + len(start.board) // _CROWD  # a crowded board is dear to play on
    yield start
    yield from (after(start, move) for move in sample_of_moves(start, rules)[: _OPENINGS // thrift])
    for _ in range(_ROUNDS):
        played = playout(Trail(Round(rules, start)), chance, _MOVES_A_ROUND // thrift)
        yield from (trail.position for trail in played if trail.moves)
    for huddle in islice(_huddles(rules, start.seats, chance), 0, None, thrift):
        yield from (trail.position for trail in playout(Trail(Round(rules, huddle)), chance, 2))


def _huddles(rules: Rules, seats: Seats, chance: random.Random) -> Iterator[Position]:
    """Tokens bunched round a stone, and at the edge, at the start of a round and near its end."""
    layout, players = rules.layout, len(seats)
    monkeys_left = (rules.monkeys_placed(players), players + 1, players)
    for focus, left in product((_middle(rules), layout.fields[1]), monkeys_left):
        tokens = _tokens(rules, seats, left)
        room = sorted(layout.monkey_fields, key=focus.steps_to)[: len(tokens) * 3 // 2 + 1]
        for _ in range(_HUDDLES):
            board = _board(rules, chance.sample(room, min(len(room), len(tokens))), tokens)
            yield from islice(_sound(board, seats, rules), 1)


def cramped(rules: Rules, players: int = 2) -> Iterator[Position]:
    """Late positions with one jump at most: tokens are put elsewhere at random, unless that offers more."""
    chance, seats, middle = random.Random(0), usual_seats(players), _middle(rules)
    # Every third field of each row, shifted from row to row, is the closest packing of lone tokens.
    apart = sorted(rules.layout.monkey_fields, key=lambda f: (f.r - f.q - middle.r + middle.q) % 3)
    board = moved = _board(rules, apart, _tokens(rules, seats, players))
    fewest, is_hopeless = math.inf, rules.steps or 2 * len(board) > len(rules.layout.fields)
    for _ in range(0 if is_hopeless else _NUDGES):
        if (jumps := len(legal_jumps(Position(moved, seats), rules))) <= max(1, fewest):
            board, fewest = moved, jumps
            yield from _sound(board, seats, rules) if jumps <= 1 else ()
        origin = chance.choice([field for field, token in board.items() if token is not Token.STONE])
        moved = board.lift(origin).put(chance.choice([origin, *board.free_fields()]), board[origin])


def _middle(rules: Rules) -> Field:
    return min(rules.layout.stones or rules.layout.fields, key=lambda field: field.distance)


def _tokens(rules: Rules, seats: Seats, monkeys: int) -> list[Token]:
    """That many monkeys, shared out evenly, and the greys that the others' escapes have brought."""
    escapes = max(0, rules.monkeys_placed(len(seats)) - monkeys)
    greys = grey_counts(escapes, False, len(seats), rules)[-1]
    return [*islice(cycle(rules.colours(seats)), monkeys), *[Token.GREY] * greys]


def _board(rules: Rules, fields: Sequence[Field], tokens: Sequence[Token]) -> Board:
    return rules.layout.bare_board().put_all(dict(zip(fields, tokens, strict=False)))


def _sound(board: Board, seats: Seats, rules: Rules) -> Iterator[Position]:
    """The board with each last move that passes every count. A jump may have reversed any that it offers."""
    jumps = (jump.reversed() for jump in legal_jumps(Position(board, seats), rules) if isinstance(jump, Jump))
    lasts: list[Jump | Last] = [Last.OUT, *jumps, Last.NONE]
    positions = (Position(board, seats, 1, last) for last in lasts)
    return (position for position in positions if not faults(position.pattern(), seats, rules))
