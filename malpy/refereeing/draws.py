"""Who plays, where a record leaves that out: the draws that it may have been played with."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.deduction.counting import piece_faults
from malpy.deduction.draws import allowed_draws, assume
from malpy.deduction.notes import plain_faults
from malpy.model.move import Escape, Jump, Place
from malpy.model.placement import deal
from malpy.model.position import Pattern, Seats
from malpy.model.record import Record, RecordedRound
from malpy.model.rules import Rules


def likely_draws(record: Record) -> list[Seats]:
    """Never empty. Those that fit the first round's colours best, fewest players and the usual draw first.

    Of draws that differ only in colours that the record never names, one stands for all.
    """
    played, rules = record.rounds[0], record.rules
    if played.seats:
        return [played.seats]
    counts = (each.players for each in record.rounds if each.players in rules.player_counts)
    told = played.players or next(counts, None)
    given = played.start or Pattern(rules.layout.bare_board())
    if told and not given.seats and (played.players or not played.start):
        given = replace(given, seats=COLOURS[:told])
    named = {given.mover, *_colours_named(record)}
    shown = frozenset(given.board.values())
    kinds: dict[object, Seats] = {}
    for seats in allowed_draws(given, rules):
        kind = tuple(colour if colour in named else None for colour in seats), shown.intersection(seats)
        kinds.setdefault(kind, seats)
    draws = list(kinds.values())
    if played.start:
        # Another draw must explain the board at least as well as the one that `moves` would take.
        first = assume(given, rules).seats
        fitting = (seats for seats in draws if _misfit(given, seats, rules) <= _misfit(given, first, rules))
        draws = list(dict.fromkeys([first, *fitting]))
    if len(draws) == 1:
        return draws
    fits = {seats: _steps_that_fit(played, seats, rules) for seats in draws}
    by_count = {n: max(fit for seats, fit in fits.items() if len(seats) == n) for n in {*map(len, draws)}}
    return [seats for seats in draws if fits[seats] == by_count[len(seats)]]


def _misfit(start: Pattern, seats: Seats, rules: Rules) -> tuple[bool, bool]:
    return any(piece_faults(start, seats, rules)), bool(plain_faults(start, seats, rules))


def _colours_named(record: Record) -> Iterator[object]:
    for played in record.rounds:
        yield from (*(played.seats or ()), played.next_mover, played.start and played.start.mover)
        for step in played.steps:
            if step.mover or step.shown or type(step.action) is Place:
                yield from (step.mover, step.shown, getattr(step.action, "colour", None))


def _steps_that_fit(played: RecordedRound, seats: Seats, rules: Rules) -> int:
    """How many steps come before the first whose colour contradicts this draw.

    It only follows who holds and who placed which monkey, which is far quicker than playing every draw.
    """
    hands = [Counter(hand) for hand in deal(rules, seats, 1)]
    dealt = 0 if played.start else len(seats) * rules.troop(len(seats))
    placed_by: dict[Field, int | None] = {}
    seat = (played.start.turn_under(seats) or 1) - 1 if played.start else 0
    for n, (action, _, shown, mover, _) in enumerate(played.steps):
        is_ownerless = isinstance(action, Place) and n >= dealt
        if isinstance(mover, Token) and not is_ownerless and mover is not seats[seat]:
            return n
        owner = None
        if isinstance(action, Place) and action.colour is Token.FACE_DOWN:
            placed_by[action.field] = -1 if is_ownerless else seat
        elif isinstance(action, Place):
            owner, shown = -1 if is_ownerless else seat, action.colour
        elif isinstance(action, Jump):
            placed_by[action.landing] = placed_by.pop(action.origin, None)
        elif isinstance(action, Escape):
            owner = placed_by.pop(action.origin, None)
        if shown and owner is not None:
            if (shown in seats) if owner < 0 else not hands[owner][shown]:
                return n
            hands[owner][shown] -= owner >= 0
        seat = (seat + (not is_ownerless)) % len(seats)
    return len(played.steps)
