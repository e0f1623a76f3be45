"""Induction in Z3 over the tokens' coordinates, under the printed rules, and what may be said if it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import z3

from malpy.claims.context import Context
from malpy.claims.every_radius import TOKENS_TIE
from malpy.claims.outcome import FailedStep, Outcome, Status, proved, refuted, unknown
from malpy.claims.reaching import ask, is_reachable, trail_of
from malpy.claims.trails import TrailTest, sample, shortened, shortest_failure
from malpy.conditions.condition import Condition
from malpy.model.move import Jump
from malpy.model.rules import PLAYER_COUNTS
from malpy.search.playouts import Trail
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.moments import Draw, Moment, said_of
from malpy.smt.radii import fits_every_radius
from malpy.smt.snapshots import move_in, position_in
from malpy.smt.terms import all_of, filled_in
from malpy.smt.tokens import TokenState, TokenStep
from malpy.support.errors import IllegalMoveError, UndecidedError
from malpy.support.messages import message

Invariant = Callable[[TokenState], z3.BoolRef]
Search = Callable[[int], Outcome | None]

_SPOT_CHECK_GAMES = 5
_HUNTING_GAMES = 20
_SMALL_GAME = 5_000  # positions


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
        name = f"{players} players, {'any radius' if every_radius else 'this board'}"
        before, known = ([invariant(state) for invariant in each] for each in (self.invariants, self.known))
        if before and (found := prove(f"{name}, set-up", [board, state.is_set_up(), *known], all_of(before))):
            return FailedStep(position_in(found, state, Draw(state).seats_in(found)))
        premises = [board, *known, *before, step.is_legal]
        goals = [invariant(step.after) for invariant in self.invariants]
        for number, goal in enumerate([*goals, self.each_step(step)] if self.each_step else goals, 1):
            breaks = z3.Not(_by_mover(step, goal) if self.by_mover else goal)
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


def _by_mover(step: TokenStep, goal: z3.BoolRef) -> z3.BoolRef:
    """The goal, and that some slot moves, as one case for each."""
    cases = [z3.Implies(pick, filled_in(goal, [step.mover], [n])) for n, pick in enumerate(step.picks)]
    return z3.And(z3.Or(step.picks), *cases)


def by_induction(
    context: Context,
    argument: Argument,
    holds: TrailTest,
    search: Search | None = None,
    *,
    every_radius: bool = True,
) -> Outcome:
    """Prove it for every radius, or else for this board, or else look for a game that breaks it.

    `holds` says the same of the model. It finds the game when the proof fails, and is tried on a few games
    when the proof succeeds, so that a formula which says something else is noticed.
    `search` is a better way to settle a player count, if one is known.
    """
    context.rely_on(TOKENS_TIE, "placement_always_completes")
    everywhere = every_radius and fits_every_radius(context.rules)
    here_only = [n for n in context.players if not (everywhere and argument.succeeds(context, n, True))]
    if unproved := [n for n in here_only if not argument.succeeds(context, n, False)]:
        return settled(
            context, unproved, lambda n: (search and search(n)) or searched(context, argument, holds, n)
        )
    scope = context.scope(every_radius=every_radius and not (everywhere and here_only))
    return spot_checked(context, holds) or proved(scope)


def is_kept_on_any_board(context: Context, condition: Condition, *, of_moves: bool) -> bool:
    """Whether induction shows it for every radius. It is not tried for a condition that needs this board."""
    moments: list[Moment] = []

    def meets(*states: TokenState) -> z3.BoolRef:
        moments.extend(map(Moment, states))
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


def spot_checked(context: Context, holds: TrailTest) -> Outcome | None:
    """A refutation, if one of a few random games fails the test."""
    broken = sample(context, holds, context.players, _SPOT_CHECK_GAMES)
    return refuted_by(context, broken) if broken else None


def refuted_by(context: Context, trail: Trail, *, shortest: bool = False) -> Outcome:
    scope = context.scope(players=[trail.position.players])
    return refuted(trail.game(), scope=scope, shortest=shortest or not trail.moves)


def _ending_in_its_step(outcome: Outcome) -> Outcome:
    """A game's last move is a better example of a failed step than any that the solver made up."""
    assert outcome.game
    *earlier, end = outcome.game.positions()
    step = (
        FailedStep(earlier[-1], outcome.game.moves[-1], end, True)
        if earlier
        else FailedStep(end, is_reachable=True)
    )
    return replace(outcome, failed_step=step)


def settled(context: Context, unproved: Sequence[int], search: Callable[[int], Outcome]) -> Outcome:
    """One outcome from a search for each of the player counts whose induction failed."""
    outcomes: dict[int, Outcome] = {}
    for players in unproved:
        try:
            outcomes[players] = search(players)
        except UndecidedError as error:  # running out of time must not lose what has been found
            if not outcomes:
                raise
            outcomes[players] = unknown(error.message)

    def having(status: Status) -> tuple[int, ...]:
        return tuple(players for players, outcome in outcomes.items() if outcome.status is status)

    if failing := having(Status.REFUTED):
        detail = message("claims.fails_for", counts=failing)
        if having(Status.UNKNOWN):
            detail = message("claims.fails_and_open", fails=detail, counts=having(Status.UNKNOWN))
        games = [game for players in failing for game in outcomes[players].games]
        shortest = all(outcomes[players].shortest for players in failing)
        outcome = refuted(*games, scope=context.scope(players=failing), shortest=shortest, detail=detail)
        return _ending_in_its_step(outcome)
    if still_open := having(Status.UNKNOWN):
        outcome = unknown(
            message("claims.not_inductive", counts=still_open), scope=context.scope(players=still_open)
        )
        return replace(outcome, failed_step=outcomes[still_open[0]].failed_step)
    status, key = (
        (Status.PROVED, "claims.asked") if having(Status.PROVED) else (Status.EXHAUSTED, "claims.enumerated")
    )
    return Outcome(
        status, detail=message(key, counts=tuple(unproved)), failed_step=outcomes[unproved[0]].failed_step
    )


def failed_induction(context: Context, argument: Argument, holds: TrailTest, players: int) -> Outcome:
    """Refuted if a game reaches the step at which the induction fails; or else unknown, showing that step."""
    # Without the bookkeeping, the solver would show tokens in the forest, or two on a field.
    step = replace(argument, known=[*argument.known, *BOOKKEEPING]).failure(context, players, False)
    if step is None:
        return proved()
    answer = ask(context, step.before, any_last=not isinstance(step.before.last, Jump))
    step = replace(step, is_reachable=is_reachable(answer))
    if trail := trail_of(answer):
        step = replace(step, before=trail.position)
        try:
            trail = trail.play(step.move) if step.move else trail
        except IllegalMoveError:  # the formulas allow a pass more freely than the rules do
            return replace(unknown(message("claims.not_inductive", counts=(players,))), failed_step=step)
        step = replace(step, after=trail.position if step.move else None)
        if not holds(trail):
            return refuted_by(context, shortened(context, trail, holds))
    return replace(unknown(message("claims.not_inductive", counts=(players,))), failed_step=step)


def searched(context: Context, argument: Argument, holds: TrailTest, players: int) -> Outcome:
    """As `failed_induction`, and then by search: for a shortest game if they are few, or at random."""
    outcome = failed_induction(context, argument, holds, players)
    if outcome.status is Status.PROVED:
        return outcome
    if broken := shortest_failure(context, holds, players, _SMALL_GAME):
        return refuted_by(context, broken, shortest=True)
    if outcome.status is Status.UNKNOWN and (broken := sample(context, holds, [players], _HUNTING_GAMES)):
        return refuted_by(context, broken)
    return outcome
