"""Moves that a wrong reading of the rules would allow, or would miss. The model says which are legal."""

from collections.abc import Iterator

from malpy.board.field import DIRECTIONS, Direction, Field
from malpy.board.tokens import Token
from malpy.interop.vectors.jump_features import beyond_the_gap
from malpy.model import moving
from malpy.model.moment import Action
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rows import open_rows
from malpy.model.rules import Rules

Named = tuple[str, Move]


def jumpers(position: Position) -> list[Field]:
    return [field for field, token in position.board.items() if token is not Token.STONE]


def temptations(position: Position, origin: Field, rules: Rules) -> Iterator[Named]:
    """Moves of the monkey on `origin` and moves of nothing, each under the name of its corner."""
    offered = _along_rows(position, origin)
    if moving.winner(position, rules):
        yield from (("move-after-the-win", move) for move in [*offered, Pass()])
        return
    yield "pass", Pass()
    for stone in rules.layout.stones:
        steps = [Jump(stone, field) for field in map(stone.step, DIRECTIONS) if not field.in_forest]
        yield from (("stone-moves", jump) for jump in _along_rows(position, stone) or steps[:1])
    last = position.last
    if isinstance(last, Jump):
        yield "undo", last.reversed()
        yield "jump-from-an-empty-field", last
    for jump in offered:
        if isinstance(last, Jump) and last.landing == origin and jump != last.reversed():
            yield "same-monkey-again", _completed(position, jump, rules)
        if isinstance(jump, Jump):
            yield from _chains(position, jump, rules)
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


def _along_rows(position: Position, origin: Field, *, with_steps: bool = False) -> list[Jump | Escape]:
    """Where the rows from this field lead, whatever stands on it and whatever the rules bar."""
    outline = position.board.outline
    rows = open_rows(outline, origin.bit, moving.moment_of(position).taken, with_steps=with_steps)
    moves = (moving.move_of(Action((row,)), outline) for row in rows)
    return list(dict.fromkeys(move for move in moves if not isinstance(move, Pass)))


def _first_free(position: Position, origin: Field, direction: Direction) -> Field:
    """It may be in the forest."""
    field = origin.step(direction)
    return _first_free(position, field, direction) if position.is_occupied(field) else field


def _completed(position: Position, jump: Jump | Escape, rules: Rules) -> Move:
    greys = moving.grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
    return Escape(jump.origin, greys[0]) if greys else jump


def _chains(position: Position, jump: Jump, rules: Rules) -> Iterator[Named]:
    """Two jumps passed off as one; and where the rules have chains, those that go too far or turn back."""
    after = moving.after(position, jump)
    onwards = [each for each in _along_rows(after, jump.landing) if isinstance(each, Jump)]
    ahead = [each.landing for each in onwards if each.landing != (jump.origin, *jump.via)[-1]]
    yield from (("chain-of-jumps", Jump(jump.origin, end)) for end in ahead if end != jump.origin)
    if rules.chain == 1:
        return
    way = (*jump.via, jump.landing)
    yield "chain-that-turns-back", Jump(jump.origin, (jump.origin, *way)[-2], way)
    steps = [each for each in _along_rows(after, jump.landing, with_steps=True) if each not in onwards]
    yield from (
        ("step-in-a-chain", Jump(jump.origin, s.landing, way)) for s in steps[:2] if isinstance(s, Jump)
    )
    for end in ahead[:1]:
        longer = Jump(jump.origin, end, way)
        yield from (
            [("chain-too-long", longer)] if len(way) == rules.chain else _chains(position, longer, rules)
        )


def _greys(position: Position, origin: Field, rules: Rules) -> Iterator[Named]:
    yield "escape-without-a-grey", Escape(origin)
    yield "grey-on-the-field-just-left", Escape(origin, origin)
    yield from (("grey-on-the-stone", Escape(origin, stone)) for stone in rules.layout.stones)
    yield from (("grey-on-a-monkey", Escape(origin, f)) for f in position.board.monkeys()[:2] if f != origin)
    free = position.board.free_fields()
    off_start = [field for field in free if field not in rules.start_fields]
    yield from (("grey-off-the-start-fields", Escape(origin, field)) for field in off_start[:1])
    allowed = moving.grey_fields(position, origin, rules)
    barred = [field for field in free if allowed and field not in allowed and field not in off_start[:1]]
    yield from (("grey-off-its-fields", Escape(origin, field)) for field in barred[:1])
    if not allowed:
        name = (
            "grey-with-no-field" if moving.greys_in_box(position.board, rules) else "grey-from-an-empty-box"
        )
        name = name if moving.calls_for_grey(position, origin, rules) else "grey-after-the-win"
        likeliest = sorted(free, key=lambda field: (field not in rules.grey_targets, field in off_start))
        yield from ((name, Escape(origin, field)) for field in likeliest[:1])


def _wrong_landings(position: Position, origin: Field) -> Iterator[Named]:
    for direction in DIRECTIONS:
        near, end = origin.step(direction), _first_free(position, origin, direction)
        if end == near:
            wrong = [("step", near), ("jump-over-nothing", _first_free(position, near, direction))]
        else:
            inside = near.step(direction)
            wrong = [("landing-too-far", end.step(direction))]
            wrong += [("landing-in-the-row", inside)] if inside != end else []
        yield from ((name, Jump(origin, field)) for name, field in wrong if not field.in_forest)


def _across_gaps(position: Position, origin: Field) -> Iterator[Named]:
    """A gap is forest, so nothing jumps over one, nor carries its row on behind one."""
    for direction in DIRECTIONS:
        beyond = beyond_the_gap(_first_free(position, origin, direction), direction)
        free = [field for field in beyond if not position.is_occupied(field)]
        yield from (("jump-across-a-gap", Jump(origin, field)) for field in free[:1])
