"""The lines of a vectors file, and the result of `conform`."""

from malpy.interop.conformance.conform import EngineStatus
from malpy.schemas.shared import (
    BOARD,
    COLOUR,
    FIELD,
    FULL_POSITION,
    GAME,
    LAST,
    MOVE,
    PLACE,
    RESULT,
    RULE,
    RULES,
    SEAT,
    SEATS,
)
from malpy.schemas.words import (
    COUNT,
    FLAG,
    NULL,
    TEXT,
    Schema,
    either,
    exactly,
    many,
    matching,
    maybe,
    noted,
    one_of,
    shape,
    where,
)
from malpy.support import formats

OUTPUTS: dict[str, Schema] = {}

_CORNER = matching("[a-z]+(-[a-z]+)*")
_LISTING = {"moves": many(MOVE, uniqueItems=True)}
_OUTCOME = {"board": BOARD, "turn": SEAT, "last": LAST, "winner": maybe(COLOUR)}
_ROUNDS = {
    "rounds": many(shape(seats=SEATS, placement=many(PLACE), moves=many(MOVE)), minItems=1),
    "record": noted("The same rounds, as text for `malpy replay`.", TEXT),
}


def _vector(kind: str, description: str, **content: Schema) -> Schema:
    labels = {"id": matching(f"{kind}-[0-9]+"), "tags": many(RULE, minItems=1), "corners": many(_CORNER)}
    return noted(description, shape(kind=exactly(kind), **labels, **content))


OUTPUTS["vectors"] = either(
    noted(
        "The first line.",
        shape(
            kind=exactly("header"),
            format=one_of(range(1, formats.VECTORS.version + 1)),
            rules=RULES,
            start_fields=many(FIELD),
            seed=COUNT,
            count=noted("How many lines follow.", COUNT),
            untagged=noted("The rules that no vector exercises.", many(RULE)),
            not_found=noted("The sought corners that no vector shows.", many(_CORNER)),
        ),
    ),
    _vector("moves", "All legal moves, in any order.", position=FULL_POSITION, **_LISTING),
    _vector("play", "What a legal move leads to.", position=FULL_POSITION, move=MOVE, **_OUTCOME),
    _vector("refused", "An illegal move, and its rule.", position=FULL_POSITION, move=MOVE, rule=RULE),
    _vector(
        "game",
        "Legal rounds; the last goes from `start` to `end`.",
        **_ROUNDS,
        start=FULL_POSITION,
        end=FULL_POSITION,
        result=RESULT,
    ),
    _vector("refused-game", "Rounds whose last step, or last beginning, is illegal.", **_ROUNDS, rule=RULE),
    _vector(
        "view", "What a seat knows after the rounds.", **_ROUNDS, seat=SEAT, table=BOARD, remembered=BOARD
    ),
)

_REQUEST = either(
    shape(ask=exactly("rules"), rules=RULES),
    shape(ask=exactly("moves"), position=FULL_POSITION),
    shape(ask=exactly("play"), position=FULL_POSITION, move=MOVE),
    shape(ask=exactly("match"), rounds=_ROUNDS["rounds"]),
)
_ILLEGAL = shape(illegal=exactly(True))
_MISMATCH = shape(
    rule=RULE,
    text=TEXT,
    position=FULL_POSITION,
    move=noted("Null if all moves were asked for, or a match.", maybe(MOVE)),
    missing=many(MOVE),
    extra=many(TEXT),
    asked=_REQUEST,
    expected=either(shape(**_LISTING), shape(**_OUTCOME), RESULT, _ILLEGAL),
    got=either(
        shape(moves=many(TEXT)),
        shape(board=TEXT, turn={"type": "integer"}, last=TEXT, winner=maybe(TEXT)),
        shape(state=TEXT, winner=maybe(TEXT), bananas={"type": "object"}, champion=maybe(TEXT)),
        _ILLEGAL,
    ),
    game=noted("Leads to the position.", GAME),
)
_OBJECT: Schema = {"type": "object"}
OUTPUTS["conform"] = where(
    shape(
        {"error": noted("Only for a broken engine.", TEXT)},
        status=one_of(EngineStatus),
        rules=RULES,
        seed=COUNT,
        questions=COUNT,
        wrong=COUNT,
        matches=noted("Whether the engine can be asked about matches.", FLAG),
        mismatch=maybe(_MISMATCH),
        plays=noted("Other settings under which every answer is right.", many(matching("[a-z_]+=.+"))),
        failure=maybe(shape(text=TEXT, asked=_REQUEST, stderr=many(TEXT))),
    ),
    "status",
    {
        EngineStatus.CONFORMS: {"mismatch": NULL, "failure": NULL, "wrong": exactly(0)},
        EngineStatus.MISMATCH: {"mismatch": _OBJECT},
        EngineStatus.BROKEN: {"mismatch": NULL, "failure": _OBJECT},
        EngineStatus.UNKNOWN: {"mismatch": NULL, "failure": _OBJECT},
    },
)
