"""Settles a user's invariant over the Z3 state: by induction, or else by asking what a game can reach."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

import z3

from malpy.claims.breaches import way_to_a_breach
from malpy.claims.context import Context
from malpy.claims.outcome import TOKENS_TIE, Outcome, Status, exhausted, proved, refuted, unknown
from malpy.claims.reaching import ask, trail_of
from malpy.claims.refutations import for_each_count, made_short
from malpy.claims.token_induction import Argument, Invariant
from malpy.claims.trails import sample
from malpy.model.move import Jump
from malpy.model.rules import Rules
from malpy.reach.answer import Verdict
from malpy.search.breadth_first import breadth_first
from malpy.search.playouts import Trail, set_ups
from malpy.search.tree import Tree
from malpy.smt.invariants import BOOKKEEPING
from malpy.smt.obligations import Ledger
from malpy.smt.radii import radii
from malpy.smt.snapshots import Snapshot
from malpy.smt.terms import all_of, any_of, constant, filled_in, replaced
from malpy.smt.tokens import TokenState, TokenStep
from malpy.smt.truth_tests import refusing_truth_tests
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, UndecidedError
from malpy.support.messages import message

_FIRST_GAMES, _HUNTING_GAMES = 5, 20
_EXHAUSTION_LIMIT = 5_000
_WEAKEST_FIRST = {Status.UNKNOWN: "not_inductive", Status.PROVED: "asked", Status.EXHAUSTED: "enumerated"}
_SNAPSHOTS_KEPT = 20_000


def prove_invariant(context: Context, given: Invariant, every_radius: bool) -> Outcome:
    context.rely_on(TOKENS_TIE, "placement_always_completes")
    own, scope = _OwnInvariant(context, given), context.scope(every_radius=every_radius)
    # A few games are played first. They find most breaches, and would show a formula that is not the model's.
    broken = sample(context, own.holds, context.players, _FIRST_GAMES)
    is_wide = scope.is_every_radius and not broken and not own.reads_the_radius()
    if is_wide and all(own.argument.succeeds(context, players, True) for players in context.players):
        return proved(scope)
    outcome = for_each_count(context, lambda part: _OwnInvariant(part, given).decided())
    if broken and not outcome.games:
        return refuted(broken.game())
    return replace(outcome, scope=outcome.scope or (context.scope() if scope.is_every_radius else scope))


class _OwnInvariant:
    """It has no twin in the model, so the formula itself is evaluated on positions."""

    def __init__(self, context: Context, given: Invariant) -> None:
        self._context, self._given = context, given
        self._read, self._value = cache(self._indexes_read), cache(self._evaluated)
        self.argument = Argument([self.formula], known=BOOKKEEPING, by_mover=True)
        self._snapshots: dict[int, tuple[Trail, Snapshot]] = {}
        self._template: Callable[[int], tuple[z3.BoolRef, list[z3.ExprRef]]] = cache(self._built)

    def decided(self) -> Outcome:
        """For the board in force: by induction, and for each player count where that fails by other means."""
        context, others = self._context, {}
        for players in context.players:
            if (step := self.argument.failure(context, players, False)) is None:
                continue
            outcome = self._searched(players)
            if outcome.games:
                return made_short(context, outcome, self.holds, names_colours=False)
            verdict = ask(context, step.before, any_last=not isinstance(step.before.last, Jump)).verdict
            is_reachable = None if verdict is Verdict.UNKNOWN else verdict is Verdict.POSSIBLE
            others[players] = replace(outcome, failed_step=replace(step, is_reachable=is_reachable))
        for status, key in _WEAKEST_FIRST.items():
            if counts := tuple(players for players, each in others.items() if each.status is status):
                return replace(others[counts[0]], detail=message(f"claims.{key}", counts=counts))
        return proved()

    def _searched(self, players: int) -> Outcome:
        context = self._context
        if broken := sample(context, self.holds, [players], _HUNTING_GAMES):
            return refuted(broken.game())
        share = context.budget.share(0.9 / sum(count >= players for count in context.players))
        with suppress(UndecidedError), context.solver.within(share):
            if found := self.enumerated(players) or self.asked(players):
                return found
        return unknown(message("stated.undecided"))

    def _built(self, players: int, rules: Rules | None = None) -> tuple[z3.BoolRef, list[z3.ExprRef]]:
        state = TokenState.unknown(rules or self._context.rules, players)
        with refusing_truth_tests(keys_too=True):
            formula = self._given(state)
        if not isinstance(formula, bool | z3.BoolRef):
            raise wrong_type("invariant", "z3.BoolRef", formula)
        # A variable of the user's own must not be taken for the step's variable of the same name.
        taken = TokenStep.unknown(state).terms()
        own = [z3.Const(f"own_{term}", term.sort()) for term in taken]
        return replaced(z3.BoolSort().cast(formula), taken, own), state.terms()

    def formula(self, state: TokenState) -> z3.BoolRef:
        """Built once and then filled in, so that it says the same before a step and after it."""
        return replaced(*self._template(state.players), state.terms())

    def reads_the_radius(self) -> bool:
        """From `state.rules`, where it is a plain number."""
        others = [self._context.rules.changed(radius=radius) for radius in radii()]
        try:
            counts = self._context.players
            return not all(
                self._built(n, rules)[0].eq(self._template(n)[0]) for n in counts for rules in others
            )
        except (InputError, LookupError):
            return True

    def _is_true_of(self, snapshot: Snapshot) -> bool:
        players, values = snapshot.round.position.players, snapshot.values()
        return self._value(players, *(values[index] for index in self._read(players)))

    def _indexes_read(self, players: int) -> list[int]:
        """Most invariants read few of the state's terms, so most positions need no new evaluation."""
        formula, terms = self._template(players)
        others = (z3.FreshConst(term.sort()) for term in terms)
        return [n for n, other in enumerate(others) if not replaced(formula, [terms[n]], [other]).eq(formula)]

    def _evaluated(self, players: int, *values: int) -> bool:
        formula, terms = self._template(players)
        value = filled_in(formula, [terms[index] for index in self._read(players)], values)
        if z3.is_true(value) or z3.is_false(value):
            return bool(z3.is_true(value))
        # Variables of the user's own are read as "for all", as the proof reads them.
        return Ledger(self._context.budget).solve("invariant", [z3.Not(value)]) is None

    def _snapshot(self, trail: Trail) -> Snapshot:
        """Games are met move by move, so the snapshot of the trail one move ago is usually at hand."""
        if len(self._snapshots) > _SNAPSHOTS_KEPT:
            self._snapshots.clear()
        unseen: list[Trail] = []
        earlier: Trail | None = trail
        while earlier and id(earlier) not in self._snapshots:
            unseen.append(earlier)
            earlier = earlier.earlier
        for each in reversed(unseen):
            before = self._snapshots[id(each.earlier)][1] if each.earlier else None
            self._snapshots[id(each)] = (
                each,
                before.after(each.moves[-1], each.round) if before else Snapshot.of(each.round),
            )
        return self._snapshots[id(trail)][1]

    def holds(self, trail: Trail) -> bool:
        return self._is_true_of(self._snapshot(trail))

    def _holds_however_dealt(self, trail: Trail) -> bool:
        """Any monkey of a colour may have had any of that colour's slots."""
        state = TokenState.unknown(trail.rules, trail.position.players)
        values = dict(zip(map(z3.ExprRef.get_id, state.terms()), self._snapshot(trail).values(), strict=True))
        parts: list[tuple[z3.ExprRef, ...]] = [(*slot.at, slot.on_board, slot.grey) for slot in state.slots]
        in_slots = {term.get_id() for part in parts for term in part}
        same = [
            term == constant(values[term.get_id()]) for term in state.terms() if term.get_id() not in in_slots
        ]
        sources = [z3.Int(f"dealt_from{n}") for n in range(len(parts))]
        for n, (slot, part) in enumerate(zip(state.slots, parts, strict=True)):
            mates = [
                m for m, other in enumerate(state.slots) if m == n or other.colour == slot.colour is not None
            ]
            copies = (
                [a == constant(values[b.get_id()]) for a, b in zip(part, parts[m], strict=True)]
                for m in mates
            )
            same.append(
                any_of(all_of([sources[n] == m, *copy]) for m, copy in zip(mates, copies, strict=True))
            )
        broken = [*same, z3.Distinct(sources), z3.Not(self.formula(state))]
        return Ledger(self._context.budget).solve("invariant", broken) is None

    def enumerated(self, players: int) -> Outcome | None:
        """Every state of a small game, with every way of dealing its monkeys out to slots."""
        context, rules = self._context, self._context.rules
        # With a limit on repetition, a path met later could go on where the first was cut off.
        if (
            rules.repetition
            or math.perm(len(rules.start_fields), rules.monkeys_placed(players)) > _EXHAUSTION_LIMIT
        ):
            return None
        starts = ((t, each) for t in set_ups(rules, players) for each in Snapshot.of(t.round).exchanges())

        def following(pair: tuple[Trail, Snapshot]) -> Iterator[tuple[Trail, Snapshot]]:
            return ((trail, pair[1].after(trail.moves[-1], trail.round)) for trail in pair[0].following())

        tree: Tree[tuple[Trail, Snapshot]] = Tree(lambda pair: (pair[0].position, *pair[1].values()))
        for _, (trail, snapshot) in breadth_first(starts, following, tree):
            context.solver.budget.check(0)
            if len(tree) > _EXHAUSTION_LIMIT:
                return None
            if not self._is_true_of(snapshot):
                return refuted(trail.game(), shortest=True)
        return exhausted()

    def asked(self, players: int) -> Outcome | None:
        context = self._context
        if (answer := way_to_a_breach(context, self.formula, players)) is None:
            return proved()
        if (trail := trail_of(answer)) is None:
            return None
        return None if self.holds(trail) and self._holds_however_dealt(trail) else refuted(trail.game())
