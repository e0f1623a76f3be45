"""Moves that a wrong reading of the rules would allow, or would miss. The model says which are legal."""

from collections.abc import Iterator

from malpy.interop.vectors.traits import beyond_the_gap
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.jumping import jumps_from, landing
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rules import Rules

Named = tuple[str, Move]


def temptations(position: Position, origin: Field, rules: Rules) -> Iterator[Named]:
    """Moves of the monkey on `origin` and moves of nothing, each under the name of its corner."""
    offered = jumps_from(position, origin)
    if moving.winner(position.board, position.seats):
        yield from (("move-after-the-win", move) for move in [*offered, Pass()])
        return
    yield "pass", Pass()
    for stone in rules.layout.stones:
        steps = [Jump(stone, field) for field in map(stone.step, DIRECTIONS) if not field.in_forest]
        yield from (("stone-moves", jump) for jump in jumps_from(position, stone) or steps[:1])
    last = position.last
    if isinstance(last, Jump):
        yield "undo", last.reversed()
        yield "jump-from-an-empty-field", last
    for jump in offered:
        if isinstance(last, Jump) and last.landing == origin and jump != last.reversed():
            yield "same-monkey-again", _completed(position, jump, rules)
        if isinstance(jump, Jump):
            yield from _chains(position, jump)
        elif position.board[origin] is Token.GREY:
            yield "grey-at-the-edge", _completed(position, jump, rules)
            yield "grey-at-the-edge", jump
        else:
            yield from _greys(position, origin, rules)
    if Escape(origin) not in offered:
        name = "step-into-the-forest" if origin in rules.layout.rim else "escape-with-no-row"
        yield name, _completed(position, Escape(origin), rules)
    yield from _wrong_landings(position, origin)
    yield from _across_gaps(position, origin)


def _completed(position: Position, jump: Jump | Escape, rules: Rules) -> Move:
    greys = moving.grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
    return Escape(jump.origin, greys[0]) if greys else jump


def _chains(position: Position, jump: Jump) -> Iterator[Named]:
    for onward in jumps_from(moving.after(position, jump), jump.landing):
        if isinstance(onward, Jump) and onward.landing != jump.origin:
            yield "chain-of-jumps", Jump(jump.origin, onward.landing)


def _greys(position: Position, origin: Field, rules: Rules) -> Iterator[Named]:
    yield "escape-without-a-grey", Escape(origin)
    yield "grey-on-the-field-just-left", Escape(origin, origin)
    yield from (("grey-on-the-stone", Escape(origin, stone)) for stone in rules.layout.stones)
    yield from (("grey-on-a-monkey", Escape(origin, f)) for f in position.board.monkeys()[:2] if f != origin)
    free = position.board.free_fields()
    off_start = [field for field in free if field not in rules.start_fields]
    yield from (("grey-off-the-start-fields", Escape(origin, field)) for field in off_start[:1])
    barred = [field for field in free if field not in rules.grey_targets and field not in off_start[:1]]
    yield from (("grey-off-its-fields", Escape(origin, field)) for field in barred[:1])
    if not moving.grey_fields(position, origin, rules):
        wins = moving.winner(position.board.lift(origin), position.seats)
        name = "grey-after-the-win" if wins else "grey-from-an-empty-box"
        allowed = [field for field in free if field in rules.grey_targets]
        on_start = [field for field in allowed if field in rules.start_fields]
        yield from ((name, Escape(origin, field)) for field in (on_start or allowed or free)[:1])


def _wrong_landings(position: Position, origin: Field) -> Iterator[Named]:
    for direction in DIRECTIONS:
        near = origin.step(direction)
        end = landing(position, origin, direction)
        if end is None:
            beyond = landing(position, near, direction)
            wrong = [("step", near), ("jump-over-nothing", beyond or near.step(direction))]
        else:
            inside = near.step(direction)
            wrong = [("landing-too-far", end.step(direction))]
            wrong += [("landing-in-the-row", inside)] if inside != end else []
        yield from ((name, Jump(origin, field)) for name, field in wrong if not field.in_forest)


def _across_gaps(position: Position, origin: Field) -> Iterator[Named]:
    """A gap is forest, so nothing jumps over one, nor carries its row on behind one."""
    for direction in DIRECTIONS:
        end = landing(position, origin, direction) or origin.step(direction)
        free = [field for field in beyond_the_gap(end, direction) if not position.is_occupied(field)]
        yield from (("jump-across-a-gap", Jump(origin, field)) for field in free[:1])
