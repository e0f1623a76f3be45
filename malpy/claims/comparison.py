"""Puts the model's cases to the solver, and says what came of them."""

import random
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from malpy.claims.context import Context
from malpy.claims.fault_hunt import FaultHunt
from malpy.claims.model_faults import ModelFault, first_fault
from malpy.claims.outcome import Outcome, refuted, unknown
from malpy.model.move import Pass
from malpy.search.playouts import playout, random_set_up
from malpy.smt import plausible
from malpy.smt.circuits import TRUE, Bit, term
from malpy.smt.model_step import Difference, ModelStep, ProofCase
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Message, message

_MOVES_TRIED = 2
_SECONDS_FOR_A_FIRST_LOOK = 2.0


class ModelComparison:
    """`by_hand` is set if the model turns out to differ only in positions that no game has."""

    def __init__(self, context: Context, model: ModelStep) -> None:
        self._context, self._model = context, model
        self.by_hand: Message | None = None
        # Which of Z3's two solvers is quicker depends on how the model is written. Each case gets the one
        # that has lately been.
        self._seconds: dict[str | None, float] = {None: 0.0, "QF_FD": 0.6}

    def failure(self, cases: list[ProofCase], name: str) -> Outcome | None:
        """None if the model differs in no case, and all of its source that can be reached was followed."""
        context, model = self._context, self._model
        context.solver.require_satisfiable(name, [term(model.position.is_well_formed)])
        doubts = {
            ProofCase(f"line {d.line}", {Difference.CRASHES: bit}): d for d, bit in model.doubts.items()
        }
        if not (failed := [case for case in (*cases, *doubts) if self._shows(case, name, TRUE)]):
            return None
        self.by_hand = message("ties.counts_fit")
        if not (
            failed := self._from_first_plausible(
                failed, name, context.budget.at_most(_SECONDS_FOR_A_FIRST_LOOK)
            )
        ):
            return None
        faults = FaultHunt(context, model, failed).faults()
        if not any(fault.trail for fault in faults) and not self._from_first_plausible(
            failed, name, context.budget.share(0.8)
        ):
            return None
        if faults:
            return self._refutation(faults)
        lines = [doubts[case] for case in failed if case in doubts]
        places = tuple(
            message("verify.line_of", file=Path(file).name, line=str(line)) for file, line in lines
        )
        return unknown(
            message("ties.not_followed", places=places) if places else message("ties.not_confirmed")
        )

    def _shows(self, case: ProofCase, name: str, where: Bit) -> bool:
        formulas = [term(self._model.position.is_well_formed), term(where & case.differs)]
        logic, began = min(self._seconds, key=self._seconds.__getitem__), time.process_time()
        found = self._context.solver.solve(f"{name}, {case.name}", formulas, logic=logic)
        self._seconds[logic] = (self._seconds[logic] + time.process_time() - began) / 2
        return found is not None

    def _from_first_plausible(self, cases: list[ProofCase], name: str, budget: Budget) -> list[ProofCase]:
        """Those at the start are dropped that are proved to show only where the counts do not fit."""
        could_arise, left = plausible.could_arise(self._model.position), deque(cases)
        with suppress(OutOfBudgetError), self._context.solver.within(budget):
            while left and not self._shows(left[0], f"{name}, counts that fit", could_arise):
                left.popleft()
        return list(left)

    def failure_of_following(self) -> Outcome | None:
        """The model is also simply run on a few positions, in case following its source went wrong."""
        rules, chance = self._model.rules, random.Random(0)
        for players in rules.player_counts:
            *_, trail = playout(random_set_up(rules, players, chance), chance, _MOVES_TRIED)
            self._context.check_time()
            if fault := first_fault(trail, Pass()):
                return self._refutation([fault])
        return None

    def _refutation(self, faults: list[ModelFault]) -> Outcome:
        order = list(Difference)
        faults.sort(key=lambda f: (not f.trail, order.index(f.kind), len(f.trail.moves) if f.trail else 0))
        first, games = faults[0], [game for fault in faults if (game := fault.game())]
        detail = first.said if games else message("ties.no_game", fault=first.said)
        outcome = refuted(
            *games[:1], detail=detail, scope=self._context.scope(players=[first.step.before.players])
        )
        return replace(
            outcome, failed_step=replace(first.step, is_reachable=bool(games) or None), leads=tuple(games)
        )
