"""Turns a difference between the model's circuits and the rules into a position, and then into a game.

The circuits only say where to look. Each fault is confirmed by running the model itself.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path

import z3

from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep, Outcome, refuted, unknown
from malpy.claims.reaching import ask, trail_of
from malpy.model import jumping
from malpy.model.field import DIRECTIONS
from malpy.model.history import History
from malpy.model.match import Match
from malpy.model.move import Move, Pass
from malpy.model.position import Position
from malpy.model.round import Round, State, occurrence
from malpy.records.game import Game
from malpy.search.playouts import Trail, playout, random_set_up
from malpy.smt import plausible
from malpy.smt.circuits import FALSE, TRUE, Bit, constant, evaluated, every, some, term
from malpy.smt.field_step import FieldPosition
from malpy.smt.model_step import Case, Difference, ModelStep, landing_options
from malpy.smt.obligations import Ledger
from malpy.smt.truths import is_true_in
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

_RANDOM_GAMES = 30
_PROPOSALS = 40
_MOVES_TRIED = 3
_SECONDS_FOR_LEADS = 10.0
_PLAYED = (Difference.ACCEPTS, Difference.RESULT)


@dataclass(frozen=True)
class ModelFault:
    """`trail` leads to the position, if a game to it is known."""

    kind: Difference
    said: Message
    step: FailedStep
    trail: Trail | None = None

    def game(self) -> Game | None:
        """It ends with the move at fault, if the model plays that."""
        if self.trail and self.kind in _PLAYED and self.step.move:
            return self.trail.play(self.step.move).game()
        return self.trail.game() if self.trail else None


def fault_at(now: Round, move: Move, *, is_repeated: bool = False) -> ModelFault | None:
    """What the model, simply run, does otherwise than the rules in this position or with this move."""
    position, match = now.position, Match(now.rules, now)
    due = FieldPosition.of(position, now.rules)
    legal = [] if is_repeated else [each for each, bit in due.step.legal.items() if bit is TRUE]

    def fault(
        kind: Difference, shown: Move | None = None, after: Position | None = None, **facts: object
    ) -> ModelFault:
        return ModelFault(
            kind, message(f"ties.{kind}", move=shown, **facts), FailedStep(position, shown, after)
        )

    try:
        try:
            following = match.play(move)
        except IllegalMoveError:
            if move in legal:
                return fault(Difference.REFUSES, move)
        else:
            if move not in legal:
                return fault(Difference.ACCEPTS, move, following.position)
            if following.position != due.played(move):
                return fault(Difference.RESULT, move, following.position, due=due.played(move))
            if now.rules.repetition and not _remembers(now, following):
                return fault(Difference.FORGETS, move, following.position)
        winner = next((colour for colour, bit in due.winners.items() if bit is TRUE), None)
        if match.winner != winner:
            nobody = message("ties.nobody")
            found = match.winner.label if match.winner else nobody
            return fault(Difference.WINNER, found=found, due=winner.label if winner else nobody)
        listed, wanted = Counter(map(str, match.legal_steps())), Counter(map(str, legal))
        if wrong := sorted((listed - wanted) + (wanted - listed)):
            return fault(Difference.LISTS, moves=tuple(wrong[:5]))
        state = (
            State.WON
            if winner
            else State.REPEATED
            if is_repeated
            else State.PLAYING
            if legal
            else State.STUCK
        )
        if match.state != state:
            return fault(Difference.STATE, found=str(match.state), due=str(state))
        for origin in position.board:
            for way in DIRECTIONS:
                ends = next(end for bit, end in landing_options(due.taken, origin, way) if bit is TRUE)
                if (landed := jumping.landing(position, origin, way)) != ends:
                    towards = message(f"ties.direction{DIRECTIONS.index(way)}")
                    return fault(
                        Difference.LANDING,
                        origin=origin,
                        way=towards,
                        found=landed or message("ties.no_jump"),
                    )
    except Exception as error:
        return fault(Difference.CRASHES, move, error=type(error).__name__)
    return None


def _remembers(now: Round, following: Match) -> bool:
    seen = occurrence(now.position, now.rules)
    return (
        isinstance(following.stage, Round)
        and following.stage.earlier.count(seen) == now.earlier.count(seen) + 1
    )


class Comparison:
    """Puts a model's cases to the solver, and says what came of them."""

    def __init__(self, context: Context, model: ModelStep) -> None:
        self.context, self.model = context, model
        self.by_hand: Message | None = None
        self._scratch, self._chance = Ledger(context.budget), random.Random(0)

    def failure(self, cases: list[Case], name: str) -> Outcome | None:
        """None if the model differs in no case, and all of its source that can be reached was followed."""
        model, solver = self.model, self.context.solver
        well_formed = term(model.position.is_well_formed)
        solver.require_satisfiable(name, [well_formed])
        doubts = [
            Case(f"line {doubt.line}", {Difference.CRASHES: bit}) for doubt, bit in model.doubts.items()
        ]
        failed = [
            c for c in (*cases, *doubts) if solver.solve(f"{name}, {c.name}", [well_formed, term(c.differs)])
        ]
        if not failed:
            return None
        could_arise = plausible.could_arise(model.position)
        self.by_hand = message("ties.counts_fit")
        failed = [
            c
            for c in failed
            if solver.solve(f"{name}, {c.name}, counts", [well_formed, term(could_arise & c.differs)])
        ]
        if not failed:
            return None
        kinds = {kind: some(case.differences.get(kind, FALSE) for case in failed) for kind in Difference}
        if faults := self._faults(kinds, could_arise):
            return self._refutation(faults)
        unfollowed = [doubt for doubt, case in zip(model.doubts, doubts, strict=True) if case in failed]
        places = tuple(
            message("verify.line_of", file=Path(file).name, line=str(line)) for file, line in unfollowed
        )
        return unknown(
            message("ties.not_followed", places=places) if places else message("ties.not_confirmed")
        )

    def failure_of_following(self) -> Outcome | None:
        """The model is also simply run on a few positions, in case following its source went wrong."""
        rules = self.model.rules
        for players in rules.player_counts:
            *_, trail = playout(random_set_up(rules, players, self._chance), self._chance, _MOVES_TRIED)
            self.context.check_time()
            if fault := _along(trail, Pass()):
                return self._refutation([fault])
        return None

    def _refutation(self, faults: list[ModelFault]) -> Outcome:
        order = list(Difference)
        faults.sort(key=lambda f: (not f.trail, order.index(f.kind), len(f.trail.moves) if f.trail else 0))
        first, games = faults[0], [game for fault in faults if (game := fault.game())]
        detail = first.said if games else message("ties.no_game", fault=first.said)
        outcome = refuted(
            *games[:1], detail=detail, scope=self.context.scope(players=[first.step.before.players])
        )
        return replace(
            outcome, failed_step=replace(first.step, is_reachable=bool(games) or None), leads=tuple(games)
        )

    def _faults(self, kinds: Mapping[Difference, Bit], could_arise: Bit) -> list[ModelFault]:
        """One of any kind, with a game if possible; and then some of each kind, for the guarantees to try."""
        anything, budget = some(kinds.values()), self.context.budget
        played = some(kinds[kind] for kind in _PLAYED)
        found: list[ModelFault] = []
        with suppress(OutOfBudgetError):
            found += self._in_random_games(anything)
            for wanted in (played, anything):
                if not any(fault.trail and (fault.kind in _PLAYED or wanted is anything) for fault in found):
                    found += self._proposed(could_arise & wanted, _PROPOSALS, budget.share(0.4))
            situations = plausible.situations(self.model.position, self.model.move)
            aims = [kinds[kind] & situation for kind in _PLAYED for situation in situations]
            aims += [bit for kind, bit in kinds.items() if kind not in _PLAYED]
            for_leads = budget.share(0.5).at_most(_SECONDS_FOR_LEADS)
            for aim in aims if any(fault.trail for fault in found) else ():
                found += self._proposed(could_arise & aim, 3, for_leads.share(0.5))
        return found

    def _in_random_games(self, differs: Bit) -> Iterator[ModelFault]:
        """A fault that is so common would spoil most of the games that `possible` finds."""
        rules, trails = self.model.rules, []
        for number in range(_RANDOM_GAMES):
            self.context.check_time()
            with suppress(Exception):
                players = rules.player_counts[number % len(rules.player_counts)]
                for trail in playout(random_set_up(rules, players, self._chance), self._chance, 12):
                    trails.append(trail)
        steps = [(trail.earlier, trail.moves[-1]) if trail.earlier else (trail, Pass()) for trail in trails]
        steps.sort(key=lambda step: len(step[0].moves))
        inputs: dict[Bit, int] = {}
        for number, (trail, move) in enumerate(steps):
            with suppress(LookupError):  # an earlier fault may have left the board in any state
                for bit in self.model.inputs_for(trail.position, move):
                    inputs[bit] = inputs.get(bit, 0) | 1 << number
        [hits] = evaluated([differs], inputs)
        for trail, move in [step for number, step in enumerate(steps) if hits >> number & 1][:_PROPOSALS]:
            if fault := _along(trail, move):
                yield fault
                return

    def _proposed(self, wanted: Bit, tries: int, budget: Budget) -> Iterator[ModelFault]:
        """Faults in positions that the solver proposes, until `possible` has a game to one of them."""
        model, is_first = self.model, True
        wanted &= model.position.is_well_formed
        # Short games first. Once a grey has come, hardly any position is out of reach.
        stages = [stage & model.occurrences[0][0] for stage in plausible.stages(model.position)] + [TRUE]
        with suppress(OutOfBudgetError), self._scratch.within(budget):
            if wanted is FALSE or not self._example(wanted):
                return
            for stage in stages:
                for _ in range(max(1, tries // 4) if stage is not TRUE else tries):
                    if not (is_true := self._scattered(wanted & stage)):
                        break
                    position, move = model.position.plain(is_true), model.move.plain(is_true)
                    times = next(times for bit, times in model.occurrences if is_true(bit))
                    fault = self._at(position, move, times)
                    if fault and is_first:
                        is_first = False
                        yield fault
                    trail = (
                        trail_of(ask(self.context, position)) if model.rules == self.context.rules else None
                    )
                    if trail and (reached := _along(trail, move)):
                        yield reached
                        return
                    if fault and model.rules != self.context.rules:
                        return
                    wanted &= ~every(
                        bit ^ constant(f not in position.board) for f, bit in model.position.taken.items()
                    )

    def _at(self, position: Position, move: Move, times: int) -> ModelFault | None:
        rules = self.model.rules
        earlier = reduce(History.add, [occurrence(position, rules)] * times if times else [], History())
        return fault_at(
            Round(rules, position, earlier=earlier), move, is_repeated=0 < rules.repetition <= times + 1
        )

    def _scattered(self, wanted: Bit) -> Callable[[Bit], bool] | None:
        """The solver likes to keep to one corner, so it is given some random fields to take or leave."""
        layout, taken = self.model.rules.layout, self.model.position.taken
        fields = self._chance.sample(layout.monkey_fields, len(layout.monkey_fields) // 4)
        hints = every(taken[field] ^ constant(self._chance.random() < 0.7) for field in fields)
        return self._example(wanted & hints) or self._example(wanted)

    def _example(self, wanted: Bit) -> Callable[[Bit], bool] | None:
        example = self._scratch.solve("fault", [term(wanted)])
        return partial(_is_true, example) if example else None


def _is_true(example: z3.ModelRef, bit: Bit) -> bool:
    return is_true_in(example, term(bit))


def _along(trail: Trail, move: Move) -> ModelFault | None:
    """The first fault of a game that goes on with this move."""
    limit, seen = trail.rules.repetition, []
    for before, played in zip(trail.history(), (*trail.moves, move), strict=True):
        seen.append(occurrence(before.position, before.rules) if limit else "")
        fault = fault_at(before.round, played, is_repeated=0 < limit <= seen.count(seen[-1]))
        if fault and (fault.kind in _PLAYED or before is trail):
            return replace(fault, trail=before)
    return None
