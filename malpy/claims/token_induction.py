"""Induction in Z3 over the tokens' coordinates, under the printed rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import z3

from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep
from malpy.conditions.condition import Condition
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.smt.circuits import Fact, denial
from malpy.smt.invariants import BOOKKEEPING, is_set_up
from malpy.smt.moments import said_of, the_draw_is_fair
from malpy.smt.snapshots import move_in, position_in
from malpy.smt.terms import all_of, any_of, replaced
from malpy.smt.tokens import TokenState, TokenStep

Invariant = Callable[[TokenState], z3.BoolRef]


@dataclass(frozen=True)
class Argument:
    """Each of the `invariants` holds of every state, and `each_step` of every legal step.

    `known` is what has been proved of every state already. An invariant may rest on those before it.
    """

    invariants: Sequence[Invariant] = ()
    each_step: Callable[[TokenStep], z3.BoolRef] | None = None
    known: Sequence[Invariant] = BOOKKEEPING

    def succeeds(self, context: Context, players: int, every_radius: bool) -> bool:
        return self.failure(context, players, every_radius) is None

    def failure(self, context: Context, players: int, every_radius: bool) -> FailedStep | None:
        step, solver = unknown_step(context.rules, players), context.solver
        state, name = step.before, f"{players} players, {'any radius' if every_radius else 'this board'}"
        given = [the_board(state, every_radius), *stated(self.known, state)]
        before = stated(self.invariants, state)
        if before:
            set_up, says = stated([is_set_up], state), "The statements to be proved hold."
            at_first = Fact("they_hold", says, all_of(fact.truth for fact in before))
            if found := solver.prove(f"{name}, set-up", [*given, *set_up], at_first):
                return FailedStep(position_in(found, state))
        goals = [invariant(step.after) for invariant in self.invariants]
        for number, goal in enumerate([*goals, self.each_step(step)] if self.each_step else goals, 1):
            says = f"Statement {number} of those to be proved holds after the step, whichever token moves."
            breaks = denial(Fact("it_is_kept", says, by_mover(step, goal)))
            premises = [*given, *before[:number], *step.legality]
            if found := solver.solve(f"{name}, step {number}", [*premises, breaks]):
                return FailedStep(
                    position_in(found, state), move_in(found, step), position_in(found, step.after)
                )
        # The set-up has shown that some state meets the premises. A board may have no legal move at all.
        if solver.keep_scripts:
            solver.solve(f"{name}, step: premises", [*given, *before, *step.legality])
        return None


@lru_cache(maxsize=len(PLAYER_COUNTS))
def unknown_step(rules: Rules, players: int) -> TokenStep:
    """A step keeps the formulas that it has built, so the claims of one process share it."""
    return TokenStep.unknown(TokenState.unknown(rules, players))


def the_board(state: TokenState, every_radius: bool) -> Fact:
    if every_radius:
        return Fact("the_board", "A hexagon of any radius.", state.on_any_board())
    return Fact("the_board", "The board in force.", state.on_this_board())


def stated(invariants: Sequence[Invariant], state: TokenState) -> list[Fact]:
    names = (getattr(each, "__name__", "invariant").strip("_") for each in invariants)
    return [
        Fact(name, f"Of the state: {name.replace('_', ' ')}.", invariant(state))
        for name, invariant in zip(names, invariants, strict=True)
    ]


def by_mover(step: TokenStep, goal: z3.BoolRef) -> z3.BoolRef:
    """The goal, as a case for each slot that may move. Else a sum over all slots takes exponential time."""
    cases = (all_of([pick, replaced(goal, [step.mover], [n])]) for n, (pick, _) in enumerate(step.picks))
    return any_of(cases)


def is_kept_on_any_board(context: Context, condition: Condition, *, of_moves: bool) -> bool:
    """Whether induction shows it for every radius. On another board, a field's name means another point."""

    def the_condition_holds(state: TokenState) -> z3.BoolRef:
        return said_of(condition, state)

    argument = Argument(
        [] if of_moves else [the_condition_holds],
        (lambda step: said_of(condition, step.before, step.after)) if of_moves else None,
        known=[*BOOKKEEPING, the_draw_is_fair],
    )
    names_fields = any(part.fields for part in condition.term.parts())
    return not names_fields and all(argument.succeeds(context, players, True) for players in context.players)
