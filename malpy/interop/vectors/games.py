"""The games that every question is taken from, so that each position asked about can really arise.

The model plays them all. What a style heads for may not exist under the rules in force, and is then left out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, cycle, islice

from malpy.board.field import DIRECTIONS, Field, fields_ahead
from malpy.board.layout import Layout
from malpy.board.tokens import Token
from malpy.interop.vectors.features import Survey, beyond_the_gap
from malpy.model import moving
from malpy.model.move import Jump, Move
from malpy.model.placement import leader_tokens
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.search import steering
from malpy.search.playouts import Trail
from malpy.search.steering import Levelling, Racing, Scattering, Steering
from malpy.support.dice import Dice
from malpy.support.errors import IllegalMoveError

_RANDOM_MOVES = 60
_STEERED_MOVES = 100
_LOOP_MOVES, _LOOP_MOVES_UNDER_A_LIMIT = 40, 600
_PLAYERS_FOR_A_VOID_ROUND = 3  # enough to tell a pass to the left from one to the right
_TO_GET_STUCK = (Scattering, Scattering, Scattering, steering.Parting)
# For one goal. A count ends the search and not the clock, so the games are always the same.
_TRIES, _MOVES_TO_TRY = 200, 1200

_Chooser = Callable[[Trail], Move]


def set_up(rules: Rules, seats: Seats, fields: Iterable[Field]) -> Trail:
    """The colours take the fields in turn."""
    tokens = dict(zip(fields, rules.colours(seats) * rules.troop(len(seats)), strict=False))
    return Trail(Round(rules, Position(rules.layout.bare_board().put_all(tokens), seats)))


def _random_seats(players: int, dice: Dice) -> Seats:
    return tuple(dice.shuffled(leader_tokens(players))[:players])


def _played(trail: Trail, choose: _Chooser, most_moves: int) -> Iterator[Trail]:
    """The trail itself, and then after each move."""
    yield trail
    for _ in range(most_moves):
        if trail.round.state is not State.PLAYING:
            return
        yield (trail := trail.play(choose(trail)))


def _last(trails: Iterable[Trail]) -> Trail:
    return list(trails)[-1]


def _at_random(trail: Trail, dice: Dice, most_moves: int) -> Trail:
    return _last(_played(trail, lambda now: dice.pick(now.round.legal_moves()), most_moves))


def random_round(rules: Rules, players: int, dice: Dice) -> Trail:
    """Every move is as likely as any other. An escape comes with many greys, so rounds move on briskly."""
    start = set_up(rules, _random_seats(players, dice), dice.shuffled(rules.start_fields))
    return _at_random(start, dice, _RANDOM_MOVES)


def _steered(rules: Rules, seats: Seats, dice: Dice, style: Steering) -> Iterator[Trail]:
    def choose(trail: Trail) -> Move:
        return steering.steered_move(trail.round, len(trail.moves), style, dice.pick)

    return _played(set_up(rules, seats, dice.shuffled(rules.start_fields)), choose, _STEERED_MOVES)


def _sought(
    rules: Rules, seats: Seats, dice: Dice, goal: Callable[[Trail], object], *styles: Steering
) -> Trail | None:
    """A round that stops at the goal, if one in these styles gets there."""
    tries = (_steered(rules, seats, dice, style) for style in islice(cycle(styles), _TRIES))
    return next(filter(goal, islice(chain.from_iterable(tries), _MOVES_TO_TRY)), None)


@lru_cache(maxsize=256)
def round_won_by(winner: Token | None, seats: Seats, rules: Rules, seed: int) -> Trail | None:
    """A round that has ended. With no `winner`, one that nobody has won."""
    dice = Dice("endings", seed, str(winner), *seats)

    def has_ended_so(trail: Trail) -> bool:
        return trail.round.state is not State.PLAYING and trail.round.winner is winner

    if winner:
        styles = (partial(Racing, colours=[winner]), Scattering, steering.Style)
        return _sought(rules, seats, dice, has_ended_so, *styles)
    can_get_stuck = len(seats) <= _PLAYERS_FOR_A_VOID_ROUND
    if can_get_stuck and (stuck := _sought(rules, seats, dice, has_ended_so, *_TO_GET_STUCK)):
        return stuck
    loop = looping_round(rules, seats, dice) if rules.repetition else None
    return loop if loop and has_ended_so(loop) else None


def looping_round(rules: Rules, seats: Seats, dice: Dice) -> Trail | None:
    """Two monkeys jump there and back: until the round is void, or for a while if no rule ends it."""
    start = set_up(rules, seats, dice.shuffled(rules.start_fields))
    most_moves = _LOOP_MOVES_UNDER_A_LIMIT if rules.repetition else _LOOP_MOVES

    def jumps(trail: Trail) -> list[Jump]:
        return [jump for jump in Survey(trail).ways if isinstance(jump, Jump)]

    def round_and_round(*lap: Jump) -> Trail:
        return _last(_played(start, lambda trail: lap[len(trail.moves) % len(lap)], most_moves))

    for one in jumps(start):
        for other in jumps(start.play(one)):
            with suppress(IllegalMoveError):
                end = round_and_round(one, other, one.reversed(), other.reversed())
                if end.round.state in (State.PLAYING, State.REPEATED):
                    return end
    return None


@lru_cache(maxsize=8)
def varied_rounds(rules: Rules, seed: int) -> tuple[Trail, ...]:
    """For each number of players, every ending and more; and then what random play seldom meets."""
    dice, found = Dice("rounds", seed), list[Trail | None]()
    for players in rules.player_counts:
        seats = usual_seats(players)
        found += [round_won_by(winner, seats, rules, seed) for winner in (*seats, None)]
        found += [*_long_rounds(rules, players, dice), random_round(rules, players, dice)]
    return tuple(filter(None, [*found, *_rare_rounds(rules, dice)]))


def _long_rounds(rules: Rules, players: int, dice: Dice) -> Iterator[Trail | None]:
    """One with as many escapes as can be had, and two in which the ownerless monkeys go first."""
    seats = _random_seats(players, dice)
    ends = (_last(_steered(rules, seats, dice, Levelling)) for _ in range(3))
    yield min(ends, key=lambda end: len(end.position.board.monkeys()))
    for draw in (usual_seats(players), seats) if rules.has_ownerless(players) else ():
        yield _sought(rules, draw, dice, _has_no_ownerless, Levelling)


def _rare_rounds(rules: Rules, dice: Dice) -> Iterator[Trail | None]:
    sought = partial(_sought, rules, usual_seats(rules.player_counts[0]), dice)
    for corner in ("stuck", "stuck-by-the-ban-alone") if rules.bans_return else ("stuck",):
        if stuck := sought(partial(_is_in, corner), *_TO_GET_STUCK):
            yield _at_random(stuck, dice, 2)  # under `stuck = "pass"`: the pass, and a move that it allows
    for corner in ("escape-in-two-directions", "ban-after-an-escape", "ban-after-an-escape"):
        yield sought(partial(_offers, corner), Levelling, Racing)
    for row in _rows_to_fill(rules.layout):
        yield sought(partial(_is_filled, row), partial(steering.Filling, wanted=row))
    for own in (clause.rule for clause in rules.wins if clause.is_own):
        yield sought(partial(_has_another_winner, rules.without(own)), *steering.STYLES)


def _is_in(corner: str, trail: Trail) -> bool:
    return Survey(trail).situation == corner


def _offers(corner: str, trail: Trail) -> bool:
    return any(feature.name == corner for feature in Survey(trail).of_all_jumps())


def _has_no_ownerless(trail: Trail) -> bool:
    return not trail.position.board.count(trail.rules.colours(trail.position.seats)[-1])


def _is_filled(row: Sequence[Field], trail: Trail) -> bool:
    tokens = [trail.position.board.get(field) for field in row]
    return all(tokens) and Token.GREY not in tokens[:1]


def _has_another_winner(other: Rules, trail: Trail) -> bool:
    return moving.winner(trail.position, other) != trail.round.winner


def _rows_to_fill(layout: Layout) -> Iterator[Sequence[Field]]:
    """Two fields beside a stone, the longest line with and without its last field, and two before a gap."""
    longest = max(layout.lines, key=lambda line: (not set(line).isdisjoint(layout.stones), len(line)))
    for at in [number for number, field in enumerate(longest) if field in layout.stones][:1]:
        yield longest[max(0, at - 2) : at] or longest[1:3]
    yield from (longest[:-1], longest)
    rows = ((f, *fields_ahead(f, way)) for f in layout.fields for way in DIRECTIONS if beyond_the_gap(f, way))
    yield from islice((row for row in rows if len(row) == 2), 1)
