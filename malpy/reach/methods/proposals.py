"""A solver proposes a position that meets the condition, and a search decides whether play can get there.

If it cannot, all that the search met is struck from the formula, and the solver is asked again. Once nothing
is left, the searches' closures and that one formula are the certificate.
"""

from collections.abc import Generator
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.conditions.logic import Truth, all_of, is_within
from malpy.deduction.counting import lacks_a_troop
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.move import Escape
from malpy.model.position import Pattern, Position
from malpy.reach.cases import final_boards, for_pattern, is_anywhere, is_plain
from malpy.reach.inquiry import Inquiry, PlanFor, Proof, Work
from malpy.reach.target import Target
from malpy.support.budget import OutOfBudgetError
from malpy.support.errors import Reason
from malpy.support.messages import message

if TYPE_CHECKING:
    from malpy.checker.formula import Remaining

_COST_OF_A_PROPOSAL = 200
_FIRST_PATIENCE = 200_000  # work on one proposal, before another is tried
_FAILURES_BEFORE_COUNTING = 2
_STEPS_A_TURN = 100_000  # for the solver, which then goes on in its next turn
_EXAMPLES_NAMED = 3


def by_proposals(inquiry: Inquiry, *, plan_for: PlanFor) -> Work:
    """A proposal that is hard to decide is put off. When only such are left, each gets more patience."""
    case, failures, struck_off = inquiry.case, count(1), list[Proof]()
    if is_plain(case) and final_boards(case) <= COMPLETIONS_LIMIT:  # then the search backwards tries them all
        return

    from malpy.checker.formula import Remaining  # only now, since it loads the solver

    left, shared = Remaining(case), inquiry.shared["proposals", case.first]

    def strike_off(proof: Proof) -> None:
        if proof.closure and proof not in struck_off:
            left.exclude(proof.closure)
            struck_off.append(proof)

    patience, put_off = _FIRST_PATIENCE, list[Truth]()
    while not inquiry.game:
        for known in shared:
            strike_off(known)
        position = yield from _proposed(inquiry, left, all_of(put_off))
        if position is None and not put_off:
            inquiry.rule_out(
                lambda: _joined(inquiry, struck_off) if struck_off else _nothing_fits(inquiry.target)
            )
            return
        if position is None:
            patience, put_off = 4 * patience, []
            continue
        if proof := (yield from _tried(inquiry, position, plan_for, patience)):
            strike_off(proof)
            shared += [proof] if proof.serves_all_draws else []
        else:
            sets = position.board.face_down().sets
            put_off.append(~all_of(is_within(fields, left.state.holding(t)) for t, fields in sets.items()))
        if not inquiry.game and next(failures) == _FAILURES_BEFORE_COUNTING:
            # The checker asks this of the formula with nothing struck from it, so we must too.
            yield from _count_least(inquiry, Remaining(case))


def _proposed(inquiry: Inquiry, left: "Remaining", also: Truth) -> Generator[int, None, Position | None]:
    while True:
        try:
            position = left.propose(inquiry.budget.at_most(steps=_STEPS_A_TURN), also)
        except OutOfBudgetError:
            yield _STEPS_A_TURN
        else:
            yield _COST_OF_A_PROPOSAL
            return position


def _tried(
    inquiry: Inquiry, position: Position, plan_for: PlanFor, patience: int
) -> Generator[int, None, Proof | None]:
    """Offers a game to the position, or gives the proof that there is none, if either is found."""
    case, target, space = inquiry.case, inquiry.target, inquiry.target.space
    reads_last = target.reads_ban or (case.rules.reads("last_origin", "last_landing") and space.is_coloured)
    board = Pattern(position.board, case.seats, seats_given=True)
    turn, last = position.turn if space.keeps_turn else None, position.last if reads_last else None
    whole = replace(board, turn=turn, last=last)
    for pattern in dict.fromkeys([board, whole]):  # a no for any turn and last move strikes off the most
        found = yield from inquiry.aside(for_pattern(case, pattern), plan_for, patience)
        if found.proof and (proof := found.proof()).closure:
            seen = pattern.board if proof.closure.colours else pattern.board.face_down()
            words = Pattern(seen, turn=pattern.turn, last=pattern.last).words()
            end = " ".join([str(seen), *["won"] * lacks_a_troop(position), *words])
            closure = replace(proof.closure, ends=(end,))
            return Proof(closure, proof.reasons, serves_all_draws=proof.serves_all_draws and not pattern.turn)
        if found.game and (pattern == whole or _is_met(inquiry, found.game.end)):
            inquiry.offer(found.game)
            break
    return None


def _is_met(inquiry: Inquiry, end: Position) -> bool:
    case = inquiry.case
    return case.pattern.matches(end) and (not case.condition or holds(case.condition, end, case.rules))


def _count_least(inquiry: Inquiry, whole: "Remaining") -> Work:
    """Tell the methods that play forwards how few monkeys are too few, so that they can end."""
    for kind in (Token.FACE_DOWN, *inquiry.target.shown):
        fewest = inquiry.case.first.monkeys + 1
        while position := (yield from _proposed(inquiry, whole, whole.has_fewer([(kind, fewest)]))):
            fewest = len(position.board.monkeys()) if kind is Token.FACE_DOWN else position.board.count(kind)
        inquiry.target.need_at_least(kind, fewest)


def _nothing_fits(target: Target) -> Proof:
    case, board = target.case, target.case.pattern.board
    rule, key = "turn", "never_met_anywhere" if is_anywhere(case) else "never_met_here"
    key += "_since" if case.start else ""
    if target.winner and target.winner not in case.seats:
        return Proof(None, (Reason("leaders", message("reasons.has_no_seat", colour=target.winner.label)),))
    if case.condition and not case.pattern.open_fields:
        offered = moving.first_jumps(Position(board, case.seats), case.rules)
        can_escape = any(isinstance(jump, Escape) and board[jump.origin].can_escape for jump in offered)
        if case.condition.uses("jumpers") and not offered:
            rule, key = "jump", "no_jump_here"
        elif case.condition.uses("leavers") and not can_escape:
            rule, key = "escape", "no_escape_here"
        elif target.surely_fails(board):
            key = "false_here"
    return Proof(None, (Reason(rule, message(f"reasons.{key}")),))


def _joined(inquiry: Inquiry, struck_off: list[Proof]) -> Proof:
    """That the condition is never met, from the proofs for the positions that the solver proposed."""
    case, closures = inquiry.case, [proof.closure for proof in struck_off if proof.closure]
    joined = Closure(
        (case.players,),
        tuple(dict.fromkeys(names for closure in closures for names in closure.closed_fields)),
        tuple(dict.fromkeys(board for closure in closures for board in closure.boards)),
        tuple(end for closure in closures for end in closure.ends),
        closures[0].colours,
        seats=closures[0].seats,
    )
    reasons = [Reason("jump", message("reasons.all_cut_off_since" if case.start else "reasons.all_cut_off"))]
    for proof, closure in zip(struck_off[:_EXAMPLES_NAMED], closures, strict=False):
        first, *others = proof.reasons
        said = message("reasons.for_example", board=closure.ends[0].split()[0], text=first.message)
        reasons += [replace(first, message=said), *others]
    return Proof(joined, tuple(dict.fromkeys(reasons)))
