"""Induction over a round in Z3, and what may be said when it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import z3

from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep, Outcome, Status, proved, refuted, unknown
from malpy.claims.reaching import ask, is_reachable, trail_of
from malpy.claims.trails import TrailTest, follow_leads, sample, shortened, shortest_failure
from malpy.model.move import Jump, Move
from malpy.model.position import Position
from malpy.model.rules import PLAYER_COUNTS
from malpy.search.playouts import Trail
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.moments import Draw, Moment
from malpy.smt.radii import fits_every_radius
from malpy.smt.snapshots import move_in, position_in
from malpy.smt.terms import all_of, filled_in
from malpy.smt.tokens import TokenState, TokenStep
from malpy.support.errors import IllegalMoveError, UndecidedError
from malpy.support.messages import message

TIES = ("z3_steps_equal_the_models",)
Invariant = Callable[[TokenState], z3.BoolRef]
Search = Callable[[int], Outcome | None]

_SPOT_CHECK_GAMES = 5
_HUNTING_GAMES = 20
_SMALL_GAME = 5_000  # positions
# A step that can be proved at all mostly takes a tenth of this. A question will settle the rest sooner.
_SECONDS_FOR_A_STEP = 1.5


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
    if broken := refuted_by_leads(context, holds):
        return broken
    if argument.invariants or argument.known:  # these begin with what the placement leaves
        context.rely_on("placement_always_completes")
    everywhere = every_radius and fits_every_radius(context.rules)
    here_only = [n for n in context.players if not (everywhere and argument.succeeds(context, n, True))]
    if unproved := [n for n in here_only if not argument.succeeds(context, n, False)]:
        return settled(
            context, unproved, lambda n: (search and search(n)) or searched(context, argument, holds, n)
        )
    scope = context.scope(every_radius=every_radius and not (everywhere and here_only))
    return spot_checked(context, holds) or proved(scope)


def by_statement(
    context: Context,
    holds: Callable[[Position | None, Move | None, Position], bool],
    *,
    always: Callable[[Moment], z3.BoolRef] | None = None,
    each_move: Callable[[Moment, Moment], z3.BoolRef] | None = None,
) -> Outcome:
    """For what is said in the words of the condition language, of a position or of one and the next.

    `holds` says the same of the position before, the move, and the position now. If the induction fails and
    its step is no counterexample, the outcome is unknown: the caller has better ways to go on.
    """
    context.rely_on(*TIES)
    moments: list[Moment] = []

    def moment(state: TokenState) -> Moment:
        moments.append(Moment(state))
        return moments[-1]

    def test(trail: Trail) -> bool:
        return holds(
            trail.earlier.position if trail.earlier else None,
            trail.moves[-1] if trail.moves else None,
            trail.position,
        )

    argument = Argument(
        [lambda state: always(moment(state))] if always else [],
        (lambda step: each_move(moment(step.before), moment(step.after))) if each_move else None,
        known=[*BOOKKEEPING, lambda state: Draw(state).is_fair()],
        by_mover=True,
    )
    if broken := refuted_by_leads(context, test):
        return broken
    probe = unknown_step(context, context.players[0])
    if always:
        always(moment(probe.before))
    if each_move:
        each_move(moment(probe.before), moment(probe.after))
    every_radius = not any(each.needs_this_board for each in moments)
    try:
        with context.solver.within(context.budget.share(1 / 3), _SECONDS_FOR_A_STEP):
            return by_induction(
                context,
                argument,
                test,
                lambda n: failed_induction(context, argument, test, n),
                every_radius=every_radius,
            )
    except UndecidedError as error:
        context.check_time()
        return unknown(error.message)


def refuted_by_leads(context: Context, holds: TrailTest) -> Outcome | None:
    broken = follow_leads(context, holds) if context.leads else None
    return refuted_by(context, broken) if broken else None


def spot_checked(context: Context, holds: TrailTest) -> Outcome | None:
    """A refutation, if a tie's games or one of a few random ones fail the test."""
    if refutation := refuted_by_leads(context, holds):
        return refutation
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
