"""The tie between the model's jump and the bitboard's, which the searches use."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, product

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field, fields_ahead
from malpy.model.jumping import jumps_from, offered_jumps
from malpy.model.layout import Layout
from malpy.model.move import Escape, Jump
from malpy.model.position import Position, usual_seats
from malpy.search.bitboard import geometry
from malpy.support.messages import Message, message

_WHOLE_BOARDS = 100


def _lines(layout: Layout) -> set[tuple[Field, ...]]:
    """Worked out afresh, so that a line which the layout lacks is not missed here too."""
    return {
        tuple(sorted([*fields_ahead(on, way), on, *fields_ahead(on, opposite)]))
        for on in layout.fields
        for way, opposite in zip(DIRECTIONS[:3], DIRECTIONS[3:], strict=True)
    }


def _fillings(layout: Layout) -> Iterator[tuple[list[Field], list[Field]]]:
    """The fields to look at, and those of them that are taken: each line in every way, then whole boards."""
    for line in sorted(_lines(layout)):
        room = [field for field in line if field not in layout.stones]
        for taken in product((False, True), repeat=len(room)):
            yield room, list(compress(room, taken))
    room, chance = list(layout.monkey_fields), random.Random(0)
    for _ in range(_WHOLE_BOARDS):
        yield room, chance.sample(room, chance.randint(1, len(room)))


def _difference(layout: Layout, room: list[Field], taken: list[Field]) -> Message | None:
    board = layout.bare_board().put_all(dict.fromkeys(taken, Token.FACE_DOWN))
    position, bits = Position(board, usual_seats(2)), geometry(layout)
    tokens, offered = bits.pack(board), list(offered_jumps(position))
    entries = [
        free
        for free in room
        if free not in board
        and Escape(free) in jumps_from(Position(board.put(free, Token.FACE_DOWN), position.seats), free)
    ]
    compared: dict[str, tuple[Sequence[object], Sequence[object]]] = {
        "jumps": (
            [Jump(bits.field[origin], bits.field[landing]) for origin, landing in bits.jumps(tokens)],
            [jump for jump in offered if isinstance(jump, Jump)],
        ),
        "exits": (bits.unpack(bits.exits(tokens)), [j.origin for j in offered if isinstance(j, Escape)]),
        "entries": (bits.unpack(bits.entries(tokens) & bits.pack(room)), entries),
    }
    for what, (found, due) in compared.items():
        if Counter(found) != Counter(due):
            facts = {"board": board, "found": tuple(found) or "–", "due": tuple(due) or "–"}
            return message("model_claims.bitboard_differs", what=what, **facts)
    return None


@guarantee(
    "The bitboard's jumps, exits and entries are the model's.",
    pl="Skoki, wyjścia i wejścia na planszy bitowej są takie same jak w modelu.",
    rules=["jump", "escape", "stone"],
    method="enumeration",
    cost=0.5,
)
def bitboard_jumps_equal_the_models(context: Context) -> Outcome:
    cases = 0
    for room, taken in _fillings(context.rules.layout):
        context.check_time()
        cases += 1
        if difference := _difference(context.rules.layout, room, taken):
            return refuted(detail=difference)
    scope = context.scope(cases=cases - _WHOLE_BOARDS, note=message("model_claims.by_line"))
    return exhausted(scope, by_hand=message("model_claims.line_alone", boards=_WHOLE_BOARDS))
