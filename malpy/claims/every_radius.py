"""Widens a proof for the board in force to hexagons of every size, by Z3's formulas over coordinates.

Those formulas state the printed rules a second time, and a tie holds them against the rules in force.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from malpy.claims.context import Context
from malpy.claims.outcome import TOKENS_TIE, Outcome, Status
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

# A step that can be proved at all mostly takes a tenth of this.
_SECONDS_FOR_A_STEP = 1.5


def widened(context: Context, outcome: Outcome, holds_on_any_board: Callable[[], bool]) -> Outcome:
    """The outcome as it is, if the wider proof is not to be had."""
    if outcome.status is not Status.PROVED:
        return outcome
    here, everywhere = outcome.scope or context.scope(), context.scope(every_radius=True)
    if not everywhere.is_every_radius:
        return replace(outcome, scope=replace(here, note=here.note or everywhere.note))
    with suppress(UndecidedError), context.solver.within(context.budget.share(1 / 2), _SECONDS_FOR_A_STEP):
        if holds_on_any_board():
            context.rely_on(TOKENS_TIE)
            scope = replace(everywhere, note=message("verify.tied_on", boards=here.boards))
            return replace(outcome, scope=scope, narrow_scope=here)
    return outcome
