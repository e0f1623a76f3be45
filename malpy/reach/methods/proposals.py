"""A solver proposes a position that meets the condition, and a search decides whether play can get there.

If it cannot, all that the search met is struck from the formula, and the solver is asked again. Once nothing
is left, the searches' closures and that one formula are the certificate.
"""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from itertools import count
from math import inf

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.checker.question import Case
from malpy.conditions.logic import TRUE, Truth, all_of, is_within
from malpy.deduction.hidden_colours import lacks_a_troop
from malpy.model import moving
from malpy.model.evaluation import holds
from malpy.model.move import Escape
from malpy.model.position import Pattern, Position
from malpy.reach.cases import for_pattern, is_anywhere
from malpy.reach.inquiry import Inquiry, Planned, Proof, SearchMethod, Work, method
from malpy.support.budget import OutOfBudgetError
from malpy.support.errors import Reason
from malpy.support.messages import message

PlanFor = Callable[[Case], Iterable[Planned]]

_COST_OF_A_PROPOSAL = 200
_FIRST_PATIENCE = 200_000  # work on one proposal, before another is tried
_FAILURES_BEFORE_COUNTING = 2
_FIRST_SECONDS = 1.0  # for one question to the solver, before the other methods get a turn
_EXAMPLES_NAMED = 3


def by_proposals(plan_for: PlanFor) -> SearchMethod:
    """`plan_for` has the methods that find a way to a board, or show that there is none."""

    @method()
    def run(inquiry: Inquiry) -> Work:
        yield from _Proposals(inquiry, plan_for).search()

    return run


class _Proposals:
    def __init__(self, inquiry: Inquiry, plan_for: PlanFor) -> None:
        from malpy.checker.formula import Remaining  # only now, since it loads the solver

        self.inquiry, self.target, self._plan_for = inquiry, inquiry.target, plan_for
        self.case = case = inquiry.case
        self.left = Remaining(replace(case, condition=self.target.to_propose))
        # For a dead round the solver only guesses, so its running out of positions proves nothing.
        self._is_exact = case.goal is None
        self._shared = inquiry.shared["proposals", case.rules.monkeys_placed(case.players)]
        self._used: list[Proof] = []
        self._taken_over = 0
        self._seconds = _FIRST_SECONDS
        self._failures = count(1)

    def search(self) -> Work:
        """A proposal that is hard to decide is put off. When only such are left, each gets more patience."""
        inquiry = self.inquiry
        for attempt in count():
            put_off: list[Truth] = []
            while not inquiry.game and (position := (yield from self._proposed(all_of(put_off)))):
                if not (yield from self._settled(position, _FIRST_PATIENCE << 2 * attempt)):
                    put_off.append(self._unlike(position))
                if self._is_exact and not inquiry.game and next(self._failures) == _FAILURES_BEFORE_COUNTING:
                    yield from self._count_least()
            if inquiry.game or not self._is_exact:
                return
            if not put_off:
                inquiry.rule_out(
                    partial(_joined, self.case, self._used) if self._used else self._nothing_fits
                )
                return

    def _proposed(self, also: Truth = TRUE) -> Generator[int, None, Position | None]:
        for proof in self._shared[self._taken_over :]:
            self._exclude(proof)
            self._taken_over += 1
        while True:
            budget = self.inquiry.budget
            try:
                # A budget with no clock must give the same answer on any machine.
                position = self.left.propose(
                    budget.at_most(self._seconds) if budget.left < inf else budget, also
                )
            except OutOfBudgetError:
                self._seconds *= 2
                yield int(100_000 * self._seconds)
            else:
                yield _COST_OF_A_PROPOSAL
                return position

    def _settled(self, position: Position, patience: int) -> Generator[int, None, bool]:
        """Whether a game to the position was found, or it was struck off."""
        case, target, space = self.case, self.target, self.target.space
        if not self._is_exact:
            seen = position if space.is_coloured else replace(position, board=position.board.face_down())
            tested = target.test(space.pack(seen), False)
            yield tested.cost
            if not (tested.fits and tested.painted):
                return False
            position = replace(position, board=space.board(tested.painted))
        board = Pattern(position.board, case.seats, seats_given=True)
        reads_last = target.reads_ban or (
            case.rules.reads("last_origin", "last_landing") and space.is_coloured
        )
        whole = replace(
            board,
            turn=position.turn if space.keeps_turn else None,
            last=position.last if reads_last else None,
        )
        # A no for the board with any turn and last move strikes off the most.
        for pattern in dict.fromkeys([board, whole]):
            wanted = for_pattern(case, pattern)
            found = yield from self.inquiry.aside(wanted, self._plan_for(wanted), patience)
            if found.proof:
                self._learn(found.proof(), pattern, lacks_a_troop(position))
                return True
            if found.game and (pattern == whole or self._is_met(found.game.end)):
                self.inquiry.offer(found.game)
                return True
        return False

    def _is_met(self, end: Position) -> bool:
        case = self.case
        return bool(case.condition and case.pattern.matches(end) and holds(case.condition, end, case.rules))

    def _learn(self, proof: Proof, pattern: Pattern, won: bool) -> None:
        assert proof.closure
        board = pattern.board if proof.closure.colours else pattern.board.face_down()
        end = " ".join(
            [str(board), *["won"] * won, *Pattern(board, turn=pattern.turn, last=pattern.last).words()]
        )
        proof = replace(proof, closure=replace(proof.closure, ends=(end,)))
        if proof.serves_all_draws and not pattern.turn:
            self._shared.append(proof)
        else:
            self._exclude(proof)

    def _exclude(self, proof: Proof) -> None:
        assert proof.closure
        self.left.exclude(proof.closure)
        self._used.append(proof)

    def _unlike(self, position: Position) -> Truth:
        """Any other face-down board."""
        sets = position.board.face_down().sets
        return ~all_of(is_within(fields, self.left.state.holding(token)) for token, fields in sets.items())

    def _count_least(self) -> Work:
        """Tell the methods that play forwards how few monkeys are too few, so that they can end."""
        # The checker asks this of the formula with nothing struck from it, so we must too.
        whole = _Proposals(self.inquiry, self._plan_for)
        whole._shared = []
        for kind in (Token.FACE_DOWN, *self.target.shown):
            fewest = self.case.rules.monkeys_placed(self.case.players) + 1
            while position := (yield from whole._proposed(whole.left.has_fewer([(kind, fewest)]))):
                board = position.board
                fewest = len(board.monkeys()) if kind is Token.FACE_DOWN else board.count(kind)
            self.target.need_at_least(kind, fewest)

    def _nothing_fits(self) -> Proof:
        case, target, pattern = self.case, self.target, self.case.pattern
        rule, key, facts = "turn", "never_met_anywhere" if is_anywhere(case) else "never_met_here", {}
        key += "_since" if case.start else ""
        if target.winner and target.winner not in case.seats:
            rule, key, facts = "leaders", "has_no_seat", {"colour": target.winner.label}
        elif case.condition and not pattern.open_fields:
            offered = moving.first_jumps(Position(pattern.board, case.seats), case.rules)
            can_escape = any(isinstance(j, Escape) and pattern.board[j.origin].can_escape for j in offered)
            if case.condition.uses("jumpers") and not offered:
                rule, key = "jump", "no_jump_here"
            elif case.condition.uses("leavers") and not can_escape:
                rule, key = "escape", "no_escape_here"
            elif target.surely_fails(pattern.board):
                key = "false_here"
        return Proof(None, (Reason(rule, message(f"reasons.{key}", **facts)),))


def _joined(case: Case, struck_off: list[Proof]) -> Proof:
    """That the condition is never met, from the proofs for the positions that the solver proposed."""
    closures = [proof.closure for proof in struck_off if proof.closure]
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
