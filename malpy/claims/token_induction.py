"""Induction in Z3 over the tokens' coordinates, under the printed rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import z3

from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep
from malpy.conditions.condition import Condition
from malpy.model.rules import PLAYER_COUNTS
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.moments import Draw, TokenMoment, said_of
from malpy.smt.snapshots import move_in, position_in
from malpy.smt.terms import all_of, described, filled_in
from malpy.smt.tokens import TokenState, TokenStep

Invariant = Callable[[TokenState], z3.BoolRef]


@dataclass(frozen=True)
class Argument:
    """Each of the `invariants` holds of every state, and `each_step` of every legal step.

    `known` is what has been proved of every state already. `by_mover` makes a case of each slot that may
    move: a sum over all slots is exponential without it. With `in_order`, each invariant needs only those
    before it, and the solver is quicker for not being shown the rest.
    """

    invariants: Sequence[Invariant] = ()
    each_step: Callable[[TokenStep], z3.BoolRef] | None = None
    known: Sequence[Invariant] = ()
    by_mover: bool = False
    in_order: bool = False

    def succeeds(self, context: Context, players: int, every_radius: bool) -> bool:
        return self.failure(context, players, every_radius) is None

    def failure(self, context: Context, players: int, every_radius: bool) -> FailedStep | None:
        step, prove = unknown_step(context, players), context.solver.prove
        state = step.before
        board = state.on_any_board() if every_radius else state.on_this_board()
        board = described(
            "the_board", "A hexagon of any radius." if every_radius else "The board in force.", board
        )
        set_up = described("a_set_up", "The state is a set-up.", state.is_set_up())
        name = f"{players} players, {'any radius' if every_radius else 'this board'}"
        before, known = (
            [_said_of(invariant, state) for invariant in each] for each in (self.invariants, self.known)
        )
        if before and (found := prove(f"{name}, set-up", [board, set_up, *known], all_of(before))):
            return FailedStep(position_in(found, state, Draw(state).seats_in(found)))
        premises = [board, *known, *before, step.is_legal]
        goals = [invariant(step.after) for invariant in self.invariants]
        for number, goal in enumerate([*goals, self.each_step(step)] if self.each_step else goals, 1):
            says = f"Statement {number} of those to be proved holds after the step, whichever token moves."
            breaks = z3.Not(described("it_is_kept", says, _by_mover(step, goal) if self.by_mover else goal))
            given = [board, *known, *before[:number], step.is_legal] if self.in_order else premises
            if found := context.solver.solve(f"{name}, step {number}", [*given, breaks]):
                seats = Draw(state).seats_in(found)
                before_it, after_it = (position_in(found, each, seats) for each in (state, step.after))
                return FailedStep(before_it, move_in(found, step), after_it)
        # A board may have no legal move at all. But premises that no state meets would prove anything.
        if not context.solver.solve(f"{name}, step: premises", premises):
            context.solver.require_satisfiable(f"{name}, states", premises[:-1])
        return None


@lru_cache(maxsize=len(PLAYER_COUNTS))
def unknown_step(context: Context, players: int) -> TokenStep:
    """One for a claim and a player count, since a step keeps the formulas that it has built."""
    return TokenStep.unknown(TokenState.unknown(context.rules, players))


def _said_of(invariant: Invariant, state: TokenState) -> z3.BoolRef:
    name = getattr(invariant, "__name__", "invariant").strip("<_>").replace("lambda", "invariant")
    return described(name, f"Of the state: {name.replace('_', ' ')}.", invariant(state))


def _by_mover(step: TokenStep, goal: z3.BoolRef) -> z3.BoolRef:
    """The goal, and that some slot moves, as one case for each."""
    cases = [z3.Implies(pick, filled_in(goal, [step.mover], [n])) for n, pick in enumerate(step.picks)]
    return z3.And(z3.Or(step.picks), *cases)


def is_kept_on_any_board(context: Context, condition: Condition, *, of_moves: bool) -> bool:
    """Whether induction shows it for every radius. It is not tried for a condition that needs this board."""
    moments: list[TokenMoment] = []

    def meets(*states: TokenState) -> z3.BoolRef:
        moments.extend(map(TokenMoment, states))
        return said_of(condition, *moments[-len(states) :])

    probe = unknown_step(context, context.players[0])
    meets(probe.before, probe.after)
    argument = Argument(
        [] if of_moves else [meets],
        (lambda step: meets(step.before, step.after)) if of_moves else None,
        known=[*BOOKKEEPING, lambda state: Draw(state).is_fair()],
        by_mover=True,
    )
    needs_this_board = any(each.needs_this_board for each in moments)
    return not needs_this_board and all(
        argument.succeeds(context, players, True) for players in context.players
    )
