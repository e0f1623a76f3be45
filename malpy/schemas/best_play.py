"""The JSON output of `solve`."""

from malpy.explore.best_play.solution import Value
from malpy.schemas.counts import PREMISES
from malpy.schemas.shared import COMPLETE, MOVE, POSITION, RULES
from malpy.schemas.words import (
    COUNT,
    NULL,
    TEXT,
    Schema,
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
    "For each later move of the winner in the main line, by its number, the other moves that "
    "would win within the depth. Null if the time ran out.",
    maybe(keyed(matching("[0-9]+"), many(MOVE))),
)


def _of_a_position(**own: Schema) -> Schema:
    keys = shape(
        **PREMISES,
        **own,
        complete=COMPLETE,
        winning_moves=maybe(many(MOVE)),
        wins=many(shape(move=MOVE, within=COUNT)),
        main_line=many(MOVE),
        undecided=many(MOVE),
        searched=noted("Null if all that can follow was seen.", maybe(COUNT)),
        summary=TEXT,
    )
    return where(keys, "complete", {True: {"winning_moves": many(MOVE)}, False: {"winning_moves": NULL}})


_OF_THE_SET_UPS = shape(
    rules=RULES,
    complete=COMPLETE,
    count=COUNT,
    tally=noted("For the starting player.", shape(win=COUNT, loss=COUNT, draw=COUNT, unknown=COUNT)),
    set_ups=many(shape(position=POSITION, value=_VALUE, in_moves=_IN_MOVES)),
    summary=TEXT,
)

SOLVE_OUTPUT = either(
    noted("Best play.", _of_a_position(depth=NULL, value=_VALUE, in_moves=_IN_MOVES, best_moves=many(MOVE))),
    noted("Under --depth.", _of_a_position(depth=COUNT, duals=_DUALS)),
    noted("With no position.", _OF_THE_SET_UPS),
)
