"""Is this position possible? Counting first, then a search for each player count that is left."""

import time
from collections.abc import Mapping
from dataclasses import replace

from malpy.checker.certificate import Certificate
from malpy.deduction.counting import allowed_totals, assume, candidate_seats, faults
from malpy.model.position import Pattern, Seats
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_pattern
from malpy.notation.rule_files import load_rules
from malpy.reach import proof
from malpy.reach.answer import Answer, Verdict
from malpy.reach.decision import decide
from malpy.reach.question import Question
from malpy.reach.search import BackwardSearch, OutOfBudgetError
from malpy.reach.shortest import shortened
from malpy.reach.witness import game_from
from malpy.support.arguments import as_seconds
from malpy.support.errors import Reason
from malpy.support.messages import message

DEFAULT_TIMEOUT = 30.0


def possible(
    position: PositionLike,
    rules: RulesLike = "standard",
    *,
    timeout: float = DEFAULT_TIMEOUT,
    shortest: bool = False,
) -> Answer:
    """Whether a game can reach the position or pattern. Words that are left out may have any value."""
    rules = load_rules(rules)
    pattern = as_pattern(position, rules)
    deadline = time.monotonic() + as_seconds(timeout)
    counted = {seats: faults(pattern, seats, rules) for seats in candidate_seats(pattern, rules)}
    questions = [Question(pattern, seats, rules) for seats, found in counted.items() if not found]
    exhausted: dict[BackwardSearch, list[Question]] = {}
    for group in (groups := _alike(questions)):
        # An even share of the time left, so that one hard player count cannot starve an easy one.
        now = time.monotonic()
        share = now + (deadline - now) / (len(groups) - groups.index(group))
        for question in group:
            try:
                outcome = decide(question, share)
            except OutOfBudgetError:
                continue
            if not isinstance(outcome, BackwardSearch):
                answer = Answer(Verdict.POSSIBLE, pattern, rules, game_from(outcome, question))
                return shortened(answer, questions, deadline) if shortest else answer
            if outcome.players == 1:  # the turn played no part, so it holds for the whole group
                exhausted[outcome] = group
                break
            exhausted[outcome] = [question]
    if sum(map(len, exhausted.values())) == len(questions) and proof.fits_a_certificate(exhausted):
        return _impossible(pattern, rules, counted, exhausted)
    return Answer(Verdict.UNKNOWN, pattern, rules)


def _alike(questions: list[Question]) -> list[list[Question]]:
    """Groups of player counts that, the turn aside, ask for the same face-down boards."""
    groups: dict[object, list[Question]] = {}
    for question in questions:
        totals = allowed_totals(question.pattern, question.seats, question.rules)
        groups.setdefault((question.backwards.placed, *totals), []).append(question)
    return list(groups.values())


def _impossible(
    pattern: Pattern,
    rules: Rules,
    counted: Mapping[Seats, list[Reason]],
    exhausted: Mapping[BackwardSearch, list[Question]],
) -> Answer:
    miscounted = {seats: found for seats, found in counted.items() if found}
    closures = (proof.closure(search, tuple(q.players for q in group)) for search, group in exhausted.items())
    certificate = Certificate(pattern, rules, tuple(map(len, miscounted)), tuple(closures))
    reasons: list[Reason] = []
    for search, group in exhausted.items():
        found = list(proof.reasons(search, group[0]))
        if len(exhausted) > 1:
            players = tuple(question.players for question in group)
            found = [
                replace(r, message=message("possible.with_players", players=players, text=r.message))
                for r in found
            ]
        reasons += found
    reasons += _counting_reasons(miscounted, None if exhausted else assume(pattern, rules).seats)
    highlight = tuple(proof.fields_at_stake(next(iter(exhausted)))) if exhausted else ()
    return Answer(Verdict.IMPOSSIBLE, pattern, rules, None, tuple(reasons), certificate, highlight)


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
        counts = sorted(str(dict(reason.message.facts).get("players")) for reason in (first, *others))
        said = dict(first.message.facts) | {"players": message("possible.counts", players=tuple(counts))}
        merged.append(Reason(first.rule, message(first.message.key, **said)) if others else first)
    return merged
