"""Moves that a wrong reading of the rules would allow, or would miss. The model says which are legal."""

from collections.abc import Iterable, Iterator

from malpy.board.field import DIRECTIONS, Field, bits_of, fields_ahead
from malpy.board.tokens import Token
from malpy.interop.vectors.features import beyond_the_gap
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position
from malpy.model.rows import open_rows, rows_from
from malpy.model.rules import Rules

_Named = Iterator[tuple[str, Move]]


def jumpers(position: Position) -> list[Field]:
    return sorted(field for field, token in position.board.items() if token is not Token.STONE)


def temptations(position: Position, origins: Iterable[Field], rules: Rules) -> _Named:
    """Moves of the monkeys on `origins` and moves of nothing, each under the name of its corner."""
    taken, last = bits_of(position.board), position.last
    if moving.winner(position, rules):
        jumps = [jump for origin in origins for jump in _along_rows(origin, taken)]
        yield from (("move-after-the-win", move) for move in [*jumps, Pass()])
        return
    yield "pass", Pass()
    for stone in rules.layout.stones:
        jumps = _along_rows(stone, taken) or _along_rows(stone, taken, with_steps=True)[:1]
        yield from (("stone-moves", jump) for jump in jumps)
    if isinstance(last, Jump):
        yield "undo", last.reversed()
        yield "jump-from-an-empty-field", last
        again = (jump for jump in _along_rows(last.landing, taken) if jump != last.reversed())
        yield from (("same-monkey-again", _with_a_grey(position, jump, rules)) for jump in again)
    for origin in origins:
        offered = _along_rows(origin, taken)
        for jump in offered:
            yield from (
                _chains(jump, taken, rules) if isinstance(jump, Jump) else _greys(position, jump, rules)
            )
        if Escape(origin) not in offered:
            name = "step-into-the-forest" if origin in rules.layout.rim else "escape-with-no-row"
            yield name, _with_a_grey(position, Escape(origin), rules)
        yield from _wrong_landings(origin, taken)


def _along_rows(origin: Field, taken: int, *, with_steps: bool = False) -> list[Jump | Escape]:
    """Where the rows from this field lead, whatever stands on it and whatever the rules bar."""
    outline = origin.outline
    landings = dict.fromkeys(
        row.landing for row in open_rows(outline, origin.bit, taken, with_steps=with_steps)
    )
    return [Jump(origin, outline.field_at(landing)) if landing else Escape(origin) for landing in landings]


def _with_a_grey(position: Position, jump: Jump | Escape, rules: Rules) -> Move:
    greys = moving.grey_fields(position, jump.origin, rules) if isinstance(jump, Escape) else []
    return Escape(jump.origin, greys[0]) if greys else jump


def _chains(jump: Jump, taken: int, rules: Rules) -> _Named:
    """Two jumps passed off as one; and where the rules have chains, those that go too far or turn back."""
    origin, way = jump.origin, (*jump.via, jump.landing)
    came_from = (origin, *way)[-2]
    rows = _along_rows(jump.landing, taken & ~origin.bit, with_steps=rules.chain > 1)
    onwards = [each for each in rows if isinstance(each, Jump) and each.landing != came_from]
    ends = [each.landing for each in onwards if not each.is_step]
    yield from (("chain-of-jumps", Jump(origin, end)) for end in ends if end != origin)
    if rules.chain == 1:
        return
    yield "chain-that-turns-back", Jump(origin, came_from, way)
    yield from (("step-in-a-chain", Jump(origin, each.landing, way)) for each in onwards if each.is_step)
    for longer in (Jump(origin, end, way) for end in ends[:1]):
        yield from [("chain-too-long", longer)] if len(way) == rules.chain else _chains(longer, taken, rules)


def _greys(position: Position, escape: Escape, rules: Rules) -> _Named:
    board, origin = position.board, escape.origin
    if board[origin] is Token.GREY:
        yield from (("grey-at-the-edge", move) for move in (_with_a_grey(position, escape, rules), escape))
        return
    free, allowed = board.free_fields(), moving.grey_fields(position, origin, rules)
    off_start = [field for field in free if field not in rules.start_fields]
    fields = {
        "grey-on-the-field-just-left": [origin],
        "grey-on-the-stone": rules.layout.stones,
        "grey-on-a-monkey": [field for field in board.monkeys() if field != origin],
        "grey-off-the-start-fields": off_start,
        "grey-off-its-fields": [
            field for field in free if allowed and field not in (*allowed, *off_start[:1])
        ],
    }
    if not allowed:
        name = "grey-with-no-field" if moving.greys_in_box(board, rules) else "grey-from-an-empty-box"
        likeliest = sorted(free, key=lambda field: (field not in rules.grey_targets, field in off_start))
        fields[name if moving.calls_for_grey(position, origin, rules) else "grey-after-the-win"] = likeliest
    yield "escape-without-a-grey", escape
    yield from ((name, Escape(origin, choices[0])) for name, choices in fields.items() if choices)


def _wrong_landings(origin: Field, taken: int) -> _Named:
    for _, over, landing in rows_from(origin.outline, origin.bit, with_steps=True):
        free_passed = (over & ~taken).bit_count()
        if landing & taken:
            name = "landing-in-the-row" if over and not free_passed else None
        elif free_passed == 1:
            name = "landing-too-far" if over & taken else "jump-over-nothing"
        else:
            name = None if over else "step"
        if name and landing:
            yield name, Jump(origin, origin.outline.field_at(landing))
    # A gap is forest, so nothing jumps over one, nor carries its row on behind one.
    for direction in DIRECTIONS:
        free = [field for field in beyond_the_gap(origin, direction) if not field.bit & taken]
        if free and not bits_of(fields_ahead(origin, direction)) & ~taken:
            yield "jump-across-a-gap", Jump(origin, free[0])
