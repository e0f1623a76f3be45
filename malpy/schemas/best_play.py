"""The JSON output of `solve`."""

from malpy.explore.best_play.solution import Value
from malpy.schemas.counts import PREMISES
from malpy.schemas.shared import COMPLETE, MOVE, POSITION, RULES
from malpy.schemas.words import (
    COUNT,
    NULL,
    TEXT,
    either,
    keyed,
    many,
    matching,
    maybe,
    noted,
    one_of,
    shape,
    where,
)

_VALUE = noted("For the seat to move; null if unknown.", maybe(one_of(value.value for value in Value)))
_IN_MOVES = noted("The winner hurries and the loser delays; null for a draw.", maybe(COUNT))
_DUALS = noted(
    "With a depth: for each later move of the winner in the main line, by its number, the other moves that "
    "would win within the depth. Null if the time ran out.",
    maybe(keyed(matching("[0-9]+"), many(MOVE))),
)

_OF_A_POSITION = where(
    shape(
        {"value": _VALUE, "in_moves": _IN_MOVES, "best_moves": many(MOVE), "duals": _DUALS},
        **PREMISES,
        depth=noted("Null for best play, which adds `value`, `in_moves` and `best_moves`.", maybe(COUNT)),
        complete=COMPLETE,
        winning_moves=maybe(many(MOVE)),
        wins=many(shape(move=MOVE, within=COUNT)),
        main_line=many(MOVE),
        undecided=many(MOVE),
        searched=noted("Null if all that can follow was seen.", maybe(COUNT)),
        summary=TEXT,
    ),
    "complete",
    {True: {"winning_moves": many(MOVE)}, False: {"winning_moves": NULL}},
)

_OF_THE_SET_UPS = shape(
    rules=RULES,
    complete=COMPLETE,
    count=COUNT,
    tally=noted("For the starting player.", shape(win=COUNT, loss=COUNT, draw=COUNT, unknown=COUNT)),
    set_ups=many(shape(position=POSITION, value=_VALUE, in_moves=_IN_MOVES)),
    summary=TEXT,
)

SOLVE_OUTPUT = either(_OF_A_POSITION, noted("With no position.", _OF_THE_SET_UPS))
