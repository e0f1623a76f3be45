"""Checks a certificate: for every draw of the leaders, counting or a closure must rule the position out."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from malpy.checker.backwards import Listing, Unreachable
from malpy.checker.certificate import Certificate, Closure, InvalidError, invalid, unconfirmed
from malpy.checker.forwards import Enclosure
from malpy.checker.goals import Situations
from malpy.checker.grid import grid_of
from malpy.checker.question import Case, Question
from malpy.checker.shut_in import check_shut_in
from malpy.checker.wanted import Wanted
from malpy.conditions.condition import Condition
from malpy.deduction.counting import allowed_totals, faults
from malpy.model.board import Token
from malpy.model.position import Seats, usual_seats
from malpy.smt.obligations import Ledger
from malpy.support.budget import Budget

if TYPE_CHECKING:
    from malpy.checker.formula import Remaining

_BOARDS_A_REPORT = 4096


def check_certificate(certificate: Certificate, condition: Condition | None, budget: Budget) -> None:
    """`condition` is the certificate's `where`, read. The budget is told of the boards checked."""
    pattern = certificate.position
    question = Question(certificate.rules, pattern, condition, certificate.start)
    if condition and condition.is_about_matches:
        from malpy.checker.matches.proofs import check_rounds  # few questions need it

        check_rounds(question, certificate, Ledger(budget), partial(check_certificate, budget=budget))
        return
    cases = question.cases()
    treated = [*certificate.counting, *(n for closure in certificate.closures for n in closure.players)]
    counts = sorted({case.players for case in cases})
    # With a condition, the formula may need no closure to rule a player count out.
    if not set(treated) <= set(counts) or (condition is None and set(treated) != set(counts)):
        raise invalid("player_counts", needed=tuple(counts))
    examination = Examination(certificate, condition, budget)
    for case in cases:
        try:
            examination.rule_out(case)
        except InvalidError:
            is_usual = case.seats == usual_seats(case.players)
            if certificate.format > 1 or pattern.seats_given or pattern.mover or is_usual:
                raise
            raise unconfirmed("usual_draw_only", players=case.players, seats="".join(case.seats)) from None


class Examination:
    def __init__(self, certificate: Certificate, condition: Condition | None, budget: Budget) -> None:
        self.certificate, self.condition, self.budget = certificate, condition, budget
        self.rules = certificate.rules
        self._listings: dict[tuple[int, ...], Listing] = {}
        self._found_closed: set[object] = set()
        self._boards_checked = 0

    def rule_out(self, case: Case) -> None:
        self.pattern, self.start, seats = case.pattern, case.start, case.seats
        players, closures = len(seats), self.certificate.closures
        if faults(self.pattern, seats, self.rules, self.start):
            return
        if players in self.certificate.counting:
            raise invalid("counts_fit", players=players)
        ways: list[Callable[[], None]] = [
            partial(self._rule_out_forwards, closure, seats)
            for closure in closures
            if closure.forwards and players in closure.players
        ]
        if not self.certificate.goal and (
            not ways or any(not closure.forwards and players in closure.players for closure in closures)
        ):
            ways.append(partial(self._rule_out_backwards, seats))
        if failure := _first_failure(ways):
            raise failure

    def _rule_out_forwards(self, closure: Closure, seats: Seats) -> None:
        if closure.jumps_only:
            check_shut_in(closure, self.condition, self.rules, self.start, self._tick)
            return
        enclosure = Enclosure(closure, self.rules, seats, self.start)
        if self.certificate.goal:
            self._rule_out_goal(enclosure)
            return
        wanted = Wanted(self.pattern, self.condition, enclosure.mover, seats, self.start, self.budget)
        enclosure.check(wanted, self._tick)
        if least := [(sign, fewest) for sign, fewest in closure.least if fewest > self._fewest(sign, seats)]:
            left = self._remaining(seats)
            if position := left.counterexample(self.budget, left.has_fewer(least)):
                raise invalid("below_least", position=position)

    def _fewest(self, sign: str, seats: Seats) -> int:
        """How many monkeys of this sign the wanted position has at least, by counting alone."""
        if sign == Token.FACE_DOWN:
            return min(
                totals.monkeys for totals in allowed_totals(self.pattern, seats, self.rules, self.start)
            )
        return self.pattern.board.count(Token(sign))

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

    def _rule_out_backwards(self, seats: Seats) -> None:
        sets = [Unreachable(listing, self.rules, seats, self.start) for listing in self._listed(len(seats))]
        for unreachable in sets:
            if unreachable.kind not in self._found_closed:
                unreachable.check_closed(self._tick)
                self._found_closed.add(unreachable.kind)
            for end in unreachable.listing.ends:
                self._tick()
                unreachable.check_end(end)
        failure = _first_failure([partial(each.check_covers, self.pattern) for each in sets])
        if failure and self.condition is None and not any(each.listing.ends for each in sets):
            raise failure
        if failure:
            left = self._remaining(seats)
            for unreachable in sets:
                left.exclude_all(unreachable)
            if position := left.counterexample(self.budget):
                raise invalid("position_left", position=position)

    def _listed(self, players: int) -> list[Listing]:
        """The backward closures of this player count, joined where they show the same colours."""
        closures = self.certificate.closures
        alike: dict[frozenset[str], tuple[int, ...]] = {}
        for number, closure in enumerate(closures):
            if players in closure.players and not closure.forwards:
                colours = frozenset(closure.colours)
                alike[colours] = (*alike.get(colours, ()), number)
        for numbers in set(alike.values()) - self._listings.keys():
            self._listings[numbers] = Listing([closures[n] for n in numbers], grid_of(self.rules.layout))
        return [self._listings[numbers] for numbers in alike.values()]

    def _remaining(self, seats: Seats) -> "Remaining":
        from malpy.checker.formula import Remaining  # only now, since it loads the solver

        return Remaining(self.pattern, self.condition, seats, self.rules, self.start)

    @cached_property
    def _boards(self) -> int:
        return sum(len(closure.boards) + len(closure.ends) for closure in self.certificate.closures)

    def _tick(self) -> None:
        self._boards_checked += 1
        if self._boards_checked % _BOARDS_A_REPORT == 0:
            self.budget.check()
            self.budget.report(min(self._boards_checked, self._boards), self._boards)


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
