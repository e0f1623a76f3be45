"""A stock of positions to pick examples from. It is seeded, so a rule set always gets the same ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle, islice, tee

from malpy import specification
from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.deduction.counting import faults, grey_counts
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.moving import after, first_jumps, legal_moves
from malpy.model.placement import Placement
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.publish.examples.specified import specified
from malpy.search.playouts import Trail, playout

_OPENINGS = 24
_ROUNDS = 4
_MOVES_A_ROUND = 20
_HUDDLES = 8
_CROWD = 24

_Stocked = tuple[Position, tuple[Move, ...]]


def placement(rules: Rules, seats: Seats) -> list[Place]:
    """The steps that fill the start fields in reading order."""
    stage = Placement.begin(rules, seats)
    steps: list[Place] = []
    while not stage.is_complete:
        steps.append(Place(stage.available()[0], rules.start_fields[len(steps)]))
        stage = stage.place(steps[-1])
    return steps


def set_up(rules: Rules, players: int = 2) -> Position:
    match = Match.begin(rules, usual_seats(players))
    for step in placement(rules, match.seats):
        match = match.play(step)
    return match.position


@lru_cache(maxsize=32)
def without_chains(rules: Rules) -> Rules:
    """A chain may stop after any jump, so what these rules allow, `rules` do too."""
    return replace(rules, chain=1)


@lru_cache(maxsize=256)
def sample_of_moves(position: Position, rules: Rules) -> tuple[Move, ...]:
    """The legal moves but for chains, with one field for each escape's grey, well away from the monkey."""
    moves = legal_moves(position, without_chains(rules))
    with_greys = [(move, move.grey) for move in moves if isinstance(move, Escape) and move.grey]
    farthest = {move.origin: move for move, _ in sorted(with_greys, key=lambda m: m[0].origin.steps_to(m[1]))}
    return tuple(dict.fromkeys(farthest.get(m.origin, m) if isinstance(m, Escape) else m for m in moves))


def is_sound(position: Position, rules: Rules) -> bool:
    """Whether a position that was put together, not played into, passes every count."""
    return not faults(position.pattern(), position.seats, rules)


def stock(rules: Rules, players: int = 2) -> Iterator[_Stocked]:
    """Positions with their legal moves: the set-up, early play, and last some that were put together.

    The last kind shows the rules that play seldom gets to, or on an awkward board never does.
    """
    return tee(_remembered_stock(rules, players))[1]


@lru_cache(maxsize=16)
def _remembered_stock(rules: Rules, players: int) -> Iterator[_Stocked]:
    """Only its copies are read, so each position is worked out once, when it is first wanted."""
    return tee((position, sample_of_moves(position, rules)) for position in _positions(rules, players))[0]


def _positions(rules: Rules, players: int) -> Iterator[Position]:
    chance = random.Random(0)
    start = set_up(rules, players)
    thrift = 1 + len(start.board) // _CROWD  # a crowded board is dear to play on
    yield start
    yield from (after(start, move) for move in sample_of_moves(start, rules)[: _OPENINGS // thrift])
    for _ in range(_ROUNDS):
        yield from islice(_played_on(start, rules, chance, _MOVES_A_ROUND // thrift), 1, None)
    for huddle in islice(_huddles(rules, start.seats, chance), 0, None, thrift):
        yield from _played_on(huddle, rules, chance, 2)


def _played_on(position: Position, rules: Rules, chance: random.Random, moves: int) -> Iterator[Position]:
    """Beginning with the position itself."""
    return (trail.position for trail in playout(Trail.of(without_chains(rules), position), chance, moves))


def _huddles(rules: Rules, seats: Seats, chance: random.Random) -> Iterator[Position]:
    """Tokens bunched round a stone, and at the edge, at the start of a round and near its end."""
    layout = rules.layout
    middle = min(layout.stones or layout.fields, key=lambda field: field.distance)
    for focus in (middle, layout.fields[1]):
        nearest = sorted(layout.monkey_fields, key=focus.steps_to)
        for monkeys in (rules.monkeys_placed(len(seats)), len(seats) + 1, len(seats)):
            tokens = _tokens(rules, seats, monkeys)
            for _ in range(_HUDDLES):
                room = nearest[: len(tokens) * 3 // 2 + 1]
                position = _put_together(
                    rules, seats, tokens, chance.sample(room, min(len(room), len(tokens)))
                )
                if is_sound(position, rules):
                    yield position


def lone_jumps(rules: Rules) -> Iterator[Position]:
    """A monkey has just jumped a stone or a grey, and as far as there is room no other tokens touch."""
    if rules.layout.bare_board() == named_rules().layout.bare_board():
        # With ten greys that board is too full for the method below, but `spec/` has such a position.
        known = specified(specification.settings()["stuck"].examples[0].default)
        yield from filter(lambda each: is_sound(each, rules), [next(known.frames()).match.position])
    seats, layout = usual_seats(2), rules.layout
    first, second, *greys = _tokens(rules, seats, 2)
    for line in layout.lines:
        for origin, jumped, landing in zip(line, line[1:], line[2:], strict=False):
            over_a_stone = jumped in layout.stones
            if origin in layout.stones or landing in layout.stones or not (over_a_stone or greys):
                continue
            places = _far_apart(rules, jumped, [landing] if over_a_stone else [landing, jumped], origin)
            board = _put_together(rules, seats, [first, *greys, second], places).board
            if is_sound(position := Position(board, seats, 1, Jump(origin, landing)), rules):
                yield position


def scattered(rules: Rules, seats: Seats) -> Iterator[Position]:
    """Late in a round, and no two tokens touch."""
    for anchor in rules.layout.fields[:3]:
        position = _put_together(
            rules, seats, _tokens(rules, seats, len(seats)), _far_apart(rules, anchor, [])
        )
        if is_sound(position, rules):
            yield position


def _far_apart(rules: Rules, anchor: Field, places: list[Field], spared: Field | None = None) -> list[Field]:
    """These places, and as many more as will touch neither one another nor a stone."""
    layout, places = rules.layout, places[:]
    # Every third field of each row, shifted from row to row, is the closest packing of lone tokens.
    for field in sorted(layout.monkey_fields, key=lambda f: (f.r - f.q - anchor.r + anchor.q) % 3):
        if field != spared and all(field.steps_to(other) > 1 for other in (*places, *layout.stones)):
            places.append(field)
    return places


def _tokens(rules: Rules, seats: Seats, monkeys: int) -> list[Token]:
    """That many monkeys, shared out evenly, and the greys that the others' escapes have brought."""
    escapes = max(0, rules.monkeys_placed(len(seats)) - monkeys)
    greys = grey_counts(escapes, False, len(seats), rules)[-1]
    return [*islice(cycle(rules.colours(seats)), monkeys), *[Token.GREY] * greys]


def _put_together(rules: Rules, seats: Seats, tokens: Sequence[Token], places: Sequence[Field]) -> Position:
    board = rules.layout.bare_board().put_all(dict(zip(places, tokens, strict=False)))
    if len(board.monkeys()) < rules.monkeys_placed(len(seats)):
        return Position(board, seats, 1, Last.OUT)
    # The last jump may have been the reverse of any that the board offers.
    jumps = (move for move in first_jumps(Position(board, seats), rules) if isinstance(move, Jump))
    return Position(board, seats, 1, next((jump.reversed() for jump in jumps), Last.NONE))
