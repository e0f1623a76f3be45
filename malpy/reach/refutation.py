"""Joins the proofs for a question's cases into one no: its certificate, and its reasons."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from malpy.checker.certificate import Certificate
from malpy.checker.question import Case, Question
from malpy.deduction.draws import assume
from malpy.model.position import Seats, usual_seats
from malpy.model.rules import PLAYER_COUNTS
from malpy.reach.answer import Answer, Verdict
from malpy.reach.cases import has_the_players
from malpy.reach.inquiry import Inquiry, Proof
from malpy.support.errors import Reason
from malpy.support.messages import message

_Shared = TypeVar("_Shared")


def refutation(question: Question, cases: list[Case], inquiries: list[Inquiry]) -> Answer:
    """Each case fails by counting, by its number of players, or by its inquiry.

    There is no certificate if an inquiry has no proof to show, or if the proofs are too large to be checked.
    """
    found = Answer.to(question, Verdict.IMPOSSIBLE)
    proofs = [(inquiry.proof(), inquiry.case.players) for inquiry in inquiries if inquiry.proof]
    shared = _with_players((replace(proof.closure, players=()), n) for proof, n in proofs if proof.closure)
    closures = tuple(replace(closure, players=players) for closure, players in shared.items())
    # A player count fails by counting only if every draw of it does.
    counted = [(case, case.faults) for case in cases]
    others = {case.players for case, broken in counted if not broken}
    faults = {case.seats: broken for case, broken in counted if case.players not in others}
    counting = tuple(sorted(set(map(len, faults))))
    certificate = Certificate.of(question, counting, closures)
    if len(proofs) < len(inquiries) or certificate.is_too_large:
        return found
    if proofs:
        reasons = _reasons_by_players(proofs)
    elif others:
        reasons = [_why_not_the_players(cases[0])]
    else:
        likeliest = cases[0].seats if question.start else assume(question.sought, question.rules).seats
        reasons = _counting_reasons(faults, likeliest)
    highlight = proofs[0][0].highlight if proofs else ()
    return replace(found, reasons=tuple(reasons), certificate=certificate, highlight=highlight)


def _reasons_by_players(proofs: list[tuple[Proof, int]]) -> list[Reason]:
    """Of each player count, the first draw explains the no."""
    first = {players: proof.reasons for proof, players in reversed(proofs)}
    explained = _with_players((first[players], players) for players in sorted(first))
    if len(explained) == 1:
        return list(*explained)
    return [
        replace(reason, message=message("reasons.with_players", players=players, text=reason.message))
        for reasons, players in explained.items()
        for reason in reasons
    ]


def _why_not_the_players(case: Case) -> Reason:
    """For a condition that fails before any board is looked at."""
    if needed := tuple(n for n in PLAYER_COUNTS if has_the_players(replace(case, seats=usual_seats(n)))):
        return Reason("troops", message("reasons.other_players", players=needed))
    return Reason("troops", message("reasons.never_true"))


def _with_players(pairs: Iterable[tuple[_Shared, int]]) -> dict[_Shared, tuple[int, ...]]:
    """Each thing once, with the player counts that it came with."""
    counts: dict[_Shared, set[int]] = {}
    for shared, players in pairs:
        counts.setdefault(shared, set()).add(players)
    return {shared: tuple(sorted(players)) for shared, players in counts.items()}


def _counting_reasons(miscounted: Mapping[Seats, list[Reason]], likeliest: Seats) -> list[Reason]:
    """Every fault for the likeliest player count, and one for each count that those do not rule out."""
    reasons = list(miscounted.get(likeliest, ()))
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
        said = dict(first.message.facts) | {"players": message("reasons.counts", players=tuple(counts))}
        merged.append(Reason(first.rule, message(first.message.key, **said)) if others else first)
    return merged
