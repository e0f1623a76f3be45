"""Settles a user's invariant over the Z3 state: by induction, or else by asking what a game can reach."""

import math
import operator
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import permutations, product

import z3

from malpy.claims.breaches import way_to_a_breach
from malpy.claims.context import Context
from malpy.claims.outcome import TOKENS_TIE, Outcome, Status, exhausted, proved, refuted, unknown
from malpy.claims.reaching import ask
from malpy.claims.refuting import for_each_count, made_short, sample
from malpy.claims.token_induction import Argument, Invariant
from malpy.model.move import Jump
from malpy.model.rules import Rules
from malpy.reach.answer import Verdict
from malpy.search.playouts import Trail, set_ups
from malpy.search.tree import Tree, breadth_first
from malpy.smt.obligations import Ledger
from malpy.smt.radii import radii
from malpy.smt.snapshots import Deal, deal_of, values_after
from malpy.smt.terms import all_of, any_of, as_term, filled_in, replaced
from malpy.smt.tokens import TokenState, TokenStep
from malpy.smt.truth_tests import refusing_truth_tests
from malpy.support.arguments import wrong_type
from malpy.support.errors import InputError, UndecidedError
from malpy.support.messages import message

_FIRST_GAMES, _HUNTING_GAMES = 5, 20
_EXHAUSTION_LIMIT = 5_000
_WEAKEST_FIRST = {Status.UNKNOWN: "not_inductive", Status.PROVED: "asked", Status.EXHAUSTED: "enumerated"}


def prove_invariant(context: Context, given: Invariant, every_radius: bool) -> Outcome:
    context.rely_on(TOKENS_TIE, "placement_always_completes")
    own, scope = _OwnInvariant(context, given), context.scope(every_radius=every_radius)
    # A few games are played first. They find most breaches, and would show a formula that is not the model's.
    broken = sample(context, own.holds, _FIRST_GAMES)
    is_wide = scope.is_every_radius and not broken and not own.reads_the_radius()
    if is_wide and all(own.argument.succeeds(context, players, True) for players in context.players):
        return proved(scope)
    outcome = for_each_count(context, own.decided)
    if broken and not outcome.games:
        return refuted(broken)
    return replace(outcome, scope=outcome.scope or (context.scope() if scope.is_every_radius else scope))


class _OwnInvariant:
    """It has no twin in the model, so the formula itself is evaluated on positions."""

    def __init__(self, context: Context, given: Invariant) -> None:
        self._context, self._given, self._template = context, given, cache(self._built)
        self.argument = Argument([self.formula])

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
        others = (self._context.rules.changed(radius=radius) for radius in radii())
        with suppress(InputError, LookupError):
            cases = product(self._context.players, others)
            return not all(self._built(n, rules)[0].eq(self._template(n)[0]) for n, rules in cases)
        return True

    def holds(self, trail: Trail, deal: Deal | None = None) -> bool:
        values = values_after(trail.round, trail.moves, deal or deal_of(trail.history()[0].round))
        value = filled_in(*self._template(trail.position.players), values)
        if z3.is_true(value) or z3.is_false(value):
            return bool(z3.is_true(value))
        # Variables of the user's own are read as "for all", as the proof reads them.
        return Ledger(self._context.budget).solve("invariant", [z3.Not(value)]) is None

    def decided(self, context: Context) -> Outcome:
        """For the board in force: by induction, and for each player count where that fails by other means."""
        others = {}
        for players in context.players:
            if (step := self.argument.failure(context, players, False)) is None:
                continue
            part, outcome = context.with_players(players), unknown(message("stated.undecided"))
            share = context.budget.share(0.9 / sum(count >= players for count in context.players))
            with suppress(UndecidedError), context.solver.within(share):
                broken = sample(part, self.holds, _HUNTING_GAMES)
                outcome = refuted(broken) if broken else self.enumerated(part) or self.asked(part) or outcome
            if outcome.games:
                return made_short(context, outcome, self.holds)
            verdict = ask(context, step.before, any_last=not isinstance(step.before.last, Jump)).verdict
            is_reachable = None if verdict is Verdict.UNKNOWN else verdict is Verdict.POSSIBLE
            others[players] = replace(outcome, failed_step=replace(step, is_reachable=is_reachable))
        for status, key in _WEAKEST_FIRST.items():
            if counts := tuple(players for players, each in others.items() if each.status is status):
                return replace(others[counts[0]], detail=message(f"claims.{key}", counts=counts))
        return proved()

    def enumerated(self, context: Context) -> Outcome | None:
        """Every state of a small game, with every way of dealing its monkeys out to slots."""
        rules, [players] = context.rules, context.players
        ways_to_start = math.perm(len(rules.start_fields), rules.monkeys_placed(players))
        # With a limit on repetition, a path met later could go on where the first was cut off.
        if rules.repetition or ways_to_start > _EXHAUSTION_LIMIT:
            return None

        def following(dealt: tuple[Trail, Deal]) -> Iterator[tuple[Trail, Deal]]:
            return ((trail, dealt[1]) for trail in dealt[0].following())

        def state(dealt: tuple[Trail, Deal]) -> tuple[object, ...]:
            return dealt[0].position, *values_after(dealt[0].round, dealt[0].moves, dealt[1])

        starts = (
            (start, deal)
            for start in set_ups(rules, players)
            for deal in product(*map(permutations, deal_of(start.round)))
        )
        for number, (_, (trail, deal)) in enumerate(breadth_first(starts, following, Tree(state))):
            context.solver.budget.check(0)
            if number >= _EXHAUSTION_LIMIT:
                return None
            if not self.holds(trail, deal):
                return refuted(trail.game(), shortest=True)
        return exhausted()

    def asked(self, context: Context) -> Outcome | None:
        [players] = context.players
        if (answer := way_to_a_breach(context, self._template(players)[0], players)) is None:
            return proved()
        if answer.game is None or self._holds_however_dealt(Trail.of(answer.game)):
            return None
        return refuted(answer.game)

    def _holds_however_dealt(self, trail: Trail) -> bool:
        """The invariant may tell a troop's slots apart, and any monkey of it may have had any of them."""
        state = TokenState.unknown(trail.rules, trail.position.players)
        values = values_after(trail.round, trail.moves, deal_of(trail.history()[0].round))
        played = {term.get_id(): as_term(value) for term, value in zip(state.terms(), values, strict=True)}
        parts: list[tuple[z3.ExprRef, ...]] = [(*slot.at, slot.on_board, slot.grey) for slot in state.monkeys]
        monkeys = [[played.pop(term.get_id()) for term in part] for part in parts]
        facts = [term == played[term.get_id()] for term in state.terms() if term.get_id() in played]
        sources = z3.IntVector("dealt_from", len(parts))
        for slot, part, source in zip(state.monkeys, parts, sources, strict=True):
            mates = [n for n, mate in enumerate(state.monkeys) if mate.colour == slot.colour]
            facts.append(any_of(all_of([source == n, *map(operator.eq, part, monkeys[n])]) for n in mates))
        broken = [*facts, z3.Distinct(sources), z3.Not(self.formula(state))]
        return Ledger(self._context.budget).solve("invariant", broken) is None
