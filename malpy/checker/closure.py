"""Checks a certificate: what it lists holds no set-up, is closed under taking a move back, and covers
the position. A game's first step into the listed part would have to come from that part, so there is none.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from malpy.checker.certificate import Certificate, Closure, invalid
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.checker.predecessors import Arrival, permits, predecessors, ways_in
from malpy.deduction.counting import allowed_totals, candidate_seats, faults
from malpy.model.board import Board, Token
from malpy.model.field import Field, centre, field_named, fields
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Seats
from malpy.model.rules import Rules
from malpy.notation.words import Words
from malpy.support.errors import InputError
from malpy.support.messages import excerpt

_ENTRY = re.compile(
    r"(?P<board>[.mx@/]{1,200})(?: turn=(?P<turn>[1-6]))?(?: but=(?P<but>[a-z0-9,-]{1,999}))?"
)

# A board and a seat to move (None: any), with the last moves for which nothing is asserted.
Entries = Mapping[tuple[Board, int | None], frozenset[Jump | Last]]


def check_certificate(certificate: Certificate) -> None:
    pattern, rules = certificate.position, certificate.rules
    seatings = {len(seats): seats for seats in candidate_seats(pattern, rules)}
    treated = [*certificate.counting, *(n for closure in certificate.closures for n in closure.players)]
    if sorted(treated) != sorted(seatings):
        raise invalid("player_counts", needed=tuple(seatings))
    for players in certificate.counting:
        if not faults(pattern, seatings[players], rules):
            raise invalid("counts_fit", players=players)
    for closure in certificate.closures:
        closed, entries = _read(closure, rules)
        checked = set()
        for players in closure.players:
            unreachable = Unreachable(rules, players, closed, entries)
            # The player count matters only through the monkeys placed and the order of turns.
            kind = (rules.monkeys_placed(players), any(turn for _, turn in entries) and players)
            if kind not in checked:
                unreachable.check_closed()
                checked.add(kind)
            unreachable.check_covers(pattern, seatings[players])


@dataclass(frozen=True)
class Unreachable:
    """What a closure asserts that no game of this many players reaches, with nobody having won."""

    rules: Rules
    players: int
    closed: tuple[frozenset[Field], ...]
    entries: Entries

    def check_closed(self) -> None:
        placed = self.rules.monkeys_placed(self.players)
        for inside in self.closed:
            if way_in := next(ways_in(inside, self.rules.radius), None):
                raise invalid("not_closed", jump=way_in)
            if len(inside.intersection(self.rules.start_fields)) >= placed:
                raise invalid("closed_has_set_up")
        for (board, turn), excepted in self.entries.items():
            if self._is_set_up(board) and turn in (None, 1) and Last.NONE not in excepted:
                raise invalid("lists_set_up", board=board)
            for arrival in predecessors(board, self.players, self.rules):
                if arrival.last not in excepted:
                    self._require_unreachable(arrival, turn)

    def check_covers(self, pattern: Pattern, seats: Seats) -> None:
        for totals in allowed_totals(pattern, seats, self.rules):
            completions = Completions.of(pattern, totals, self.rules)
            if (totals.won or pattern.last is Last.OUT) and not completions.allows_last_escape():
                continue
            if self._within_closed(completions.usable_fields, totals.monkeys):
                continue
            if completions.count > COMPLETIONS_LIMIT:
                raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
            for board in completions:
                if pattern.last in (None, Last.NONE) and pattern.turn in (None, 1) and self._is_set_up(board):
                    raise invalid("lists_set_up", board=board)
                for arrival in predecessors(board, self.players, self.rules, won=totals.won):
                    if pattern.last in (None, arrival.last):
                        self._require_unreachable(arrival, pattern.turn)

    def _is_set_up(self, board: Board) -> bool:
        if board.count(Token.FACE_DOWN) != self.rules.monkeys_placed(self.players):
            return False
        return all(field in self.rules.start_fields for field in board.monkeys())

    def _within_closed(self, taken: frozenset[Field], monkeys: int) -> bool:
        """A closed set speaks only of boards from before the first escape."""
        no_escape_yet = monkeys == self.rules.monkeys_placed(self.players)
        return no_escape_yet and any(taken <= inside for inside in self.closed)

    def _require_unreachable(self, arrival: Arrival, turn: int | None) -> None:
        """No game may get to the board before, in a way that lets the move be made."""
        before, move = arrival
        turn_before = turn and (turn - 2) % self.players + 1
        for key in ((before, None), (before, turn_before)):
            excepted = self.entries.get(key)
            if excepted is not None and not any(permits(before, last, move, self.rules) for last in excepted):
                return
        if not self._within_closed(frozenset(before), before.count(Token.FACE_DOWN)):
            raise invalid("not_listed", board=before, move=move)


def _read(closure: Closure, rules: Rules) -> tuple[tuple[frozenset[Field], ...], Entries]:
    radius = rules.radius
    try:
        closed = tuple(
            frozenset([centre(radius), *(field_named(name, radius) for name in names)])
            for names in closure.closed_fields
        )
        return closed, dict(_entry(text, radius) for text in closure.boards)
    except InputError as error:
        raise invalid("unreadable", cause=error.message) from None


def _entry(text: str, radius: int) -> tuple[tuple[Board, int | None], frozenset[Jump | Last]]:
    found = _ENTRY.fullmatch(text)
    signs = zip(fields(radius), found["board"].replace("/", "") if found else "", strict=False)
    board = Board(radius, {field: Token(sign) for field, sign in signs if sign != "."})
    if not found or str(board) != found["board"] or board.fields_of(Token.STONE) != [centre(radius)]:
        raise invalid("bad_entry", entry=excerpt(text, 200))
    excepted = (
        frozenset(_last(name, radius) for name in found["but"].split(",")) if found["but"] else frozenset()
    )
    return (board, int(found["turn"]) if found["turn"] else None), excepted


def _last(name: str, radius: int) -> Jump | Last:
    words = Words(radius)
    words.add("last", name)
    return words.last or Last.NONE
