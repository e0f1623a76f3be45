"""Joins the seatings' proofs into one no: its certificate, and its reasons."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from malpy.checker.certificate import BOARDS_LIMIT, CLOSED_SETS_LIMIT, Certificate, Closure
from malpy.checker.question import Question
from malpy.deduction.counting import assume
from malpy.model.position import Seats, usual_seats
from malpy.model.rules import PLAYER_COUNTS
from malpy.reach.answer import Answer, Verdict
from malpy.reach.seating import Seating, seatings_of
from malpy.reach.standing import Proof
from malpy.support.errors import Reason
from malpy.support.messages import message

_Shared = TypeVar("_Shared")


def refutation(
    question: Question, counted: Mapping[Seating, list[Reason]], proofs: Mapping[Seating, Proof]
) -> Answer:
    """`counted` has the seatings that fail by counting. A proof too large to be checked is no answer."""
    pattern, rules = question.sought, question.rules
    closures = tuple(
        replace(closure, players=players)
        for closure, players in _with_players(
            (replace(closure, players=()), seating)
            for seating, proof in proofs.items()
            for closure in proof.closures
        ).items()
    )
    if not fits_a_certificate(closures):
        return Answer.to(question, Verdict.UNKNOWN)
    # A player count fails by counting only if every draw of it does.
    others = {seating.players for seating in seatings_of(question) if seating not in counted}
    miscounted = {seating.seats: found for seating, found in counted.items() if seating.players not in others}
    counting = tuple(sorted(set(map(len, miscounted))))
    certificate = Certificate(pattern, rules, counting, closures, question.where, question.start)
    explained = _with_players((proof.reasons, seating) for seating, proof in proofs.items())
    reasons = [
        replace(r, message=message("possible.with_players", players=players, text=r.message))
        if len(explained) > 1
        else r
        for found, players in explained.items()
        for r in found
    ]
    if others and not proofs:
        reasons.append(_why_not_the_players(question))
    likeliest = None if others else next(iter(miscounted)) if question.start else assume(pattern, rules).seats
    reasons += _counting_reasons(miscounted, likeliest)
    highlight = next((proof.highlight for proof in proofs.values()), ())
    found = Answer.to(question, Verdict.IMPOSSIBLE)
    return replace(found, reasons=tuple(reasons), certificate=certificate, highlight=highlight)


def _why_not_the_players(question: Question) -> Reason:
    """For a condition that fails before any board is looked at."""
    unlimited = (replace(seatings_of(question)[0], seats=usual_seats(players)) for players in PLAYER_COUNTS)
    if needed := tuple(seating.players for seating in unlimited if seating.has_the_players()):
        return Reason("troops", message("possible.other_players", players=needed))
    return Reason("troops", message("possible.never_true"))


def fits_a_certificate(closures: tuple[Closure, ...]) -> bool:
    boards = sum(len(closure.boards) + len(closure.ends) for closure in closures)
    return boards <= BOARDS_LIMIT and sum(len(each.closed_fields) for each in closures) <= CLOSED_SETS_LIMIT


def _with_players(pairs: Iterable[tuple[_Shared, Seating]]) -> dict[_Shared, tuple[int, ...]]:
    """Each thing once, with the player counts that it came with."""
    counts: dict[_Shared, set[int]] = {}
    for shared, seating in pairs:
        counts.setdefault(shared, set()).add(seating.players)
    return {shared: tuple(sorted(players)) for shared, players in counts.items()}


def _counting_reasons(miscounted: Mapping[Seats, list[Reason]], likeliest: Seats | None) -> list[Reason]:
    """Every fault for the likeliest player count, and one for each count that those do not rule out."""
    reasons = list(miscounted[likeliest]) if likeliest else []
    for found in miscounted.values():
        if not set(found) & set(reasons):
            reasons.append(found[0])
    return _merged(reasons)


def _merged(reasons: list[Reason]) -> list[Reason]:
    """Sentences that differ only in the number of players become one."""
    alike: dict[object, list[Reason]] = {}
    for reason in reasons:
        facts = tuple(fact for fact in reason.message.facts if fact[0] != "players")
        alike.setdefault((reason.message.key, facts), []).append(reason)
    merged = []
    for first, *others in alike.values():
        counts = sorted({str(dict(reason.message.facts).get("players")) for reason in (first, *others)})
        said = dict(first.message.facts) | {"players": message("possible.counts", players=tuple(counts))}
        merged.append(Reason(first.rule, message(first.message.key, **said)) if others else first)
    return merged
