"""A set closed backwards: it holds no start, and every move into it starts in it.

A game's first step into the set would have to come from the set, so no game enters it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from malpy.checker.certificate import Closure, invalid
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.checker.entries import ANY_TURN, read_entries, read_field, read_last
from malpy.checker.grid import GREY, Grid
from malpy.checker.mover import GridMover, Link
from malpy.checker.starts import Starts
from malpy.deduction.counting import Totals, allowed_totals
from malpy.model.board import COLOURS
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position, Seats
from malpy.model.rules import Rules

Lasts = frozenset[Jump | Last]
_NO_LASTS: Lasts = frozenset()


@dataclass(frozen=True)
class End:
    """A final position. Its `last` is None if it may be any."""

    board: int
    won: bool
    turn: int
    last: Jump | Last | None


class Listing:
    """What backward closures with the same colours list, as one. A union of closed sets is closed."""

    def __init__(self, closures: Sequence[Closure], grid: Grid) -> None:
        layout, self.colours = grid.layout, closures[0].colours
        sets = (names for closure in closures for names in closure.closed_fields)
        packed = (grid.pack(read_field(name, layout) for name in names) & ~grid.stones for names in sets)
        self.closed_fields = list(dict.fromkeys(packed))
        # For each turn, the boards, with the last moves of which nothing is asserted.
        self.boards: dict[int, dict[int, Lasts]] = {ANY_TURN: {}}
        lines = (line for closure in closures for line in closure.boards)
        for board, _, turn, but in read_entries(lines, grid, self.colours, "but"):
            excepted = frozenset(read_last(name, layout) for name in but.split(",")) if but else _NO_LASTS
            listed = self.boards.setdefault(turn, {})
            listed[board] = listed[board] & excepted if board in listed else excepted
        lines = (line for closure in closures for line in closure.ends)
        self.ends = [
            End(board, won, turn, read_last(last, layout) if last else None)
            for board, won, turn, last in read_entries(lines, grid, self.colours, "last")
        ]


class Unreachable:
    """What a listing asserts that no game of these seats reaches, with nobody having won."""

    def __init__(self, listing: Listing, rules: Rules, seats: Seats, start: Position | None) -> None:
        self.listing, self.rules, self.seats = listing, rules, seats
        self.mover = GridMover(rules, seats, listing.colours, start)
        self.grid = self.mover.grid
        self.starts = Starts(self.mover, len(seats), start)
        # No jump crosses the border of a closed set, so play stays on the side on which it begins.
        self.never_within = [each for each in listing.closed_fields if not self.starts.may_be_within(each)]
        self.never_outside = [each for each in listing.closed_fields if self.starts.are_within(each)]

    @property
    def kind(self) -> object:
        """Seats of one kind take back the same moves, so one `check_closed` serves them all."""
        has_turns = len(self.listing.boards) > 1
        return self.listing, self.mover.palette.most, self.mover.greys_beside, has_turns and len(self.seats)

    def check_closed(self, tick: Callable[[], None]) -> None:
        for inside in self.listing.closed_fields:
            if not self.mover.is_closed(inside):
                _, landing, origin, _ = next(self.mover.jumps(inside))
                raise invalid("not_closed", jump=self.mover.move(origin, landing, 0))
            if self.starts.may_be_within(inside) and not self.starts.are_within(inside):
                raise invalid("closed_has_set_up")
        always = self.listing.boards[ANY_TURN]
        for turn, boards in self.listing.boards.items():
            for board, excepted in boards.items():
                tick()
                if self.starts.last not in excepted:
                    self._require_no_start(board, turn)
                for arrival in self._arrivals(board, False):
                    if always.get(arrival[0]) is _NO_LASTS:  # by far the commonest case, so it comes first
                        continue
                    if not excepted or self.mover.last(*arrival[1:3]) not in excepted:
                        self._require_unreachable(arrival, turn)

    def check_end(self, end: End) -> None:
        if end.won in self.starts.endings and end.last in (None, self.starts.last):
            self._require_no_start(end.board, end.turn)
        if not end.won and self._is_shut_out(end.board):
            return
        for arrival in self._arrivals(end.board, end.won):
            if end.last is None or end.last == self.mover.last(*arrival[1:3]):
                self._require_unreachable(arrival, end.turn)

    def check_covers(self, pattern: Pattern) -> None:
        start = self.starts.given
        for totals in allowed_totals(pattern, self.seats, self.rules, start):
            for number, board in enumerate(self._completions(pattern, totals)):
                if number == COMPLETIONS_LIMIT:
                    raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
                self.check_end(End(board, totals.won, pattern.turn or ANY_TURN, pattern.last))

    def _completions(self, pattern: Pattern, totals: Totals) -> Iterator[int]:
        grid, palette, start = self.grid, self.mover.palette, self.starts.given
        completions = Completions.of(pattern, totals, self.rules, start)
        has_escaped = totals.monkeys < self.starts.totals.monkeys
        if has_escaped and (totals.won or pattern.last is Last.OUT) and not completions.allows_last_escape():
            return
        usable = grid.pack(completions.usable_fields) & ~grid.stones
        if not has_escaped and any(not usable & ~inside for inside in self.never_within):
            return
        shown = grid.pack(pattern.board) & ~grid.stones
        if totals.greys == self.starts.totals.greys and any(shown & ~each for each in self.never_outside):
            return
        if completions.count > COMPLETIONS_LIMIT:
            raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
        known = {field: token for field, token in pattern.board.items() if token in COLOURS}
        for completion in completions:
            board = palette.number(completion.put_all(known)) if palette.shown else grid.number(completion)
            for painted in palette.paintings(board, grid.monkeys(board) & ~grid.pack(known)):
                if palette.may_be_won(painted) if totals.won else palette.may_go_on(painted):
                    yield painted

    def _arrivals(self, board: int, won: bool) -> Iterator[Link]:
        yield from self.mover.arrivals(board, won)
        # The start's ban may be one that no jump on its board could have brought.
        if not won and self.mover.may_pass(board, self.starts.ban) and self.starts.include(board):
            yield board, 0, 0, 0

    def _require_no_start(self, board: int, turn: int) -> None:
        if turn in (ANY_TURN, self.starts.turn) and self.starts.include(board):
            raise invalid(
                "lists_start" if self.starts.given else "lists_set_up", board=self.grid.board(board)
            )

    def _is_shut_out(self, board: int) -> bool:
        """Only an escape takes a token out of a closed set, and only a grey puts one outside it."""
        taken, first = board & self.grid.fields, self.starts.totals
        greys = self.mover.palette.count(board, GREY)
        if taken.bit_count() - greys == first.monkeys and any(
            not taken & ~each for each in self.never_within
        ):
            return True
        if greys == first.greys and any(taken & ~each for each in self.never_outside):
            return True
        return self.starts.misfits_a_region(board)

    def _require_unreachable(self, arrival: Link, turn: int) -> None:
        """No game may get to the board before, in a way that lets the move be made."""
        mover, (before, origin, landing, grey) = self.mover, arrival

        def is_listed(turn_before: int) -> bool:
            excepted = self.listing.boards.get(turn_before, {}).get(before)
            return excepted is not None and not any(
                mover.permits(before, mover.ban_of(last), origin, landing) for last in excepted
            )

        players = len(self.seats)
        turns = range(1, players + 1) if turn == ANY_TURN else [(turn - 2) % players + 1]
        if is_listed(ANY_TURN) or all(map(is_listed, turns)):
            return
        if not self._is_shut_out(before):
            raise invalid("not_listed", board=self.grid.board(before), move=mover.move(origin, landing, grey))
