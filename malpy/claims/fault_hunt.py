"""Turns a difference between the model's circuits and the rules into a position, and then into a game.

The circuits only say where to look. Each fault is confirmed by running the model itself.
"""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import cycle, islice

import z3

from malpy.claims.context import Context
from malpy.claims.model_faults import PLAYED, ModelFault, fault_at, first_fault
from malpy.claims.reaching import ask, trail_of
from malpy.model.history import History
from malpy.model.move import Move, Pass
from malpy.model.round import Round, occurrence
from malpy.search.playouts import Trail, playout, random_set_up
from malpy.smt import plausible
from malpy.smt.circuits import FALSE, TRUE, Bit, constant, evaluated, every, some, term
from malpy.smt.model_step import Difference, ModelStep, ProofCase
from malpy.smt.obligations import Ledger
from malpy.smt.truths import is_true_in
from malpy.support.budget import Budget, OutOfBudgetError

_RANDOM_GAMES = 20
_PROPOSALS = 40
_TRIES_IN_TURN = 3
_SECONDS_FOR_A_PROPOSAL = (2.0, 10.0)
_SECONDS_FOR_LEADS = 10.0


class FaultHunt:
    def __init__(self, context: Context, model: ModelStep, cases: Sequence[ProofCase]) -> None:
        self._context, self._model, self._cases = context, model, cases
        self._solver, self._chance = Ledger(), random.Random(0)
        self._could_arise = plausible.could_arise(model.position)
        self._seconds, self._has_given_up = _SECONDS_FOR_A_PROPOSAL[0], False
        self._found: list[ModelFault] = []
        self._examples: dict[Bit, z3.ModelRef | None] = {}

    def faults(self) -> list[ModelFault]:
        """One with a game if possible; and then one of each kind, for the guarantees to try."""
        budget, unplayed = self._context.budget, [kind for kind in Difference if kind not in PLAYED]
        with suppress(OutOfBudgetError):
            self._found += self._in_random_games(some(case.differs for case in self._cases))
            for seconds in _SECONDS_FOR_A_PROPOSAL:
                self._seconds = seconds
                self._examples = {wanted: example for wanted, example in self._examples.items() if example}
                if not any(fault.trail and fault.kind in PLAYED for fault in self._found):
                    self._propose(self._where(PLAYED), _PROPOSALS, budget.share(0.25))
                if not any(fault.trail for fault in self._found):
                    self._propose(self._where(unplayed), _PROPOSALS, budget.share(0.25))
                if any(fault.trail for fault in self._found) or not self._has_given_up:
                    break
            if any(fault.trail for fault in self._found):
                self._find_leads(budget.share(0.5).at_most(_SECONDS_FOR_LEADS))
            elif not self._found:
                self._anywhere()
        return self._found

    def _where(self, kinds: Sequence[Difference]) -> list[Bit]:
        """ProofCase by case, since the solver is quick only with one at a time."""
        bits = (some(case.differences.get(kind, FALSE) for kind in kinds) for case in self._cases)
        return [bit for bit in bits if bit is not FALSE]

    def _find_leads(self, budget: Budget) -> None:
        situations = plausible.situations(self._model.position, self._model.move)
        played = [bit for bit in self._where(PLAYED) if not budget.is_over and self._example(bit)]
        aims = [[bit & situation for bit in played] for situation in situations]
        aims += [self._where([kind]) for kind in (Difference.WINNER, Difference.LISTS, Difference.STATE)]
        for number, aim in enumerate(aims):
            self._propose(aim, 3, budget.share(min(1, 3 / (len(aims) - number))))

    def _anywhere(self) -> None:
        """In a position that no game need reach."""
        for case in islice(cycle(self._cases), _PROPOSALS):
            if (is_true := self._scattered(case.differs)) and (fault := self._confirmed(is_true)):
                self._found.append(fault)
                return

    def _in_random_games(self, differs: Bit) -> Iterator[ModelFault]:
        """A fault that is so common would spoil most of the games that `possible` finds."""
        rules, trails = self._model.rules, []
        for number in range(_RANDOM_GAMES):
            self._context.check_time()
            with suppress(Exception):
                players = rules.player_counts[number % len(rules.player_counts)]
                for trail in playout(random_set_up(rules, players, self._chance), self._chance, 12):
                    trails.append(trail)
        steps: list[tuple[Trail, Move]] = [(each.earlier, each.moves[-1]) for each in trails if each.earlier]
        # A fault may have ended a game early, so that no move is made from the position that shows it.
        steps += [(trail, Pass()) for trail in trails]
        steps.sort(key=lambda step: len(step[0].moves))
        inputs: dict[Bit, int] = {}
        for number, (trail, move) in enumerate(steps):
            with suppress(LookupError):  # an earlier fault may have left the board in any state
                for bit in self._model.inputs_for(trail.position, move):
                    inputs[bit] = inputs.get(bit, 0) | 1 << number
        [hits] = evaluated([differs], inputs)
        for trail, move in [step for number, step in enumerate(steps) if hits >> number & 1][:_PROPOSALS]:
            if fault := first_fault(trail, move):
                yield fault
                return

    def _propose(self, wanted: list[Bit], tries: int, budget: Budget) -> None:
        """Faults in positions that the solver proposes, until `possible` has a game to one of them."""
        model, fresh = self._model, self._could_arise
        has_not_recurred = model.occurrences[0][0]
        stages = [*(stage & has_not_recurred for stage in plausible.stages(model.position)), TRUE]
        waiting = deque((bit, stage) for stage in stages for bit in wanted)
        while waiting and tries and not budget.is_over:
            bit, stage = waiting.popleft()
            if not self._example(bit):
                continue
            if not (is_true := self._scattered(every([bit, stage, fresh]))):
                continue
            position, fault = model.position.plain(is_true), self._confirmed(is_true)
            self._found += [fault] if fault else []
            if model.rules == self._context.rules:
                trail = trail_of(ask(self._context, position))
                if trail and (reached := first_fault(trail, model.move.plain(is_true))):
                    self._found.append(reached)
                    return
            elif fault:
                return
            taken = model.position.taken
            fresh &= ~every(taken[field] ^ constant(field not in position.board) for field in taken)
            tries -= 1
            waiting.append((bit, stage))
            if tries % _TRIES_IN_TURN == 0:  # a stage that is out of reach must not hold up the others
                waiting = deque(sorted(waiting, key=lambda pair: pair[1] is stage))

    def _confirmed(self, is_true: Callable[[Bit], bool]) -> ModelFault | None:
        model, rules = self._model, self._model.rules
        position, times = (
            model.position.plain(is_true),
            next(n for bit, n in model.occurrences if is_true(bit)),
        )
        earlier = reduce(History.add, [occurrence(position, rules)] * times if times else [], History())
        now = Round(rules, position, earlier=earlier)
        return fault_at(now, model.move.plain(is_true), is_repeated=0 < rules.repetition <= times + 1)

    def _scattered(self, wanted: Bit) -> Callable[[Bit], bool] | None:
        """The solver likes to keep to one corner, so it is given some random fields to take or leave."""
        layout, taken = self._model.rules.layout, self._model.position.taken
        fields = self._chance.sample(layout.monkey_fields, len(layout.monkey_fields) // 6)
        hints = every(taken[field] ^ constant(self._chance.random() < 0.7) for field in fields)
        return self._example(wanted & hints) or self._example(wanted)

    def _example(self, wanted: Bit) -> Callable[[Bit], bool] | None:
        """None also if the solver takes long."""
        self._context.check_time()
        if wanted not in self._examples:
            formula = term(wanted & self._model.position.is_well_formed)
            try:
                with self._solver.within(self._context.budget.at_most(self._seconds)):
                    self._examples[wanted] = self._solver.solve("fault", [formula])
            except OutOfBudgetError:
                self._examples[wanted], self._has_given_up = None, True
        example = self._examples[wanted]
        return (lambda bit: is_true_in(example, term(bit))) if example else None
