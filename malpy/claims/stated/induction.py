"""Induction over a round, for a condition, on the formula that the rules themselves give."""

from contextlib import suppress

from malpy.board.tokens import Token
from malpy.claims.context import Context
from malpy.claims.outcome import FailedStep, Outcome, Status, proved, unknown
from malpy.claims.reaching import COUNTING, HINTS
from malpy.conditions.condition import Condition
from malpy.conditions.logic import Truth, at_most, count
from malpy.model.position import Seats
from malpy.reach.properties import counting_fact
from malpy.smt import hints
from malpy.smt.circuits import Fact, denial, every
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.unrolling import Unrolling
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
        for seats in context.seatings(condition.colours):
            if step := _failure(context, condition, seats, needs, of_moves=of_moves):
                detail = message("claims.not_inductive", counts=(len(seats),))
                return Outcome(Status.UNKNOWN, detail=detail, failed_step=step)
        context.rely_on(*sorted(needs))
        return proved()
    context.check_time()
    return unknown(message("stated.undecided"))


def _failure(
    context: Context, condition: Condition, seats: Seats, needs: set[str], *, of_moves: bool
) -> FailedStep | None:
    rules, solver, name = context.rules, context.solver, f"seats {''.join(seats)}"
    play, now = Unrolling(rules, seats), SymbolicPosition.unknown(rules, seats)
    move, counts = SymbolicMove(now), condition.uses("count", "escapes", "escaped")
    most = min(len(rules.layout.monkey_fields), max(rules.greys, rules.monkeys_placed(len(seats))))

    def in_order(position: SymbolicPosition) -> Fact:
        """The hints speak of numbers up to a bound, so that the numbers keep within it is proved too."""
        parts = {} if of_moves else {f"meets the claim, {condition}": position.meets(condition)}
        parts |= {"has no more tokens than the set-up and the box": _is_bounded(position)} if counts else {}
        says = f"`{position.name}` {', and '.join(parts) or 'is any'}."
        return Fact(f"{position.name}_is_in_order", says, every(parts.values()))

    first, given = play.after(0), [fact for fact in play.games(0) if counts or not fact.is_hint]
    if (counts or not of_moves) and (
        found := solver.counterexample(f"{name}, set-up", given, in_order(first))
    ):
        return FailedStep(first.position_in(found))
    premises, kept = [now.is_well_formed, in_order(now), move.is_legal], in_order(move.after)
    if counts:
        premises += hints.changes(move, most)
        needs.add(HINTS)
    if of_moves:
        says = f"The move meets the claim, {condition}; and {kept.says}"
        kept = Fact("the_move_is_in_order", says, now.meets(condition, move.after) & kept.truth)
    if solver.example(f"{name}, step", [*premises, denial(kept)]):
        premises.append(counting_fact(now))
        needs.add(COUNTING)
        if found := solver.example(f"{name}, step, with counting", [*premises, denial(kept)]):
            return FailedStep(now.position_in(found), move.move_in(found), move.after.position_in(found))
    if solver.keep_scripts:  # rules may allow no move at all, so this may have none either
        solver.example(f"{name}, step: premises", premises)
    return None


def _is_bounded(position: SymbolicPosition) -> Truth:
    rules, players, words = position.rules, len(position.seats), position.words
    placed = rules.monkeys_placed(players)
    limits = [(position.holding(colour), rules.troop(players)) for colour in rules.colours(position.seats)]
    limits += [(words.monkeys, placed), (words.taken & ~rules.layout.stone_bits, placed)]
    limits.append((position.holding(Token.GREY), rules.greys))
    return every(at_most(count(fields), most) for fields, most in limits)
