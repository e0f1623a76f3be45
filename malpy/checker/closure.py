"""Checks a certificate: for every draw of the leaders, counting or a closure must rule the position out."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from malpy.board.tokens import Token
from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Certificate, Closure, InvalidError, invalid, unconfirmed
from malpy.checker.forwards import Enclosure
from malpy.checker.goals import Situations
from malpy.checker.question import Case, Question
from malpy.checker.shut_in import check_shut_in
from malpy.checker.wanted import Wanted
from malpy.conditions.condition import Condition
from malpy.deduction.counting import allowed_totals, faults
from malpy.model.position import usual_seats
from malpy.smt.obligations import Ledger
from malpy.support.budget import Budget

if TYPE_CHECKING:
    from malpy.checker.formula import Remaining

_BOARDS_A_REPORT = 4096

# A way to rule a case out: a set closed forwards, or None for the formula and the sets closed backwards.
Way = Closure | None


def check_certificate(question: Question, certificate: Certificate, budget: Budget) -> None:
    check_as_named(certificate, question.condition, budget)


def check_as_named(certificate: Certificate, condition: Condition | None, budget: Budget) -> None:
    """`condition` is the certificate's `where`, read. The budget is told of the boards checked."""
    pattern = certificate.position
    question = Question(certificate.rules, pattern, condition, certificate.start)
    if condition and condition.is_about_matches:
        from malpy.checker.matches.proofs import check_rounds  # few questions need it

        check_rounds(question, certificate, Ledger(budget), partial(check_as_named, budget=budget))
        return
    cases = question.cases()
    treated = [*certificate.counting, *(n for closure in certificate.closures for n in closure.players)]
    counts = sorted({case.players for case in cases})
    if not set(treated) <= set(counts):
        raise invalid("player_counts", needed=tuple(counts))
    examination = Examination(certificate, budget)
    for case in cases:
        try:
            examination.rule_out(case)
        except InvalidError:
            is_usual = case.seats == usual_seats(case.players)
            if certificate.format > 1 or pattern.seats_given or pattern.mover or is_usual:
                raise
            raise unconfirmed("usual_draw_only", players=case.players, seats="".join(case.seats)) from None


class Examination:
    def __init__(self, certificate: Certificate, budget: Budget) -> None:
        self.certificate, self.rules, self.budget = certificate, certificate.rules, budget
        self._listings: dict[tuple[int, ...], Listing] = {}
        self._found_closed: set[object] = set()
        self._boards_checked = 0

    def rule_out(self, case: Case) -> None:
        if faults(case.pattern, case.seats, self.rules, case.start):
            return
        if case.players in self.certificate.counting:
            raise invalid("counts_fit", players=case.players)
        if failure := _first_failure([partial(self.follow, way, case) for way in self.ways(case)]):
            raise failure

    def ways(self, case: Case) -> list[Way]:
        """Any one of them is enough."""
        closures = [closure for closure in self.certificate.closures if closure.serves(case.seats)]
        ways: list[Way] = [closure for closure in closures if closure.forwards]
        if not self.certificate.goal and (not ways or len(ways) < len(closures)):
            ways.append(None)
        return ways

    def follow(self, way: Way, case: Case) -> None:
        if way is None:
            self._rule_out_backwards(case)
        elif way.jumps_only:
            check_shut_in(way, case, self._tick)
        elif self.certificate.goal:
            self._rule_out_goal(Enclosure(way, self.rules, case.seats, case.start))
        else:
            self._rule_out_forwards(Enclosure(way, self.rules, case.seats, case.start), case)

    def _rule_out_forwards(self, enclosure: Enclosure, case: Case) -> None:
        enclosure.check(Wanted(case, enclosure.judge, self.budget), self._tick)
        if least := [(sign, fewest) for sign, fewest in enclosure.least if fewest > _fewest(sign, case)]:
            left = _remaining(case)
            if position := left.propose(self.budget, left.has_fewer(least)):
                raise invalid("below_least", position=position)

    def _rule_out_goal(self, enclosure: Enclosure) -> None:
        if enclosure.least:
            raise invalid("bad_part", part="least")
        enclosure.check(None, self._tick)
        situations = Situations(enclosure, self._tick)
        if self.certificate.goal == "loop":
            if (board := situations.board_on_a_loop()) is not None:
                raise invalid("has_loop", board=board)
            return
        situations.require_none_dead()
        if self.rules.repetition and situations.board_on_a_loop() is not None:
            raise unconfirmed("history_matters")

    def _rule_out_backwards(self, case: Case) -> None:
        sets = self.unreachable(case)
        for unreachable in sets:
            if unreachable.kind not in self._found_closed:
                unreachable.check_closed(self._tick)
                self._found_closed.add(unreachable.kind)
            for end in unreachable.listing.ends:
                self._tick()
                unreachable.check_end(end)
        failure = _first_failure([partial(each.check_covers, case.pattern) for each in sets])
        if failure and sets and case.condition is None and not any(each.listing.ends for each in sets):
            raise failure
        if failure:
            left = _remaining(case)
            for unreachable in sets:
                left.exclude_all(unreachable)
            if position := left.propose(self.budget):
                raise invalid("position_left", position=position)

    def unreachable(self, case: Case) -> list[Unreachable]:
        """By the backward closures that serve this case, joined where they show the same colours."""
        closures = self.certificate.closures
        alike: dict[frozenset[str], tuple[int, ...]] = {}
        for number, closure in enumerate(closures):
            if closure.serves(case.seats) and not closure.forwards:
                colours = frozenset(closure.colours)
                alike[colours] = (*alike.get(colours, ()), number)
        for numbers in set(alike.values()) - self._listings.keys():
            self._listings[numbers] = Listing([closures[n] for n in numbers], self.rules.layout)
        return [
            Unreachable(self._listings[each], self.rules, case.seats, case.start) for each in alike.values()
        ]

    @cached_property
    def _boards(self) -> int:
        return sum(len(closure.boards) + len(closure.ends) for closure in self.certificate.closures)

    def _tick(self) -> None:
        self._boards_checked += 1
        if self._boards_checked % _BOARDS_A_REPORT == 0:
            self.budget.check()
            self.budget.report(min(self._boards_checked, self._boards), self._boards)


def _fewest(sign: Token, case: Case) -> int:
    """How many monkeys of this sign the wanted position has at least, by counting alone."""
    if sign is Token.FACE_DOWN:
        return min(
            totals.monkeys for totals in allowed_totals(case.pattern, case.seats, case.rules, case.start)
        )
    return case.pattern.board.count(sign)


def _remaining(case: Case) -> "Remaining":
    from malpy.checker.formula import Remaining  # only now, since most certificates need no formula

    return Remaining(case)


def _first_failure(ways: list[Callable[[], None]]) -> InvalidError | None:
    """None if any one of these ways succeeds."""
    failures = []
    for way in ways:
        try:
            way()
        except InvalidError as failure:
            failures.append(failure)
        else:
            return None
    return failures[0] if failures else invalid("bad_part", part="closures")
