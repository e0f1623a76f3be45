"""Asks `possible` for a game to a position that a solver has come up with."""

from dataclasses import replace

from malpy.claims.context import Context
from malpy.model.position import Position
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.search.playouts import Trail
from malpy.support.errors import MalpyError

HINTS, COUNTING = "the_solvers_hints_follow_from_the_rules", "counting_rules_out_no_real_position"
LISTER = "searched_moves_equal_the_models"
# What a no from `possible` rests on, once its certificate has been checked.
CHECKED = (HINTS, COUNTING)
_SECONDS_FOR_A_POSITION = 5.0


def ask(context: Context, position: Position, *, any_last: bool = False) -> Answer:
    """With `any_last`, the position may have been reached by any move."""
    context.check_time()
    pattern = replace(position.pattern(), seats_given=True, last=None if any_last else position.last)
    try:
        return possible(
            pattern, context.rules, timeout=min(_SECONDS_FOR_A_POSITION, context.seconds_left + 0.01)
        )
    except (MalpyError, AssertionError, LookupError):  # a faulty model may not play the game that was found
        return Answer(Verdict.UNKNOWN, pattern, context.rules)


def trail_of(answer: Answer) -> Trail | None:
    return Trail.of(answer.rules, answer.game.start, answer.game.moves) if answer.game else None
