"""Asks a solver for a game of exactly so many moves, one length after another. It serves any rules."""

from contextlib import suppress
from typing import TYPE_CHECKING

from malpy.conditions.condition import Condition, Sort, Term
from malpy.reach.games import game_of
from malpy.reach.inquiry import Inquiry
from malpy.reach.shortening import Shortening
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError

if TYPE_CHECKING:
    from malpy.smt.unrolling import Unrolling

_WON = Term(Sort.TEST, "won")


class Unrollings:
    """It keeps what the solver has learnt, so it can be stopped and taken up again."""

    def __init__(self) -> None:
        self._begun: dict[Inquiry, Unrolling] = {}

    def __call__(self, work: Shortening, budget: Budget) -> None:
        from malpy.smt.unrolling import Unrolling  # only now, since it loads the solver

        with suppress(UndecidedError):  # what was proved so far stands
            for inquiry in work.in_step():
                case, length = inquiry.case, inquiry.at_least
                if inquiry not in self._begun:
                    self._begun[inquiry] = Unrolling(case.rules, case.seats, case.start)
                budget.check(0)
                condition = case.condition
                if condition and inquiry in work.only_wins:
                    condition = Condition(
                        f"won and ({condition})", Term(Sort.TEST, "and", (_WON, condition.term))
                    )
                if found := self._begun[inquiry].game_to(case.pattern, condition, length, budget):
                    inquiry.offer(game_of(case, found[0].board, found[1]))
                else:
                    inquiry.raise_bound(length + 1)
