"""Rounds played in the model itself, with their history: from every set-up, at random, or cut shorter."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

from malpy.board.tokens import Board, Token
from malpy.model.game import Game
from malpy.model.move import Escape, Move
from malpy.model.placement import Placement, draw_leaders
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError

_MOST_MOVES = 100
_RUNS = (16, 8, 4, 3, 2, 1)  # how many moves in a row to leave out, to shorten a trail


@dataclass(frozen=True)
class Trail:
    """A round so far. `earlier` is the trail one move ago."""

    round: Round
    moves: tuple[Move, ...] = ()
    earlier: "Trail | None" = None

    @staticmethod
    def of(game: Game) -> "Trail":
        return reduce(Trail.play, game.moves, Trail(Round(game.rules, game.start)))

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


TrailTest = Callable[[Trail], bool]


def set_ups(rules: Rules, players: int, seats: Seats | None = None) -> Iterator[Trail]:
    """Every placement, with the usual draw unless `seats` are given."""
    seats = seats or usual_seats(players)

    def filled(board: Board, colours: Sequence[Token]) -> Iterator[Board]:
        if not colours:
            yield board
            return
        for chosen in combinations([f for f in rules.start_fields if f not in board], rules.troop(players)):
            yield from filled(board.put_all(dict.fromkeys(chosen, colours[0])), colours[1:])

    for board in filled(Placement.begin(rules, seats).board, rules.colours(seats)):
        yield Trail(Round(rules, Position(board, seats)))


def count_set_ups(rules: Rules, players: int = 2) -> int:
    """Of one draw, with the colours told apart."""
    room, troop, placed = len(rules.start_fields), rules.troop(players), rules.monkeys_placed(players)
    return math.prod(math.comb(room - taken, troop) for taken in range(0, placed, troop))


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


def shrunk(
    trail: Trail, fails: TrailTest, tries: float = math.inf, go_on: Callable[[], bool] = lambda: True
) -> Trail:
    """Swap the trail for a shorter one that `fails` too, until there is none or `go_on` says no."""
    cuts = _cuts(trail)
    while tries and go_on() and (shorter := next(cuts, None)):
        tries -= 1
        if fails(shorter):
            trail, cuts = shorter, _cuts(shorter)
    return trail


def _cuts(trail: Trail) -> Iterator[Trail]:
    """The trail ended early, or with a run of moves left out. Moves that this makes illegal go too."""
    history = trail.history()
    yield from history[:-1]
    for size in _RUNS:
        for first in range(len(trail.moves) - size):
            shorter = history[first]
            for move in trail.moves[first + size :]:
                try:
                    shorter = shorter.play(move)
                except IllegalMoveError:
                    continue
                yield shorter
