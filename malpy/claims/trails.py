"""Looks for a short game in the model that breaks a condition: by random play, and by trying everything."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from malpy.claims.context import Context
from malpy.model.board import Board, Token, bare_board
from malpy.model.move import Escape, Move
from malpy.model.placement import Placement, draw_leaders
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.support.errors import IllegalMoveError

_MOST_MOVES = 100
_SHRINKING_POSITIONS = 1500


@dataclass(frozen=True)
class Trail:
    """A round so far. `earlier` is the trail one move ago."""

    round: Round
    moves: tuple[Move, ...] = ()
    earlier: "Trail | None" = None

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

    def game(self) -> Game:
        return Game(self.rules, self.history()[0].position, self.moves)


Condition = Callable[[Trail], bool]


@dataclass(frozen=True)
class TrailSearch:
    """`broken` is a trail that breaks the condition, if one was met among the positions `visited`."""

    broken: Trail | None
    visited: int
    complete: bool = False


def random_set_up(rules: Rules, players: int, chance: random.Random) -> Trail:
    """By the model's own deal and placement."""
    placement = Placement.begin(rules, draw_leaders(players, chance.getrandbits(32)))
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


def sample(
    context: Context, holds: Condition, players: Sequence[int], games: int, seed: int = 0
) -> TrailSearch:
    """Random games, with each player count in turn. The first to break the condition is shrunk."""
    chance, visited = random.Random(seed), 0
    for number in range(games):
        for trail in playout(random_set_up(context.rules, players[number % len(players)], chance), chance):
            context.check_time()
            visited += 1
            if not holds(trail):
                return TrailSearch(_shrunk(context, trail, holds), visited)
    return TrailSearch(None, visited)


def exhaust(context: Context, holds: Condition, players: int, limit: int) -> TrailSearch:
    """Breadth first from every set-up, so a game found is a shortest. It gives up past `limit` positions."""
    set_ups = list(islice(_set_ups(context.rules, players), limit + 1))
    if len(set_ups) > limit:
        return TrailSearch(None, 0)
    return _breadth_first(context, set_ups, holds, limit)


def _set_ups(rules: Rules, players: int) -> Iterator[Trail]:
    seats = usual_seats(players)

    def filled(board: Board, colours: Sequence[Token]) -> Iterator[Board]:
        if not colours:
            yield board
            return
        for chosen in combinations([f for f in rules.start_fields if f not in board], rules.troop(players)):
            yield from filled(
                Board(rules.radius, {**board, **dict.fromkeys(chosen, colours[0])}), colours[1:]
            )

    for board in filled(bare_board(rules.radius), rules.colours(seats)):
        yield Trail(Round(rules, Position(board, seats)))


def _breadth_first(context: Context, starts: list[Trail], holds: Condition, limit: int) -> TrailSearch:
    seen, waiting, visited = {trail.position for trail in starts}, deque(starts), len(starts)
    if broken := next((trail for trail in starts if not holds(trail)), None):
        return TrailSearch(broken, visited)
    while waiting:
        if visited > limit or not context.seconds_left:
            return TrailSearch(None, visited)
        trail = waiting.popleft()
        for following in map(trail.play, trail.round.legal_moves()):
            visited += 1
            if not holds(following):
                return TrailSearch(following, visited)
            if following.position not in seen:
                seen.add(following.position)
                waiting.append(following)
    # With a limit on repetition, a path met later could go on where the first was cut off.
    return TrailSearch(None, len(seen), complete=not context.rules.repetition)


def _shrunk(context: Context, trail: Trail, holds: Condition) -> Trail:
    """Drop runs of moves while the condition still breaks, then look for a short cut to another breach."""
    while context.seconds_left and (shorter := _without_a_run(context, trail, holds)):
        trail = shorter
    earlier = trail.history()[:-2]
    for waypoint in dict.fromkeys([0, len(earlier) // 2, max(0, len(earlier) - 2)] if earlier else []):
        cut = _breadth_first(context, [earlier[waypoint]], holds, _SHRINKING_POSITIONS).broken
        if cut and len(cut.moves) < len(trail.moves):
            trail = cut
    return trail


def _without_a_run(context: Context, trail: Trail, holds: Condition) -> Trail | None:
    """Later moves that have become illegal are dropped too."""
    history = trail.history()
    for size in (16, 8, 4, 2, 1):
        for first in range(len(trail.moves) - size + 1):
            if not context.seconds_left:
                return None
            shorter = history[first]
            for move in trail.moves[first + size :]:
                try:
                    shorter = shorter.play(move)
                except IllegalMoveError:
                    continue
                if not holds(shorter):
                    return shorter
    return None
