"""Asks a solver for a game of exactly so many moves, one length after another. It serves any rules."""

from malpy.board.field import bits_of
from malpy.conditions.condition import Condition, Sort, Term
from malpy.conditions.logic import is_empty
from malpy.reach.games import game_of
from malpy.reach.inquiry import Inquiry, Work
from malpy.support.budget import OutOfBudgetError
from malpy.support.errors import UndecidedError

_STEPS_A_TURN = 30_000  # the solver keeps what it has learnt, and goes on in its next turn
_COST_OF_A_LENGTH = 5_000


def by_unrolling(inquiry: Inquiry, *, only_wins: bool = False) -> Work:
    from malpy.smt.circuits import Fact  # only now, since these load the solver
    from malpy.smt.unrolling import Unrolling

    case, condition = inquiry.case, inquiry.case.condition
    if condition and only_wins:
        both = Term(Sort.TEST, "and", (Term(Sort.TEST, "won"), condition.term))
        condition = Condition(f"won and ({condition})", both)
    unrolling = Unrolling(case.rules, case.seats, case.start)
    # If the mirror images of an answer are answers too, one of them will do.
    images = case.rules.symmetries if inquiry.target.is_symmetric else ()
    mirrored = bits_of(field for image in images for field in image if image[field] < field)
    is_unmirrored = is_empty(unrolling.move(1).action.rows[0].origin & mirrored)
    first = Fact("first_move", "No mirror image of the first move begins on an earlier field.", is_unmirrored)
    while not inquiry.is_finished:
        length, budget = inquiry.at_least, inquiry.budget.at_most(steps=_STEPS_A_TURN)
        try:
            wanted = [*unrolling.ending(case.pattern, condition, length), first]
            if found := unrolling.game_with(wanted, length, budget):
                inquiry.offer(game_of(case, found[0].board, found[1], {}))
            else:
                inquiry.raise_bound(length + 1)
        except OutOfBudgetError:
            pass
        except UndecidedError:  # the condition is beyond the solver
            return
        yield _COST_OF_A_LENGTH + _STEPS_A_TURN - int(budget.steps_left)
