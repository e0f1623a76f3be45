"""Is this position possible? Counting first, then a search for each player count that is left."""

from collections.abc import Mapping
from dataclasses import replace

from malpy.checker.certificate import Certificate
from malpy.deduction.counting import allowed_totals, assume, every_draw, faults
from malpy.model.placement import leader_tokens
from malpy.model.position import Pattern, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_pattern
from malpy.notation.rule_files import load_rules
from malpy.reach import proof
from malpy.reach.answer import Answer, Verdict
from malpy.reach.decision import decide
from malpy.reach.search import BackwardSearch
from malpy.reach.seating import Seating
from malpy.reach.shortest import shortened
from malpy.reach.witness import game_from
from malpy.support.arguments import as_seconds
from malpy.support.budget import Budget, OutOfBudgetError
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
    if isinstance(position, Position) and len(leader_tokens(position.players)) > position.players:
        pattern = replace(pattern, seats_given=True)  # only then does the draw make a difference
    budget = Budget(as_seconds(timeout))
    draws = sorted(every_draw(pattern, rules), key=lambda seats: seats != usual_seats(len(seats)))
    counted = {seats: faults(pattern, seats, rules) for seats in draws}
    seatings = [Seating(pattern, seats, rules) for seats, found in counted.items() if not found]
    exhausted: dict[BackwardSearch, list[Seating]] = {}
    for group in (groups := _alike(seatings)):
        # An even share of the time left, so that one hard player count cannot starve an easy one.
        share = budget.share(1 / (len(groups) - groups.index(group)))
        for seating in group:
            try:
                outcome = decide(seating, share)
            except OutOfBudgetError:
                continue
            if not isinstance(outcome, BackwardSearch):
                answer = Answer(Verdict.POSSIBLE, pattern, rules, game_from(outcome, seating))
                return shortened(answer, seatings, budget) if shortest else answer
            if outcome.players == 1:  # the turn played no part, so it holds for the whole group
                exhausted[outcome] = group
                break
            exhausted[outcome] = [seating]
    if sum(map(len, exhausted.values())) == len(seatings) and proof.fits_a_certificate(exhausted):
        return _impossible(pattern, rules, counted, exhausted)
    return Answer(Verdict.UNKNOWN, pattern, rules)


def _alike(seatings: list[Seating]) -> list[list[Seating]]:
    """Groups of player counts that, the turn aside, ask for the same face-down boards."""
    groups: dict[object, list[Seating]] = {}
    for seating in seatings:
        totals = allowed_totals(seating.pattern, seating.seats, seating.rules)
        groups.setdefault((seating.backwards.placed, *totals), []).append(seating)
    return list(groups.values())


def _impossible(
    pattern: Pattern,
    rules: Rules,
    counted: Mapping[Seats, list[Reason]],
    exhausted: Mapping[BackwardSearch, list[Seating]],
) -> Answer:
    counts = {search: tuple(sorted({each.players for each in group})) for search, group in exhausted.items()}
    searched = {players for each in counts.values() for players in each}
    miscounted = {seats: found for seats, found in counted.items() if len(seats) not in searched}
    closures = tuple(proof.closure(search, players) for search, players in counts.items())
    certificate = Certificate(pattern, rules, tuple(sorted({len(seats) for seats in miscounted})), closures)
    reasons: list[Reason] = []
    for search, group in exhausted.items():
        found = list(proof.reasons(search, group[0]))
        if len(exhausted) > 1:
            players = counts[search]
            found = [
                replace(r, message=message("possible.with_players", players=players, text=r.message))
                for r in found
            ]
        reasons += (reason for reason in found if reason not in reasons)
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
        counts = sorted({str(dict(reason.message.facts).get("players")) for reason in (first, *others)})
        said = dict(first.message.facts) | {"players": message("possible.counts", players=tuple(counts))}
        merged.append(Reason(first.rule, message(first.message.key, **said)) if others else first)
    return merged
