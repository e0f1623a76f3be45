"""A way from the start to a pattern, or a proof that there is none.

Scattered tokens are hard to aim at, and easy to bring together. So a way may lead through a hub: the
start's tokens gather there, are sorted, and go on as a search backwards from the pattern says.
"""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import TypeVar

from malpy.deduction.counting import allowed_totals, start_endings
from malpy.model.board import COLOURS, Token
from malpy.model.field import Field
from malpy.model.position import Last, Position
from malpy.reach.backwards import Node
from malpy.reach.decision import decide, head_start_of, race
from malpy.reach.pairs.hubs import likely_set_ups, ways_to_hubs
from malpy.reach.pairs.sorting import sorted_at_hub
from malpy.reach.proof import proof_from
from malpy.reach.search import BackwardSearch
from malpy.reach.seating import Seating
from malpy.reach.standing import Proof
from malpy.reach.witness import line_from
from malpy.search.colouring import FaceDownGame, followed
from malpy.search.states import Packed, Path, StateSpace

_Result = TypeVar("_Result")
Reaching = Generator[int, None, FaceDownGame | Proof | None]

_PATIENCE_AT_A_HUB = 600_000


def reaching(seating: Seating, patience: float = inf, go_on: Callable[[], bool] = lambda: True) -> Reaching:
    """The seating has no condition. None: this search cannot tell, ran out of patience, or was called off."""
    search = _from_start(seating, seating.start) if seating.start else _from_set_ups(seating)
    return _at_most(patience, search, go_on)


def _at_most(
    work: float, search: Generator[int, None, _Result], go_on: Callable[[], bool] = lambda: True
) -> Generator[int, None, _Result | None]:
    while work > 0 and go_on():
        try:
            cost = next(search)
        except StopIteration as stop:
            result: _Result = stop.value
            return result
        work -= cost
        yield cost
    return None


def _from_set_ups(seating: Seating) -> Reaching:
    """Straight back to a set-up, which is the shorter way; and if that takes long, through a hub as well."""
    straight, round_about = decide(seating), _through_a_hub(seating)
    lead: float = head_start_of(seating)
    while True:
        is_straight = lead > 0
        try:
            cost = next(straight if is_straight else round_about)
        except StopIteration as stop:
            if isinstance(stop.value, BackwardSearch):
                return proof_from(stop.value, seating)
            if isinstance(stop.value, Node):
                return line_from(stop.value, seating)
            if isinstance(stop.value, FaceDownGame):
                return stop.value
            if is_straight:
                return None
            lead = inf
        else:
            lead += -cost if is_straight else cost / 3
            yield cost


def _from_start(seating: Seating, start: Position) -> Reaching:
    if False in start_endings(start, seating.rules) and (line := (yield from _through_a_hub(seating))):
        return line
    # The turn is left to the searches forwards. Face down, a way back to the start proves nothing.
    any_turn = replace(seating, pattern=replace(seating.pattern, turn=None))
    outcome = yield from race(any_turn)
    return proof_from(outcome, any_turn) if isinstance(outcome, BackwardSearch) else None


def _through_a_hub(seating: Seating) -> Generator[int, None, FaceDownGame | None]:
    pattern, rules, start = seating.pattern, seating.rules, seating.start
    if pattern.last is Last.NONE:
        return None
    space = StateSpace(_with_colours_settled(start, seating), rules) if start else seating.backwards.forwards

    def is_enough(state: Packed) -> bool:
        return bool(allowed_totals(pattern, seating.seats, rules, _position(space, state, seating)))

    for path in ways_to_hubs(space, [space.root] if start else likely_set_ups(space), is_enough):
        if isinstance(path, int):
            yield path
            continue
        onward = replace(
            seating, pattern=replace(pattern, turn=None), start=_position(space, path[-1], seating)
        )
        outcome = yield from _at_most(_PATIENCE_AT_A_HUB, race(onward))
        if isinstance(outcome, BackwardSearch) and not outcome.closed_fields.home:
            break  # the pattern is cut off, so another hub would do no better
        if isinstance(outcome, Node) and (
            line := (yield from _joined(space, path, outcome, onward, seating))
        ):
            return line
    return None


def _position(space: StateSpace, state: Packed, seating: Seating) -> Position:
    return Position(space.board(state), seating.seats)


def _with_colours_settled(start: Position, seating: Seating) -> Position:
    """A start with some colours known gets the rest, first of all those that the pattern needs."""
    board, rules = start.board, seating.rules
    hidden = board.fields_of(Token.FACE_DOWN)
    if len(hidden) in (0, len(board.monkeys())):
        return start
    shown = Counter(token for token in board.values() if token in COLOURS)
    needed = Counter(token for token in seating.pattern.board.values() if token in COLOURS) | Counter(
        start.seats
    )
    in_play = Counter(rules.colours(start.seats) * rules.troop(start.players))
    first = Counter(start.seats) - shown
    colours = [
        *first.elements(),
        *(needed - shown - first).elements(),
        *(in_play - (needed | shown)).elements(),
    ]
    return replace(start, board=board.put_all(dict(zip(hidden, colours, strict=False))))


def _joined(
    space: StateSpace, path: Path, rest: Node, onward: Seating, seating: Seating
) -> Generator[int, None, FaceDownGame | None]:
    """The way to the hub, the sorting that the rest of the way needs, and that rest."""
    line, start, turn = line_from(rest, onward), space.origin, seating.pattern.turn
    wanted = dict.fromkeys(space.shape.unpack(rest.greys), Token.GREY)
    is_coloured = not start.board.count(Token.FACE_DOWN)
    if is_coloured:
        wanted |= _colours_needed(line, onward)
    moves_left = None if turn is None else turn - start.turn - (len(path) - 1) - rest.depth
    sorting = yield from sorted_at_hub(space, path[-1], wanted, rest.move, moves_left)
    if sorting is None:
        return None
    between = [*(space.bit_move(*step) for step in pairwise(path)), *sorting]
    moves, monkeys = (
        (*map(space.shape.move, between), *line.moves),
        tuple(space.shape.unpack(space.monkeys(path[0]))),
    )
    if not is_coloured:
        return FaceDownGame(monkeys, moves, line.wins, line.colours)
    at_end = {field: start.board[began] for field, began in followed(monkeys, moves)[0].items()}
    return FaceDownGame(monkeys, moves, line.wins, at_end)


def _colours_needed(line: FaceDownGame, onward: Seating) -> dict[Field, Token]:
    """For the monkeys at the hub that will escape, or end where the pattern shows a colour."""
    assert onward.start
    assert line.colours
    standing, escaped = followed(line.set_up, line.moves)
    at_hub = Counter(token for token in onward.start.board.values() if token in COLOURS)
    winner = line.winner(onward.seats)
    leaving = sorted((at_hub - Counter(line.colours.values())).elements(), key=lambda c: c is winner)
    shown = {
        began: line.colours[f] for f, began in standing.items() if onward.pattern.board.get(f) in COLOURS
    }
    return shown | dict(zip(escaped, leaving, strict=True))
