"""The questions that a claim puts to a solver: each within the budget, counted, and kept if that is asked."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from malpy.smt.circuits import Example, Fact, denial
from malpy.smt.smtlib import script
from malpy.smt.solving import Solver, z3_example
from malpy.support.budget import Budget
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

Expected = Literal["sat", "unsat"]


@dataclass(frozen=True)
class Obligation:
    """A question and the solver's answer. `script` is empty unless scripts are kept."""

    name: str
    answer: Expected
    script: str = ""


class Ledger:
    """`example` and `counterexample` are for circuits; `solve` and `prove` are the same for Z3's terms."""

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

    def example(self, name: str, facts: Iterable[Fact]) -> Example | None:
        """None if the facts cannot all hold."""
        solver = Solver(facts)
        found = solver.example(self.budget.at_most(self._seconds_each))
        self.note(name, solver.facts, "sat" if found else "unsat")
        return found

    def counterexample(self, name: str, premises: Iterable[Fact], conclusion: Fact) -> Example | None:
        """None if the premises imply the conclusion. If they contradict each other, `UndecidedError`."""
        solver, budget = Solver(premises), self.budget.at_most(self._seconds_each)
        opposite = denial(conclusion)
        found = solver.example(budget, opposite.truth)
        self.note(name, [*solver.facts, opposite], "sat" if found else "unsat")
        if found is None:
            if solver.example(budget) is None:
                raise UndecidedError(message("claims.vacuous", name=name))
            self.note(f"{name}: premises", solver.facts, "sat")
        return found

    def note(self, name: str, facts: Iterable[Fact], answer: Expected) -> None:
        """For a question that the caller has put to a `Solver` of its own."""
        self.obligations.append(
            Obligation(name, answer, script(name, facts, answer) if self.keep_scripts else "")
        )

    def prove(
        self, name: str, premises: Iterable[z3.BoolRef | Fact], conclusion: z3.BoolRef | Fact
    ) -> z3.ModelRef | None:
        """None if the premises imply the conclusion. If they contradict each other, `UndecidedError`."""
        from malpy.smt.z3_scripts import as_fact

        premises, opposite = list(premises), denial(as_fact(conclusion, "conclusion", "What is to be shown."))
        found = self.solve(name, [*premises, opposite])
        if found is None and self.solve(f"{name}: premises", premises) is None:
            raise UndecidedError(message("claims.vacuous", name=name))
        return found

    def solve(self, name: str, formulas: Iterable[z3.BoolRef | Fact]) -> z3.ModelRef | None:
        """A model of the formulas, or None if there is none. A `Fact` gives one a name in exported files."""
        from malpy.smt.z3_scripts import as_fact, z3_script

        facts = [as_fact(formula, "premise", "A premise.") for formula in formulas]
        found = z3_example(name, [fact.truth for fact in facts], self.budget.at_most(self._seconds_each))
        answer: Expected = "sat" if found else "unsat"
        text = z3_script(name, facts, answer) if self.keep_scripts else ""
        self.obligations.append(Obligation(name, answer, text))
        return found
