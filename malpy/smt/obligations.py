"""Questions put to Z3: each within the budget, counted, and kept as SMT-LIB when that is asked for."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

Expected = Literal["sat", "unsat"]
_LONGEST_TIMEOUT_MS = 2**31 - 1
_MARGIN_MS = 20  # so that the budget is surely over when Z3 stops for lack of time


@dataclass(frozen=True)
class Obligation:
    """A question and Z3's answer. `script` is empty unless scripts are kept."""

    name: str
    answer: Expected
    script: str = ""


class Ledger:
    def __init__(self, budget: Budget | None = None, *, keep_scripts: bool = False) -> None:
        self.budget = budget or Budget()
        self.keep_scripts = keep_scripts
        self.obligations: list[Obligation] = []
        self._seconds_each = math.inf

    @contextmanager
    def within(self, budget: Budget, seconds_each: float = math.inf) -> Iterator[None]:
        """For these questions, a part of the whole budget. Any one is given up after `seconds_each`."""
        before = self.budget, self._seconds_each
        self.budget, self._seconds_each = budget, seconds_each
        try:
            yield
        finally:
            self.budget, self._seconds_each = before

    def prove(
        self, name: str, premises: Iterable[z3.BoolRef], conclusion: z3.BoolRef, *, logic: str | None = None
    ) -> z3.ModelRef | None:
        """None if the premises imply the conclusion, or else a counterexample.

        Premises that contradict each other would imply anything, so they raise `UndecidedError`.
        """
        import z3

        premises = list(premises)
        counterexample = self.solve(name, [*premises, z3.Not(conclusion)], logic=logic)
        if counterexample is None:
            self.require_satisfiable(name, premises, logic=logic)
        return counterexample

    def require_satisfiable(
        self, name: str, premises: Iterable[z3.BoolRef], *, logic: str | None = None
    ) -> None:
        if self.solve(f"{name}: premises", premises, logic=logic) is None:
            raise UndecidedError(message("claims.vacuous", name=name))

    def solve(
        self, name: str, formulas: Iterable[z3.BoolRef], *, logic: str | None = None
    ) -> z3.ModelRef | None:
        """A model of the formulas, or None if there is none."""
        import z3

        formulas = list(formulas)
        solver = z3.SolverFor(logic) if logic else z3.SimpleSolver()
        if not logic:  # tracking which subformulas matter costs more here than it saves
            solver.set(relevancy=0)
        solver.add(formulas)
        self.budget.check(0)
        seconds = min(self.budget.left, self._seconds_each)
        solver.set(timeout=math.ceil(min(seconds * 1000 + _MARGIN_MS, _LONGEST_TIMEOUT_MS)))
        answer = solver.check()
        if answer == z3.unknown:
            self.budget.check(0)
            raise UndecidedError(message("claims.solver_gave_up", name=name, cause=solver.reason_unknown()))
        self.record(name, formulas, "sat" if answer == z3.sat else "unsat")
        from malpy.smt.terms import SolverModel

        return SolverModel(solver.model()) if answer == z3.sat else None

    def record(self, name: str, formulas: Iterable[z3.BoolRef], answer: Expected) -> None:
        """Note a question that the caller had Z3 answer by other means, such as an incremental solver."""
        from malpy.smt.smtlib import script

        text = script(name, formulas, answer) if self.keep_scripts else ""
        self.obligations.append(Obligation(name, answer, text))
