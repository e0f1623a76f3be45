"""Asks a solver for a game of exactly so many moves, one length after another. It serves any rules."""

from malpy.conditions.condition import Condition, Sort, Term
from malpy.reach.games import game_of
from malpy.reach.inquiry import Inquiry, Work
from malpy.support.budget import OutOfBudgetError
from malpy.support.errors import UndecidedError

_STEPS_A_TURN = 30_000  # the solver keeps what it has learnt, and goes on in its next turn
_COST_OF_A_LENGTH = 5_000


def by_unrolling(inquiry: Inquiry, *, only_wins: bool = False) -> Work:
    from malpy.smt.unrolling import Unrolling  # only now, since it loads the solver

    case, condition = inquiry.case, inquiry.case.condition
    if condition and only_wins:
        both = Term(Sort.TEST, "and", (Term(Sort.TEST, "won"), condition.term))
        condition = Condition(f"won and ({condition})", both)
    unrolling = Unrolling(case.rules, case.seats, case.start)
    while not inquiry.is_finished:
        length, budget = inquiry.at_least, inquiry.budget.at_most(steps=_STEPS_A_TURN)
        try:
            if found := unrolling.game_to(case.pattern, condition, length, budget):
                inquiry.offer(game_of(case, found[0].board, found[1], {}))
            else:
                inquiry.raise_bound(length + 1)
        except OutOfBudgetError:
            pass
        except UndecidedError:  # the condition is beyond the solver
            return
        yield _COST_OF_A_LENGTH + _STEPS_A_TURN - int(budget.steps_left)
