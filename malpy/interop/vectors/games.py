"""The games that every question is taken from, so that each position asked about can really arise.

The model plays them all. What a style heads for may not exist under the rules in force, and is then left out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple, cast

from malpy.board.field import DIRECTIONS, Field
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.interop.vectors.jump_features import beyond_the_gap, has_two_ways_out, situation
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Escape, Jump, Move
from malpy.model.placement import leader_tokens
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.search.steering import (
    STYLES,
    Filling,
    Levelling,
    Parting,
    Racing,
    Scattering,
    Steering,
    Style,
    steered_move,
)
from malpy.support.dice import Dice
from malpy.support.errors import IllegalMoveError

_RANDOM_MOVES = 60
_STEERED_MOVES = 100
_LOOP_MOVES = 600  # at most, under a limit on repetition
_LAPS = 10  # of a loop that no rule ends
_PLAYERS_FOR_A_VOID_ROUND = 3  # enough to tell a pass to the left from one to the right
_TO_GET_STUCK = (Scattering, Scattering, Scattering, Parting)
_TRIES = 200
_MOVES_TO_TRY = 1200  # in all the tries for one goal

# For the usual draw, a round won by each seat, and under None one that nobody wins.
Endings = Mapping[int | None, Game]
_Goal = Callable[[Position], object]


class _Try(NamedTuple):
    start: Position
    moves: tuple[Move, ...]
    end: Round

    def game(self) -> Game:
        return Game(self.end.rules, self.start, self.moves)


def _never(_: Position) -> bool:
    return False


@dataclass(frozen=True)
class GameMoment:
    """A position, and the play that led to it."""

    start: Position
    moves: tuple[Move, ...]
    position: Position


def moments(game: Game) -> list[GameMoment]:
    return [GameMoment(game.start, game.moves[:n], position) for n, position in enumerate(game.positions())]


def set_up(rules: Rules, seats: Seats, fields: Iterable[Field]) -> Position:
    """The colours take the fields in turn."""
    colours = rules.colours(seats) * rules.troop(len(seats))
    return Position(rules.layout.bare_board().put_all(dict(zip(fields, colours, strict=False))), seats)


def reseated(start: Position, seats: Seats, rules: Rules) -> Position:
    """The set-up in which each seat's monkeys stand where they do in `start`, under another draw."""
    renamed = dict(zip(rules.colours(start.seats), rules.colours(seats), strict=True))
    return Position(start.board.put_all({f: renamed[start.board[f]] for f in start.board.monkeys()}), seats)


def random_seats(players: int, dice: Dice) -> Seats:
    return tuple(dice.shuffled(leader_tokens(players))[:players])


def random_game(rules: Rules, players: int, dice: Dice) -> Game:
    """Every move is as likely as any other. An escape comes with many greys, so games move on briskly."""
    seats = random_seats(players, dice)
    return _played(
        rules, seats, dice, lambda now, _: dice.pick(now.legal_moves()), _RANDOM_MOVES, _never
    ).game()


def _played(
    rules: Rules, seats: Seats, dice: Dice, choose: Callable[[Round, int], Move], most: int, until: _Goal
) -> _Try:
    start = set_up(rules, seats, dice.shuffled(rules.start_fields))
    now, moves = Round(rules, start), list[Move]()
    while len(moves) < most and now.state is State.PLAYING and not until(now.position):
        moves.append(choose(now, len(moves)))
        now = now.play(moves[-1])
    return _Try(start, tuple(moves), now)


def _tries(
    rules: Rules, seats: Seats, dice: Dice, *styles: Steering, until: _Goal = _never
) -> Iterator[_Try]:
    """Rounds in these styles by turns. A count ends them and not the clock, so they are always the same."""
    moves_left = _MOVES_TO_TRY
    for style in islice(cycle(styles), _TRIES):
        choose = partial(steered_move, steering=style, pick=dice.pick)
        yield (tried := _played(rules, seats, dice, choose, _STEERED_MOVES, until))
        if (moves_left := moves_left - len(tried.moves)) <= 0:
            return


def _reaching(goal: _Goal, rules: Rules, seats: Seats, dice: Dice, *styles: Steering) -> Iterator[Game]:
    """One round that stops at the goal, if a try gets there."""
    tries = _tries(rules, seats, dice, *styles, until=goal)
    return islice((tried.game() for tried in tries if goal(tried.end.position)), 1)


def endings(rules: Rules, players: int, dice: Dice) -> Endings:
    seats = usual_seats(players)
    styles: dict[int | None, tuple[Steering, ...]] = {
        seat: (partial(Racing, colours=[colour]), Scattering, Style) for seat, colour in enumerate(seats)
    }
    if players <= _PLAYERS_FOR_A_VOID_ROUND:
        styles[None] = _TO_GET_STUCK
    found: dict[int | None, Game] = {}
    for wanted in styles:
        for tried in () if wanted in found else _tries(rules, seats, dice, *styles[wanted]):
            ending = seats.index(tried.end.winner) if tried.end.winner else None
            if tried.end.state is not State.PLAYING and ending not in found:
                found[ending] = tried.game()
            if wanted in found:
                break
    if None not in found and rules.repetition and (loop := looping_round(rules, players, dice)):
        found |= {None: loop} if loop.match.state is State.REPEATED else {}
    return found


def long_rounds(rules: Rules, players: int, dice: Dice) -> Iterator[Game]:
    """One with as many escapes as can be had, and two in which the ownerless monkeys go first."""
    seats = random_seats(players, dice)
    tries = islice(_tries(rules, seats, dice, Levelling), 3)
    yield min(tries, key=lambda tried: len(tried.end.position.board.monkeys())).game()
    for draw in dict.fromkeys((usual_seats(players), seats)) if rules.has_ownerless(players) else ():
        yield from _reaching(partial(_is_gone, rules.colours(draw)[-1]), rules, draw, dice, Levelling)


def rare_rounds(rules: Rules, dice: Dice) -> Iterator[Game]:
    """Rounds that lead to what random play seldom meets."""
    seats = usual_seats(rules.player_counts[0])
    for name in ("stuck", "stuck-by-the-ban-alone") if rules.undo_ban != "off" else ("stuck",):
        for stuck in _reaching(partial(_is_in, name, rules), rules, seats, dice, *_TO_GET_STUCK):
            yield _past_a_pass(stuck, dice)
    yield from _reaching(partial(has_two_ways_out, rules=rules), rules, seats, dice, Levelling, Racing)
    for row in _rows_to_fill(rules.layout):
        yield from _reaching(partial(_are_taken, row), rules, seats, dice, partial(Filling, wanted=row))
    unseen = [rules.without(clause.rule) for clause in rules.wins if clause.is_own]

    def has_another_winner(now: Position) -> list[Rules]:
        return [other for other in unseen if moving.winner(now, other) != moving.winner(now, rules)]

    while unseen and (game := next(_reaching(has_another_winner, rules, seats, dice, *STYLES), None)):
        yield game
        unseen = [other for other in unseen if other not in has_another_winner(game.end)]


def _is_in(corner: str, rules: Rules, position: Position) -> bool:
    return situation(position, rules) == corner


def _is_gone(colour: Token, position: Position) -> bool:
    return not position.board.count(colour)


def _are_taken(fields: Sequence[Field], position: Position) -> bool:
    return all(map(position.is_occupied, fields))


def _past_a_pass(game: Game, dice: Dice) -> Game:
    """Where a player has to pass: with the pass, and a move that it allows."""
    for _ in range(2):
        if steps := game.match.legal_steps():
            game = replace(game, moves=(*game.moves, cast(Move, dice.pick(steps))))
    return game


def _rows_to_fill(layout: Layout) -> Iterator[Sequence[Field]]:
    """Two fields beside a stone, the longest line with and without its last field, and two before a gap."""
    longest = max(layout.lines, key=lambda line: (not set(line).isdisjoint(layout.stones), len(line)))
    for at in [number for number, field in enumerate(longest) if field in layout.stones][:1]:
        yield longest[max(0, at - 2) : at] or longest[1:3]
    yield from (longest[:-1], longest)
    for line in layout.lines:
        way = next((way for way in DIRECTIONS if line[1:2] == (line[0].step(way),)), None)
        if way and beyond_the_gap(line[-1].step(way), way):
            yield line[-2:]
            return


def looping_round(rules: Rules, players: int, dice: Dice) -> Game | None:
    """Two monkeys jump there and back: until the round is void, or for a while if no rule ends it."""
    start = set_up(rules, usual_seats(players), dice.shuffled(rules.start_fields))
    for one in _jumps_on_the_board(start, rules):
        for other in _jumps_on_the_board(moving.after(start, one), rules):
            lap = cycle((one, other, one.reversed(), other.reversed()))
            now, moves = Round(rules, start), list[Move]()
            with suppress(IllegalMoveError):
                while now.state is State.PLAYING and len(moves) < (
                    _LOOP_MOVES if rules.repetition else 4 * _LAPS
                ):
                    moves.append(next(lap))
                    now = now.play(moves[-1])
                if now.state in (State.PLAYING, State.REPEATED):
                    return Game(rules, start, tuple(moves))
    return None


def _jumps_on_the_board(position: Position, rules: Rules) -> list[Jump]:
    return [jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Jump)]


def with_the_ban_lifted(moment: GameMoment, rules: Rules) -> Game | None:
    """The game continued by an escape after which the last jump can be taken back, if there is one."""
    position, last = moment.position, moment.position.last
    if not isinstance(last, Jump):
        return None
    for move in moving.legal_moves(position, rules):
        if isinstance(move, Escape) and last.reversed() in moving.legal_jumps(
            moving.after(position, move), rules
        ):
            with suppress(IllegalMoveError):  # the round may be void by now
                return Game(rules, moment.start, (*moment.moves, move))
    return None
