"""Rounds played in the model itself, with their history: from every set-up, or at random."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from malpy.board.tokens import Board, Token
from malpy.model.game import Game
from malpy.model.move import Escape, Move
from malpy.model.placement import Placement, draw_leaders
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules

_MOST_MOVES = 100


@dataclass(frozen=True)
class Trail:
    """A round so far. `earlier` is the trail one move ago."""

    round: Round
    moves: tuple[Move, ...] = ()
    earlier: "Trail | None" = None

    @staticmethod
    def of(rules: Rules, start: Position, moves: Sequence[Move] = ()) -> "Trail":
        trail = Trail(Round(rules, start))
        for move in moves:
            trail = trail.play(move)
        return trail

    @property
    def position(self) -> Position:
        return self.round.position

    @property
    def rules(self) -> Rules:
        return self.round.rules

    def history(self) -> list["Trail"]:
        """From the set-up to now."""
        trails = [self]
        while trails[-1].earlier:
            trails.append(trails[-1].earlier)
        return trails[::-1]

    def play(self, move: Move) -> "Trail":
        return Trail(self.round.play(move), (*self.moves, move), self)

    def following(self) -> Iterator["Trail"]:
        """The trail after each legal move."""
        return map(self.play, self.round.legal_moves())

    def game(self) -> Game:
        return Game(self.rules, self.history()[0].position, self.moves)


def set_ups(rules: Rules, players: int, seats: Seats | None = None) -> Iterator[Trail]:
    """Every placement, with the usual draw unless `seats` are given."""
    seats = seats or usual_seats(players)

    def filled(board: Board, colours: Sequence[Token]) -> Iterator[Board]:
        if not colours:
            yield board
            return
        for chosen in combinations([f for f in rules.start_fields if f not in board], rules.troop(players)):
            with_troop = board
            for field in chosen:
                with_troop = with_troop.put(field, colours[0])
            yield from filled(with_troop, colours[1:])

    for board in filled(Placement.begin(rules, seats).board, rules.colours(seats)):
        yield Trail.of(rules, Position(board, seats))


def random_set_up(rules: Rules, players: int, chance: random.Random, seats: Seats | None = None) -> Trail:
    """By the model's own deal and placement. With no `seats`, the leaders are drawn too."""
    placement = Placement.begin(rules, seats or draw_leaders(players, chance.getrandbits(32)))
    while not placement.is_complete:
        placement = placement.place(chance.choice(placement.legal_steps()))
    return Trail(Round.begin(placement))


def playout(trail: Trail, chance: random.Random, most_moves: int = _MOST_MOVES) -> Iterator[Trail]:
    """Random play, more or less keen on escapes, that sometimes puts off the win to reach late positions."""
    keenness, spares_last = chance.choice((0.3, 0.7, 1.0)), chance.random() < 0.5
    yield trail
    for _ in range(most_moves):
        moves, board = trail.round.legal_moves(), trail.position.board
        if not moves:
            return
        escapes = [move for move in moves if isinstance(move, Escape)]
        others = [move for move in moves if not isinstance(move, Escape)]
        if spares_last and len(board.monkeys()) > trail.position.players:
            last_ones = {field for field in board.monkeys() if board.count(board[field]) == 1}
            escapes = [escape for escape in escapes if escape.origin not in last_ones]
        wanted = escapes if escapes and chance.random() < keenness else others
        trail = trail.play(chance.choice(wanted or moves))
        yield trail
