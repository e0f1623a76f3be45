"""The one way to the solvers: CaDiCaL for circuits, and Z3 for the proofs about every radius.

Both stop when the budget does, and neither touches a signal: Ctrl-C belongs to the program that uses us.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from malpy.conditions.logic import Truth
from malpy.smt.circuits import Example, Fact
from malpy.smt.clauses import Encoder
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

# CaDiCaL cannot be interrupted, so it works in slices, each of about a tenth of a second.
_CONFLICTS_A_SLICE = 1000
_STEPS_A_CONFLICT = 10
_LONGEST_TIMEOUT_MS = 2**31 - 1
_MARGIN_MS = 20  # so that the budget is surely over when Z3 stops for lack of time


class Solver:
    """Looks for an example of all that it has been told, and keeps what it learns for the next question.

    Solvers share nothing, so each thread may have its own.
    """

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        from pysat.solvers import Cadical195

        self.facts = list(facts)
        self._facts_encoded = 0
        self._cadical = Cadical195()
        self._encoder = Encoder(self._cadical.add_clause)

    def require(self, *facts: Fact) -> None:
        self.facts += facts

    def example(self, budget: Budget, *also: Truth) -> Example | None:
        """None is a proof that there is none. `also` holds for this question only.

        Raises `OutOfBudgetError` if the budget ends first. Asking again then goes on from there.
        """
        budget.check()
        for fact in self.facts[self._facts_encoded :]:
            self._encoder.require(fact.truth, budget)
            self._facts_encoded += 1
        assumed = [self._encoder.literal(truth, budget) for truth in also]
        # In the main thread, PySAT would take Ctrl-C for itself.
        with ThreadPoolExecutor(1) as thread:
            while (is_satisfiable := thread.submit(self._slice, assumed).result()) is None:
                budget.check(_CONFLICTS_A_SLICE * _STEPS_A_CONFLICT)
        if not is_satisfiable:
            return None
        true = set(self._cadical.get_model())
        return Example({name for name, variable in self._encoder.variables.items() if variable in true})

    def _slice(self, assumed: list[int]) -> bool | None:
        self._cadical.conf_budget(_CONFLICTS_A_SLICE)
        answer: bool | None = self._cadical.solve_limited(assumed)
        return answer


def z3_example(
    name: str, formulas: Sequence[z3.BoolRef], budget: Budget, logic: str | None = None
) -> z3.ModelRef | None:
    """Z3's terms belong to the whole process, which is one reason why each claim has a process of its own."""
    import z3

    from malpy.smt.terms import SolverModel

    solver = z3.SolverFor(logic) if logic else z3.SimpleSolver()
    if not logic:  # tracking which subformulas matter costs more here than it saves
        solver.set(relevancy=0)
    solver.add(*formulas)
    budget.check(0)
    solver.set(ctrl_c=False, timeout=math.ceil(min(budget.left * 1000 + _MARGIN_MS, _LONGEST_TIMEOUT_MS)))
    answer = solver.check()
    if answer == z3.unknown:
        budget.check(0)
        raise UndecidedError(message("claims.solver_gave_up", name=name, cause=solver.reason_unknown()))
    return SolverModel(solver.model()) if answer == z3.sat else None
