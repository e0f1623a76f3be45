"""The tie between the model's jump and the bitboard's, which the searches use."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, product

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted
from malpy.model.board import Board, Token
from malpy.model.field import DIRECTIONS, Field, centre, fields
from malpy.model.jumping import jumps_from, offered_jumps
from malpy.model.move import Escape, Jump
from malpy.model.position import Position, usual_seats
from malpy.search.bitboard import geometry
from malpy.support.messages import Message, message

_WHOLE_BOARDS = 100


def _lines(radius: int) -> set[tuple[Field, ...]]:
    """Worked out afresh, so that a line which the bitboard lacks is not missed here too."""
    return {
        tuple(f for f in fields(radius) if (f.r - on.r) * way.right == (f.q - on.q) * way.down)
        for on in fields(radius)
        for way in DIRECTIONS[:3]
    }


def _fillings(radius: int) -> Iterator[tuple[list[Field], list[Field]]]:
    """The fields to look at, and those of them that are taken: each line in every way, then whole boards."""
    for line in sorted(_lines(radius)):
        room = [field for field in line if field != centre(radius)]
        for taken in product((False, True), repeat=len(room)):
            yield room, list(compress(room, taken))
    room, chance = [field for field in fields(radius) if field != centre(radius)], random.Random(0)
    for _ in range(_WHOLE_BOARDS):
        yield room, chance.sample(room, chance.randint(1, len(room)))


def _difference(radius: int, room: list[Field], taken: list[Field]) -> Message | None:
    board = Board(radius, {centre(radius): Token.STONE, **dict.fromkeys(taken, Token.FACE_DOWN)})
    position, bits = Position(board, usual_seats(2)), geometry(radius)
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
    for room, taken in _fillings(context.rules.radius):
        context.check_time()
        cases += 1
        if difference := _difference(context.rules.radius, room, taken):
            return refuted(detail=difference)
    scope = context.scope(cases=cases - _WHOLE_BOARDS, note=message("model_claims.by_line"))
    return exhausted(scope, by_hand=message("model_claims.line_alone", boards=_WHOLE_BOARDS))
