"""Z3 proposes a position that meets the condition, and a search decides whether play can get there.

If it cannot, all that the search met is struck from the formula, and Z3 is asked again. Once nothing is
left, the searches' closures and that one formula are the certificate.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count
from math import inf

from malpy.checker.formula import Remaining
from malpy.conditions.logic import Truth, is_within
from malpy.model.board import Token
from malpy.model.position import Pattern, Position
from malpy.reach.goals.fit import Fit
from malpy.reach.goals.lessons import Lessons
from malpy.reach.pairs.journey import reaching
from malpy.reach.standing import Proof, Search, Standing
from malpy.reach.witness import witness
from malpy.search.colouring import FaceDownGame
from malpy.smt.circuits import every
from malpy.support.budget import OutOfBudgetError

_COST_OF_A_PROPOSAL = 200
_FIRST_PATIENCE = 200_000  # work on one proposal, before another is tried
_FAILURES_TO_COUNT = 2
_FIRST_SECONDS = 1.0  # for one question to Z3, before the other searches get a turn


class Proposals:
    def __init__(self, fit: Fit, standing: Standing, lessons: Lessons) -> None:
        self.fit, self.standing, self.lessons, self.seating = fit, standing, lessons, fit.seating
        seating = fit.seating
        self.left = Remaining(seating.pattern, fit.candidates, seating.seats, seating.rules, seating.start)
        self._is_exact = seating.condition is not None and fit.candidates is seating.condition
        self._used: list[Proof] = []
        self._lessons_taken = 0
        self._seconds = _FIRST_SECONDS
        self._failures = count(1)

    def search(self) -> Search:
        """A proposal that is hard to decide is put off. When only such are left, each gets more patience."""
        for attempt in count():
            put_off: list[Truth] = []
            while not self.standing.best and (position := (yield from self._proposed(every(put_off)))):
                if not (yield from self._settled(position, _FIRST_PATIENCE << 2 * attempt)):
                    put_off.append(self._unlike(position))
                if self._is_exact and not self.standing.best and next(self._failures) == _FAILURES_TO_COUNT:
                    yield from self._count_least()
            if self.standing.best or not self._is_exact:
                return
            if not put_off:
                self.standing.by_solver = True
                self.standing.rule_out(lambda: self.lessons.proof(self.seating, self._used))
                return

    def _proposed(self, also: Truth) -> Generator[int, None, Position | None]:
        for proof in self.lessons.shared(self.seating)[self._lessons_taken :]:
            self._exclude(proof)
            self._lessons_taken += 1
        while True:
            budget = self.standing.budget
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
        if not self._is_exact:
            space = self.fit.space
            tested = self.fit.test(space.pack(replace(position, board=position.board.face_down())), False)
            yield tested.cost
            if not (tested.reached and tested.painted):
                return False
            position = replace(position, board=space.board(tested.painted))
        sought = self.left.sought(position)
        # A no for the board with any turn and last move strikes off the most.
        for pattern in dict.fromkeys([replace(sought, turn=None, last=None), sought]):
            outcome = yield from reaching(replace(self.seating, pattern=pattern, condition=None), patience)
            if isinstance(outcome, Proof):
                self._learn(outcome, pattern)
                return True
        if isinstance(outcome, FaceDownGame):
            if self.seating.rules.repetition:  # the witness has no loop, which could end the round early
                outcome = replace(outcome, moves=witness(outcome, self.seating).moves)
            self.standing.offer(outcome)
        return outcome is not None

    def _learn(self, proof: Proof, pattern: Pattern) -> None:
        won = any(not pattern.board.count(colour) for colour in self.seating.seats)
        end = Pattern(pattern.board.face_down(), turn=pattern.turn, last=pattern.last)
        line = " ".join([str(end.board), *(["won"] if won else []), *end.words()])
        proof = replace(proof, closures=(replace(proof.closures[0], ends=(line,)),))
        if pattern.turn:  # another number of players has other turns
            self._exclude(proof)
        else:
            self.lessons.shared(self.seating).append(proof)

    def _exclude(self, proof: Proof) -> None:
        self.left.exclude(proof.closures[0])
        self._used.append(proof)

    def _unlike(self, position: Position) -> Truth:
        """Any other face-down board."""
        state, board = self.left.state, position.board.face_down()
        return ~every(is_within(fields, state.holding(token)) for token, fields in board.sets.items())

    def _count_least(self) -> Iterator[int]:
        """Tell the searches that play forwards how few monkeys are too few, so that they can end."""
        seating = self.seating
        # The checker asks this of the formula with nothing struck from it, so we must too.
        whole = Proposals(self.fit, self.standing, Lessons())
        for kind in (Token.FACE_DOWN, *self.fit.shown):
            fewest = seating.rules.monkeys_placed(seating.players) + 1
            while position := (yield from whole._proposed(whole.left.has_fewer([(kind, fewest)]))):
                board = position.board
                fewest = len(board.monkeys()) if kind is Token.FACE_DOWN else board.count(kind)
            self.fit.need_at_least(kind, fewest)
