"""A set closed backwards: it holds no start, and every move into it starts in it.

A game's first step into the set would have to come from the set, so no game enters it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain

from malpy.board.field import bits_of
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Token
from malpy.checker.certificate import Closure, invalid
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.checker.entries import ANY_TURN, ends_of, read_entries, read_field, read_last
from malpy.checker.judge import Judge
from malpy.checker.links import Link, turned
from malpy.checker.packing import packing_of
from malpy.checker.starts import Starts
from malpy.deduction.counting import Totals, allowed_totals
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.traits import Trait

Lasts = frozenset[Jump | Last]
_NO_LASTS: Lasts = frozenset()


@dataclass(frozen=True)
class End:
    """A final position. It is `won` if a player has no monkey left. Its `last` is None if it may be any."""

    board: int
    won: bool
    turn: int
    last: Jump | Last | None


class Listing:
    """What backward closures with the same colours list, as one. A union of closed sets is closed."""

    def __init__(self, closures: Sequence[Closure], layout: Layout) -> None:
        packing, self.colours = packing_of(layout), closures[0].colours
        sets = (names for closure in closures for names in closure.closed_fields)
        packed = (bits_of({read_field(name, layout) for name in names}) & ~packing.stones for names in sets)
        self.closed_fields = list(dict.fromkeys(packed))
        # For each turn, the boards, with the last moves of which nothing is asserted.
        self.boards: dict[int, dict[int, Lasts]] = {ANY_TURN: {}}
        lines = (line for closure in closures for line in closure.boards)
        for board, _, turn, _, but in read_entries(lines, packing, self.colours, "but"):
            excepted = frozenset(read_last(name, layout) for name in but.split(",")) if but else _NO_LASTS
            listed = self.boards.setdefault(turn, {})
            listed[board] = listed[board] & excepted if board in listed else excepted
        lines = (line for closure in closures for line in closure.ends)
        self.ends = [
            End(board, won, turn, read_last(last, layout) if last else None)
            for board, won, turn, _, last in read_entries(
                lines, packing, self.colours, "last", may_be_won=True
            )
        ]

    def lasts_left(self, board: int, turn: int) -> Lasts | None:
        """The last moves by which a game may yet reach the board, with this seat to move. None is any."""
        always, now = self.boards[ANY_TURN].get(board), self.boards.get(turn, {}).get(board)
        return now if always is None else always if now is None else always & now


class Unreachable:
    """What a listing asserts that no game of these seats reaches, with nobody having won."""

    def __init__(self, listing: Listing, rules: Rules, seats: Seats, start: Position | None) -> None:
        self.listing, self.rules, self.seats = listing, rules, seats
        # Face down, the user's `wins` are left out. That only lets games go on, so the set stays out of
        # reach.
        wins = [clause.rule for clause in rules.wins if clause.is_own and not listing.colours]
        self.judge = judge = Judge(reduce(Rules.without, wins, rules), seats, listing.colours, start)
        self.packing, self.palette, self.links = judge.packing, judge.palette, judge.links
        self.starts = Starts(judge, start)
        # No jump crosses the border of a closed set, so play stays on the side on which it begins.
        self.never_within = [each for each in listing.closed_fields if not self.starts.may_be_within(each)]
        self.never_outside = [each for each in listing.closed_fields if self.starts.are_within(each)]

    @property
    def kind(self) -> object:
        """Cases of one kind take back the same moves, so one `check_closed` serves them all."""
        has_turns, start = len(self.listing.boards) > 1, self.starts.given
        if has_turns or self.palette.shown or not self.rules.has(Trait.PRINTED):
            return self.listing, self.seats, start
        return self.listing, self.palette.most, self.links.greys_beside

    def check_closed(self, tick: Callable[[], None]) -> None:
        for inside in self.listing.closed_fields:
            self._check_closed_fields(inside)
        always = self.listing.boards[ANY_TURN]
        for turn, boards in self.listing.boards.items():
            for board, excepted in boards.items():
                tick()
                if self.starts.last not in excepted:
                    self._require_no_start(board, False, turn)
                for arrival in self._arrivals(board, False):
                    if always.get(arrival[0]) is _NO_LASTS:  # by far the commonest case, so it comes first
                        continue
                    if not excepted or self.links.last(turned(arrival[1])) not in excepted:
                        self._require_unreachable(arrival, board, False, turn)

    def _check_closed_fields(self, inside: int) -> None:
        """With every field of the set taken, no row leads out of it. Taken back, none leads into it."""
        if not self.rules.has(Trait.GREYS_STAY):
            raise invalid("bad_part", part="closed_fields")
        packing = self.packing
        for row in open_rows(packing.outline, inside, inside | packing.stones, with_steps=self.rules.steps):
            if row.landing:
                raise invalid("not_closed", jump=self.links.move(turned((row,))))
        if self.starts.may_be_within(inside) and not self.starts.are_within(inside):
            raise invalid("closed_has_set_up")

    def check_end(self, end: End) -> None:
        is_shut_out = not end.won and self._is_shut_out(end.board)
        # An end says only whether a player has no monkey left. Another rule may have ended the round or not.
        for won in [end.won] if self.judge.only_last_monkey_wins else [False, True]:
            if end.last in (None, self.starts.last):
                self._require_no_start(end.board, won, end.turn)
            for arrival in () if is_shut_out else self._arrivals(end.board, won):
                if end.last is None or end.last == self.links.last(turned(arrival[1])):
                    self._require_unreachable(arrival, end.board, won, end.turn)

    def check_covers(self, pattern: Pattern) -> None:
        for totals in allowed_totals(pattern, self.seats, self.rules, self.starts.given):
            for number, board in enumerate(self._completions(pattern, totals)):
                if number == COMPLETIONS_LIMIT:
                    raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
                self.check_end(End(board, totals.won, pattern.turn or ANY_TURN, pattern.last))

    def _completions(self, pattern: Pattern, totals: Totals) -> Iterator[int]:
        packing, palette, first = self.packing, self.palette, self.starts.totals
        completions = Completions.of(pattern, totals, self.rules, self.starts.given)
        has_escaped, is_won = totals.monkeys < first.monkeys, totals.won and palette.last_monkey_wins
        if has_escaped and (is_won or pattern.last is Last.OUT) and not completions.allows_last_escape():
            return
        usable = bits_of(completions.usable_fields) & ~packing.stones
        if not has_escaped and any(not usable & ~inside for inside in self.never_within):
            return
        shown = bits_of(pattern.board) & ~packing.stones
        if totals.greys == first.greys and any(shown & ~each for each in self.never_outside):
            return
        if completions.count > COMPLETIONS_LIMIT:
            raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
        known = {field: token for field, token in pattern.board.items() if token in COLOURS}
        for completion in completions:
            board = palette.number(completion.put_all(known)) if palette.shown else packing.number(completion)
            for painted in palette.paintings(board, packing.monkeys(board) & ~bits_of(known)):
                if palette.may_be_won(painted) if is_won else palette.may_go_on(painted):
                    yield painted

    def _arrivals(self, board: int, won: bool) -> Iterator[Link]:
        escapes = self.links.escapes_back(board)
        return (
            escapes
            if won and self.judge.only_last_monkey_wins
            else chain(escapes, self.links.jumps_back(board))
        )

    def _require_no_start(self, board: int, won: bool, turn: int) -> None:
        starts = self.starts
        if turn in (ANY_TURN, starts.turn) and starts.include(board) and won in starts.endings(board):
            raise invalid("lists_start" if starts.given else "lists_set_up", board=self.packing.board(board))

    def _is_shut_out(self, board: int) -> bool:
        """Only an escape takes a token out of a closed set, and only a grey puts one outside it."""
        tokens, first = board & self.packing.everywhere, self.starts.totals
        greys = self.palette.count(board, Token.GREY)
        if tokens.bit_count() - greys == first.monkeys and any(
            not tokens & ~each for each in self.never_within
        ):
            return True
        if greys == first.greys and any(tokens & ~each for each in self.never_outside):
            return True
        return self.starts.misfits_a_region(board)

    def _require_unreachable(self, arrival: Link, board: int, won: bool, turn: int) -> None:
        """No game may get to the board before, in a way that lets the move be made."""
        (before, taken_back), players = arrival, len(self.seats)
        turns = [(turn - 2) % players + 1] if turn != ANY_TURN else [ANY_TURN]
        if turn == ANY_TURN and len(self.listing.boards) > 1:
            turns = [*range(1, players + 1)]
        for turn_before in turns:
            lasts = self.listing.lasts_left(before, turn_before)
            if lasts == _NO_LASTS or self._is_shut_out(before):
                continue
            rows, ends = turned(taken_back), lasts and [*map(ends_of, lasts)]
            if (board, won) in self.judge.results(before, turn_before, ends or None, rows):
                move = self.links.move(rows, board, before)
                raise invalid("not_listed", board=self.packing.board(before), move=move)
