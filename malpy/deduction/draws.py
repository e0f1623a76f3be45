"""The draws of the leaders that a pattern leaves open, and the one that is assumed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from malpy.board.tokens import Token
from malpy.deduction.counting import faults, piece_faults
from malpy.model.placement import all_draws, leader_tokens
from malpy.model.position import Last, Pattern, Position, Seats, usual_seats
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.model.traits import Trait


def _player_counts(pattern: Pattern, rules: Rules) -> list[int]:
    """Those that the words leave open. Words that need more players than the rules have are refused."""
    fitting = [
        players
        for players in ((pattern.players,) if pattern.players else PLAYER_COUNTS)
        if players >= (pattern.turn or 1) and pattern.mover in (None, *leader_tokens(players))
    ] or [pattern.players or max(PLAYER_COUNTS)]
    rules.require_players(fitting[0])
    return [players for players in fitting if players in rules.player_counts]


def allowed_draws(pattern: Pattern, rules: Rules) -> Iterator[Seats]:
    """Every draw that the words allow: fewest players first, and of each count the usual draw first."""
    for players in _player_counts(pattern, rules):
        if pattern.seats and pattern.seats_given:
            yield pattern.seats
        else:
            yield from filter(pattern.allows_draw, all_draws(players))


def unlike_draws(
    draws: Iterable[Seats], rules: Rules, patterns: Sequence[Pattern], named: Collection[Token] = ()
) -> list[Seats]:
    """The first of each set of draws that the rules and the patterns cannot tell apart.

    Colours that no pattern shows, and that neither the rules nor `named` name, can stand in for each other.
    """
    seen = rules.named_colours.union(named, *(pattern.board.sets for pattern in patterns))
    in_order, first = seats_matter(rules), dict[object, Seats]()
    for seats in draws:
        places = tuple(colour if colour in seen else None for colour in seats)
        words = ((pattern.allows_draw(seats), pattern.turn_under(seats)) for pattern in patterns)
        first.setdefault((len(seats), places if in_order else frozenset(places) - {None}, *words), seats)
    return list(first.values())


def candidate_seats(pattern: Pattern, rules: Rules) -> list[Seats]:
    """One draw for each player count and each seat of the mover that the words leave open."""
    if not (pattern.seats_given or pattern.mover):
        return [usual_seats(players) for players in _player_counts(pattern, rules)]
    first: dict[object, Seats] = {}
    for seats in allowed_draws(pattern, rules):
        first.setdefault((len(seats), pattern.turn_under(seats)), seats)
    return list(first.values())


@lru_cache(maxsize=64)
def seats_matter(rules: Rules) -> bool:
    """Whether a round depends on which seat has which colour, and not only on which colours have an owner."""
    by_seat = any(clause.uses("own", "escaped_own") for clause in (*rules.forbid, *rules.grey_on))
    return by_seat or not rules.has(Trait.PRINTED_WIN)


def every_draw(pattern: Pattern, rules: Rules, named: Collection[Token] = ()) -> list[Seats]:
    """The draws for which a no must hold, in the order of `allowed_draws`."""
    draws: Iterable[Seats] = allowed_draws(pattern, rules)
    if not (seats_matter(rules) or pattern.seats_given or pattern.mover):  # far fewer to go through
        draws = (s for n in _player_counts(pattern, rules) for s in combinations(leader_tokens(n), n))
    return unlike_draws(draws, rules, [pattern], named)


def assume(pattern: Pattern, rules: Rules) -> Position:
    """Fill in missing words: the fewest players that fit, the usual draw, seat 1 to move, and no ban."""

    def misfit(seats: Seats) -> tuple[int, bool]:
        return len(list(piece_faults(pattern, seats, rules))), bool(faults(pattern, seats, rules))

    candidates = candidate_seats(pattern, rules)
    seats = min(candidates, key=misfit) if len(candidates) > 1 else candidates[0]
    return Position(pattern.board, seats, pattern.turn_under(seats) or 1, pattern.last or Last.NONE)
