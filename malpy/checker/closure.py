"""Checks a certificate: for every draw of the leaders, counting or a closure must rule the position out."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from malpy.checker.backwards import ClosedBackwards, Listing
from malpy.checker.certificate import QUESTION_KEYS, Certificate, Closure, wording
from malpy.checker.entries import HIDDEN
from malpy.checker.forwards import ClosedForwards
from malpy.checker.goals import check_goal
from malpy.checker.objections import InvalidError, invalid, unconfirmed
from malpy.checker.question import Case, Question
from malpy.checker.shut_in import check_shut_in
from malpy.checker.wanted import Wanted
from malpy.model.position import usual_seats
from malpy.support.budget import Budget
from malpy.support.messages import excerpt

_BOARDS_A_REPORT = 4096

# A way to rule a case out: a set closed forwards, or None for the formula and the sets closed backwards.
Way = Closure | None


def check_certificate(question: Question, certificate: Certificate, budget: Budget) -> None:
    """Raises `InvalidError` unless it proves that this very question has no game."""
    if certificate.is_edited:
        raise invalid("edited")
    for key, given, asked in zip(QUESTION_KEYS, certificate.asked, wording(question), strict=True):
        if given != asked:
            raise invalid(f"other_{key}", given=excerpt(given or "-", 200))
    if certificate.rules != question.rules:
        raise invalid("other_rules")
    if question.is_about_matches:
        from malpy.checker.matches.proofs import check_rounds  # few questions need it
        from malpy.smt.obligations import Ledger

        check_rounds(question, certificate, Ledger(budget), partial(check_certificate, budget=budget))
        return
    cases, pattern = question.cases(), question.sought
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
    """The budget is told of the boards checked."""

    def __init__(self, certificate: Certificate, budget: Budget) -> None:
        self.certificate, self.budget = certificate, budget
        self._listing = cache(lambda closures: Listing(closures, certificate.rules.layout))
        self._found_closed: set[object] = set()
        self._boards_checked = 0

    def rule_out(self, case: Case) -> None:
        if case.faults:
            return
        if case.players in self.certificate.counting:
            raise invalid("counts_fit", players=case.players)
        _require_any(partial(self.follow, way, case) for way in self.ways(case))

    def ways(self, case: Case) -> list[Way]:
        """Any one of them is enough."""
        closures = [closure for closure in self.certificate.closures if closure.serves(case.seats)]
        ways: list[Way] = [closure for closure in closures if closure.direction != "backwards"]
        if not case.goal and (not ways or len(ways) < len(closures)):
            ways.append(None)
        return ways

    def follow(self, way: Way, case: Case) -> None:
        if way is None:
            self._rule_out_backwards(case)
        elif way.direction == "jumps":
            check_shut_in(way, case, self._tick)
        elif case.goal:
            check_goal(ClosedForwards(way, case), self._tick)
        else:
            self._rule_out_forwards(ClosedForwards(way, case), case)

    def _rule_out_forwards(self, closed: ClosedForwards, case: Case) -> None:
        closed.check(Wanted(closed.judge, self.budget), self._tick)
        # No board below `least` may be wanted. Where counting does not show that, the formula must.
        counted = {HIDDEN: min((totals.monkeys for totals in case.totals), default=0)}
        shown = case.pattern.board.count
        if least := [(sign, n) for sign, n in closed.least if n > counted.get(sign, shown(sign))]:
            from malpy.checker.formula import Remaining  # only now, since most certificates need no formula

            left = Remaining(case)
            if position := left.propose(self.budget, left.has_fewer(least)):
                raise invalid("below_least", position=position)

    def _rule_out_backwards(self, case: Case) -> None:
        sets = self.closed_backwards(case)
        for closed in sets:
            if closed.kind not in self._found_closed:
                closed.check_closed(self._tick)
                self._found_closed.add(closed.kind)
            for end in closed.listing.ends:
                self._tick()
                closed.check_end(end)
        try:
            _require_any(closed.check_covers_the_pattern for closed in sets)
        except InvalidError:
            if sets and case.condition is None and not any(closed.listing.ends for closed in sets):
                raise
            from malpy.checker.formula import Remaining

            left = Remaining(case)
            for closed in sets:
                left.exclude_all(closed)
            if position := left.propose(self.budget):
                raise invalid("position_left", position=position) from None

    def closed_backwards(self, case: Case) -> list[ClosedBackwards]:
        """The backward closures that serve this case, joined where they show the same colours."""
        alike: dict[frozenset[str], list[Closure]] = {}
        for closure in self.certificate.closures:
            if closure.serves(case.seats) and closure.direction == "backwards":
                alike.setdefault(frozenset(closure.colours), []).append(closure)
        return [ClosedBackwards(self._listing(tuple(closures)), case) for closures in alike.values()]

    def _tick(self) -> None:
        self._boards_checked += 1
        if self._boards_checked % _BOARDS_A_REPORT == 0:
            self.budget.check()
            self.budget.report(min(self._boards_checked, self.certificate.boards), self.certificate.boards)


def _require_any(checks: Iterable[Callable[[], None]]) -> None:
    """If none of them passes, the first one's objection stands."""
    failures = []
    for check in checks:
        try:
            return check()
        except InvalidError as failure:
            failures.append(failure)
    raise failures[0] if failures else invalid("bad_part", part="closures")
