"""Induction over a round in Z3, and what may be said when it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import z3

from malpy import specification
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, Status, exhausted, proved, refuted, unknown
from malpy.claims.trails import Condition, Trail, exhaust, sample
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.obligations import Ledger
from malpy.smt.snapshots import Snapshot
from malpy.smt.terms import all_of, filled_in, replaced
from malpy.smt.tokens import State, Step
from malpy.smt.truth_tests import refusing_truth_tests
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, UndecidedError
from malpy.support.messages import message

TIES = ("z3_jumps_equal_the_models", "z3_steps_equal_the_models")
Invariant = Callable[[State], z3.BoolRef]

_SPOT_CHECK_GAMES = 10
_HUNTING_GAMES = 60
_EXHAUSTION_LIMIT = 20_000


@dataclass(frozen=True)
class Argument:
    """Each of the `invariants` holds of every state, and `each_step` of every legal step.

    `by_mover` makes a case of each slot that may move. A sum over all slots is exponential without it.
    """

    invariants: Sequence[Invariant] = ()
    each_step: Callable[[Step], z3.BoolRef] | None = None
    by_mover: bool = False

    def succeeds(self, context: Context, players: int, every_radius: bool) -> bool:
        state = State.unknown(context.rules, players)
        step = Step.unknown(state)
        board = state.on_any_board() if every_radius else state.on_this_board()
        name = f"{players} players, {'any radius' if every_radius else f'radius {context.rules.radius}'}"
        before = [invariant(state) for invariant in self.invariants]
        start = [board, state.is_set_up()]
        if before and context.solver.prove(f"{name}, set-up", start, all_of(before)) is not None:
            return False
        goals = [invariant(step.after) for invariant in self.invariants]
        goal = all_of([*goals, self.each_step(step)] if self.each_step else goals)
        premises = [board, *before, step.is_legal]
        return (
            context.solver.prove(f"{name}, step", premises, _by_mover(step, goal) if self.by_mover else goal)
            is None
        )


def _by_mover(step: Step, goal: z3.BoolRef) -> z3.BoolRef:
    """The goal, and that some slot moves, as one case for each."""
    cases = [z3.Implies(pick, filled_in(goal, [step.mover], [n])) for n, pick in enumerate(step.picks)]
    return z3.And(z3.Or(step.picks), *cases)


Hunt = Callable[[int], Outcome | None]


def by_induction(context: Context, argument: Argument, holds: Condition, hunt: Hunt | None = None) -> Outcome:
    """Prove it for every radius, or else for this one, or else settle it in the model.

    `holds` says the same of the model. It finds the game when the proof fails, and is tried on a few games
    when the proof succeeds, so that a model which has drifted from the formulas is refuted with a game.
    `hunt` is a better way to find the game for a player count, if one is known.
    """
    not_everywhere = [n for n in context.players if not argument.succeeds(context, n, every_radius=True)]
    unproved = [n for n in not_everywhere if not argument.succeeds(context, n, every_radius=False)]
    if unproved:
        return settled(context, unproved, lambda n: (hunt and hunt(n)) or _searched(context, holds, n))
    return spot_checked(context, holds) or proved(context.scope(every_radius=not not_everywhere))


def spot_checked(context: Context, holds: Condition) -> Outcome | None:
    """A refutation, if one of a few random games in the model breaks the condition."""
    broken = sample(context, holds, context.players, _SPOT_CHECK_GAMES).broken
    return _refuted_by(context, broken, shortest=not broken.moves) if broken else None


def settled(context: Context, unproved: Sequence[int], search: Callable[[int], Outcome]) -> Outcome:
    """One outcome from a search for each of the player counts whose induction failed."""
    outcomes: dict[int, Outcome] = {}
    for players in unproved:
        try:
            outcomes[players] = search(players)
        except UndecidedError:  # running out of time must not lose a game already found
            if not any(outcome.games for outcome in outcomes.values()):
                raise
            outcomes[players] = unknown(message("claims.out_of_time"))

    def having(status: Status) -> tuple[int, ...]:
        return tuple(players for players, outcome in outcomes.items() if outcome.status is status)

    if failing := having(Status.REFUTED):
        detail = message("claims.fails_for", counts=failing)
        if having(Status.UNKNOWN):
            detail = message("claims.fails_and_open", fails=detail, counts=having(Status.UNKNOWN))
        games = [game for players in failing for game in outcomes[players].games]
        shortest = all(outcomes[players].shortest for players in failing)
        return refuted(*games, scope=context.scope(players=failing), shortest=shortest, detail=detail)
    if still_open := having(Status.UNKNOWN):
        return unknown(
            message("claims.not_inductive", counts=still_open), scope=context.scope(players=still_open)
        )
    return exhausted(detail=message("claims.enumerated", counts=tuple(unproved)))


def _searched(context: Context, holds: Condition, players: int) -> Outcome:
    everything = exhaust(context, holds, players, _EXHAUSTION_LIMIT)
    if everything.broken:
        return _refuted_by(context, everything.broken, shortest=True)
    if everything.complete:
        return exhausted()
    if broken := sample(context, holds, [players], _HUNTING_GAMES).broken:
        return _refuted_by(context, broken, shortest=not broken.moves)
    return unknown(message("claims.not_inductive", counts=(players,)))


def _refuted_by(context: Context, trail: Trail, shortest: bool) -> Outcome:
    return refuted(trail.game(), scope=context.scope(players=[trail.position.players]), shortest=shortest)


def prove_invariant(context: Context, given: Invariant, every_radius: bool) -> Outcome:
    """For an invariant that has no twin in the model: the formula itself is evaluated on positions."""
    context.rely_on(*TIES)

    @cache
    def template(players: int) -> tuple[z3.BoolRef, list[z3.ExprRef]]:
        state = State.unknown(context.rules, players)
        return _formula(given, state), state.terms()

    def invariant(state: State) -> z3.BoolRef:
        # Built once and then filled in, so that it says the same before a step and after it.
        return replaced(*template(state.players), state.terms())

    def reads_the_radius(players: int) -> bool:
        """From `state.rules`, where it is a plain number."""
        low, high = specification.settings()["radius"].range or (0, -1)
        others = (State.unknown(context.rules.changed(radius=n), players) for n in range(low, high + 1))
        try:
            return not all(_formula(given, state).eq(template(players)[0]) for state in others)
        except (InputError, LookupError):
            return True

    every_radius = every_radius and not (
        context.fits_every_radius and any(map(reads_the_radius, context.players))
    )

    def holds(trail: Trail) -> bool:
        start, *later = trail.history()
        snapshot = Snapshot.of(start.round)
        for each in later:
            snapshot = snapshot.after(each.moves[-1], each.round)
        value = filled_in(*template(trail.position.players), snapshot.values())
        if z3.is_true(value) or z3.is_false(value):
            return bool(z3.is_true(value))
        # Variables of the user's own are read as "for all", as the proof reads them.
        return Ledger(context.deadline).solve("invariant", [z3.Not(value)]) is None

    # Many true invariants are inductive only together with the bookkeeping, which is then proved as well.
    arguments = [Argument([invariant], by_mover=True), Argument([invariant, *BOOKKEEPING], by_mover=True)]

    def provable(players: int, anywhere: bool) -> bool:
        return any(argument.succeeds(context, players, anywhere) for argument in arguments)

    not_everywhere = [n for n in context.players if not (every_radius and provable(n, True))]
    if unproved := [n for n in not_everywhere if not provable(n, False)]:
        return settled(context, unproved, lambda players: _searched(context, holds, players))
    return proved(context.scope(every_radius=not not_everywhere))


def _formula(given: Invariant, state: State) -> z3.BoolRef:
    with refusing_truth_tests(keys_too=True):
        formula = given(state)
    if not isinstance(formula, bool | z3.BoolRef):
        raise wrong_type("invariant", "z3.BoolRef", formula)
    # A variable of the user's own must not be taken for the step's variable of the same name.
    taken = Step.unknown(state).terms()
    return replaced(z3.BoolSort().cast(formula), taken, [z3.Const(f"own_{t}", t.sort()) for t in taken])
