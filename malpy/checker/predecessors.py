"""Every move that can have led to a face-down board.

One missed predecessor would validate a false "impossible", so the claims in `proofs/ties/checker.py` tie this
file to the model in both directions.
"""

from collections.abc import Iterator
from typing import NamedTuple

from malpy.deduction.counting import greys_after
from malpy.model.board import Board, Token
from malpy.model.field import DIRECTIONS, Field, centre
from malpy.model.jumping import is_banned
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import may_pass
from malpy.model.position import Last, Position, usual_seats
from malpy.model.rules import Rules


class Arrival(NamedTuple):
    """A move, and the board that it was made on."""

    before: Board
    move: Move

    @property
    def last(self) -> Jump | Last:
        if isinstance(self.move, Jump):
            return self.move
        return Last.OUT if isinstance(self.move, Escape) else Last.PASS


def predecessors(board: Board, players: int, rules: Rules, *, won: bool = False) -> list[Arrival]:
    """The ban aside: whether a move was banned depends on the move before it, which `permits` judges."""
    escapes = list(_escapes_to(board, players, won, rules))
    if won:
        return escapes
    jumps = [
        Arrival(board.lift(jump.landing).put(jump.origin, board[jump.landing]), jump)
        for jump in _jumps_to(board)
    ]
    passed = rules.stuck == "pass" and any(permits(board, jump.last, Pass(), rules) for jump in jumps)
    return [*jumps, *escapes, *([Arrival(board, Pass())] if passed else [])]


def permits(board: Board, last: Jump | Last, move: Move, rules: Rules) -> bool:
    """Whether the undo ban lets `move` follow `last` on this board."""
    position = Position(board, usual_seats(2), 1, last)  # face-down, the seats make no difference
    if isinstance(move, Pass):
        return may_pass(position, rules)
    return not is_banned(position, move, rules)


def _jumps_to(board: Board) -> Iterator[Jump]:
    for landing, token in board.items():
        for direction in DIRECTIONS if token is not Token.STONE else ():
            origin = first = landing.step(direction)
            while origin in board:
                origin = origin.step(direction)
            if origin != first and not origin.in_forest:
                yield Jump(origin, landing)


def _escapes_to(board: Board, players: int, won: bool, rules: Rules) -> Iterator[Arrival]:
    escapes = rules.monkeys_placed(players) - board.count(Token.FACE_DOWN)
    if escapes <= 0:
        return
    brought_grey = board.count(Token.GREY) > greys_after(escapes - 1, False, players, rules)
    greys: list[Field | None] = [*board.fields_of(Token.GREY)] if brought_grey else [None]
    for grey in greys:
        if grey and rules.grey_fields == "start" and grey not in rules.start_fields:
            continue
        without = board.lift(grey) if grey else board
        for origin in without.free_fields():
            if origin == grey and rules.grey_fields == "not-vacated":
                continue
            if has_row_to_edge(origin, without):
                yield Arrival(without.put(origin, Token.FACE_DOWN), Escape(origin, grey))


def has_row_to_edge(origin: Field, taken: Board | frozenset[Field]) -> bool:
    for direction in DIRECTIONS:
        field = first = origin.step(direction)
        while field in taken:
            field = field.step(direction)
        if field != first and field.in_forest:
            return True
    return False


def ways_in(inside: frozenset[Field], radius: int) -> Iterator[Jump]:
    """The jumps that could bring a monkey from outside onto one of these fields, over tokens on them."""
    stone = centre(radius)
    for landing in inside - {stone}:
        for direction in DIRECTIONS:
            origin = first = landing.step(direction)
            while origin in inside or origin == stone:
                origin = origin.step(direction)
            if origin != first and not origin.in_forest:
                yield Jump(origin, landing)
