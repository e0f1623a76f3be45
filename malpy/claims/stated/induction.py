"""Induction over a round, for a condition, on the formula that the rules themselves give."""

from contextlib import suppress
from dataclasses import replace

from malpy.board.tokens import Token
from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep, Outcome, proved, unknown
from malpy.claims.reaching import COUNTING, HINTS
from malpy.conditions.condition import Condition
from malpy.conditions.logic import Truth, at_most, count
from malpy.model.position import Seats
from malpy.reach.properties import counting_fact
from malpy.smt import hints
from malpy.smt.circuits import Fact, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.unrolling import most_tokens, start_fact
from malpy.support.errors import UndecidedError
from malpy.support.messages import message

# A step that can be proved at all mostly takes a fraction of this. A question will settle the rest sooner.
_SECONDS_FOR_A_STEP = 15.0


def by_induction(context: Context, condition: Condition, *, of_moves: bool) -> Outcome:
    """Proved if every set-up meets the condition and every move keeps it; or, `of_moves`, if every move does.

    Otherwise unknown, with the step at which that fails. No game need reach it.
    """
    needs = set() if of_moves else {"placement_always_completes"}
    with suppress(UndecidedError), context.solver.within(context.budget.share(1 / 3), _SECONDS_FOR_A_STEP):
        for seats in context.seatings(condition):
            if step := _failure(context, condition, seats, needs, of_moves=of_moves):
                return replace(
                    unknown(message("claims.not_inductive", counts=(len(seats),))), failed_step=step
                )
        context.rely_on(*sorted(needs))
        return proved()
    context.check_time()
    return unknown(message("stated.undecided"))


def _failure(
    context: Context, condition: Condition, seats: Seats, needs: set[str], *, of_moves: bool
) -> FailedStep | None:
    rules, name = context.rules, f"seats {''.join(seats)}"
    first, now = SymbolicPosition.first(rules, seats, None), SymbolicPosition.unknown(rules, seats)
    move, counts = SymbolicMove(now), condition.uses("count", "escapes", "escaped")
    most = min(len(rules.layout.monkey_fields), max(rules.greys, most_tokens(rules, seats, None)))

    def invariant(position: SymbolicPosition) -> Fact:
        """The hints speak of numbers up to a bound, so that the numbers keep within it is proved too."""
        said = [] if of_moves else [f"meets the claim, {condition}"]
        parts = [] if of_moves else [position.meets(condition)]
        if counts:
            said.append("has no more tokens than the set-up and the box")
            parts += _bounds(position)
        return Fact(
            f"{position.name}_is_in_order",
            f"`{position.name}` {', and '.join(said) or 'is any'}.",
            every(parts),
        )

    if counts or not of_moves:
        given = [first.is_well_formed, start_fact(first, None), *(hints.sums(first, most) if counts else ())]
        if found := context.solver.counterexample(f"{name}, set-up", given, invariant(first)):
            return FailedStep(first.position_in(found))
    premises = [
        now.is_well_formed,
        invariant(now),
        move.is_legal,
        *(hints.changes(move, most) if counts else ()),
    ]
    kept = invariant(move.after)
    if of_moves:
        says = f"The move meets the claim, {condition}; and {kept.says}"
        kept = Fact("the_move_is_in_order", says, now.meets(condition, move.after) & kept.truth)
    denial = Fact(f"not_{kept.name}", f"Suppose that this fails: {kept.says}", ~kept.truth)
    needs.update([HINTS] if counts else [])
    if found := context.solver.example(f"{name}, step", [*premises, denial]):
        premises.append(counting_fact(now))
        needs.add(COUNTING)
        found = context.solver.example(f"{name}, step, with counting", [*premises, denial])
    if found:
        return FailedStep(now.position_in(found), move.move_in(found), move.after.position_in(found))
    if context.solver.keep_scripts:  # rules may allow no move at all, so this may have none either
        context.solver.example(f"{name}, step: premises", premises)
    return None


def _bounds(position: SymbolicPosition) -> list[Truth]:
    rules, players, words = position.rules, len(position.seats), position.words
    placed = rules.monkeys_placed(players)
    limits = [(position.holding(colour), rules.troop(players)) for colour in rules.colours(position.seats)]
    limits += [(words.monkeys, placed), (words.taken & ~rules.layout.stone_bits, placed)]
    return [
        at_most(count(fields), most)
        for fields, most in (*limits, (position.holding(Token.GREY), rules.greys))
    ]
