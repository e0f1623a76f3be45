"""The JSON output of `solve`."""

from malpy.schemas.shared import (
    COMPLETE,
    MOVE,
    POSITION,
    RULES,
)
from malpy.schemas.words import (
    COUNT,
    NULL,
    TEXT,
    many,
    maybe,
    shape,
    where,
)

SOLVE_OUTPUT = where(
    shape(
        position=POSITION,
        rules=RULES,
        depth=COUNT,
        complete=COMPLETE,
        winning_moves=maybe(many(MOVE)),
        wins=many(shape(move=MOVE, within=COUNT)),
        main_line=many(MOVE),
        undecided=many(MOVE),
        searched=COUNT,
        summary=TEXT,
    ),
    "complete",
    {True: {"winning_moves": many(MOVE)}, False: {"winning_moves": NULL}},
)
