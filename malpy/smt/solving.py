"""The one way to the solvers: CaDiCaL for circuits, and Z3 for the proofs about every radius.

Both stop when the budget does, and neither touches a signal: Ctrl-C belongs to the program that uses us.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from malpy.conditions.logic import FALSE, Truth
from malpy.smt.circuits import Example, Fact
from malpy.smt.clauses import Encoder
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

# CaDiCaL cannot be interrupted, so it works in slices, each of about a tenth of a second.
_CONFLICTS_A_SLICE = 1000
_CONFLICTS_BEFORE_HINTS = 400
_STEPS_A_CONFLICT = 10
_LONGEST_TIMEOUT_MS = 2**31 - 1
_MARGIN_MS = 20  # so that the budget is surely over when Z3 stops for lack of time


class Solver:
    """Looks for an example of all that it has been told, and keeps what it learns for the next question.

    Solvers share nothing, so each thread may have its own. One that `puts_hints_off` tries without them
    first, which pays where most questions are answered sooner than the hints could be encoded.
    """

    def __init__(self, facts: Iterable[Fact] = (), *, puts_hints_off: bool = False) -> None:
        from pysat.solvers import Cadical195

        self.facts: list[Fact] = []
        self._waiting, self._waiting_hints = deque[Fact](), deque[Fact]()
        self._puts_hints_off, self._is_contradictory = puts_hints_off, False
        self._cadical = Cadical195()
        self._encoder = Encoder(self._cadical.add_clause)
        self.require(*facts)

    def require(self, *facts: Fact) -> None:
        self.facts += facts
        for fact in facts:
            (self._waiting_hints if fact.is_hint and self._puts_hints_off else self._waiting).append(fact)
            self._is_contradictory |= fact.truth is FALSE

    def example(self, budget: Budget, *also: Truth) -> Example | None:
        """None is a proof that there is none. `also` holds for this question only.

        Raises `OutOfBudgetError` if the budget ends first. Asking again then goes on from there.
        """
        budget.check()
        if self._is_contradictory or any(truth is FALSE for truth in also):
            return None
        self._encode(self._waiting, budget)
        assumed = [self._encoder.literal(truth, budget) for truth in also]
        # In the main thread, PySAT would take Ctrl-C for itself.
        with ThreadPoolExecutor(1) as thread:
            conflicts = _CONFLICTS_BEFORE_HINTS if self._waiting_hints else _CONFLICTS_A_SLICE
            while (is_satisfiable := thread.submit(self._slice, assumed, conflicts).result()) is None:
                budget.check(conflicts * _STEPS_A_CONFLICT)
                self._encode(self._waiting_hints, budget)
                conflicts = _CONFLICTS_A_SLICE
        if not is_satisfiable:
            return None
        true = set(self._cadical.get_model())
        return Example({name for name, variable in self._encoder.variables.items() if variable in true})

    def _encode(self, waiting: deque[Fact], budget: Budget) -> None:
        while waiting:
            self._encoder.require(waiting[0].truth, budget)
            waiting.popleft()

    def _slice(self, assumed: list[int], conflicts: int) -> bool | None:
        self._cadical.conf_budget(conflicts)
        answer: bool | None = self._cadical.solve_limited(assumed)
        return answer


def z3_example(name: str, formulas: Sequence[z3.BoolRef], budget: Budget) -> z3.ModelRef | None:
    """Z3's terms belong to the whole process, which is one reason why claims run in worker processes."""
    import z3

    class Model(z3.ModelRef):  # type: ignore[misc]
        """Z3's own is false when it is empty, which would read as "proved"."""

        def __bool__(self) -> bool:
            return True

    solver = z3.SimpleSolver()
    solver.set(relevancy=0)  # tracking which subformulas matter costs more here than it saves
    solver.add(*formulas)
    budget.check(0)
    solver.set(ctrl_c=False, timeout=math.ceil(min(budget.left * 1000 + _MARGIN_MS, _LONGEST_TIMEOUT_MS)))
    answer = solver.check()
    if answer == z3.unknown:
        budget.check(0)
        raise UndecidedError(message("claims.solver_gave_up", name=name, cause=solver.reason_unknown()))
    if answer == z3.unsat:
        return None
    found = solver.model()
    return Model(found.model, found.ctx)
