"""A set closed forwards: it holds every start, and no move leads out of it but one that wins.

So every position of every game is in the set, or follows from one of its boards by a winning escape.
"""

from collections.abc import Callable, Iterator

from malpy.checker.certificate import Closure, invalid
from malpy.checker.entries import ANY_TURN, read_entries, read_field, read_last
from malpy.checker.grid import DIGITS
from malpy.checker.mover import NO_BAN, GridMover, Link
from malpy.checker.starts import Starts
from malpy.checker.wanted import Wanted
from malpy.model.board import Token
from malpy.model.move import Jump
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules

Bans = frozenset[int]
ANY_BAN: Bans = frozenset()


class Enclosure:
    def __init__(self, closure: Closure, rules: Rules, seats: Seats, start: Position | None) -> None:
        self.players, self.least = len(seats), closure.least
        self.mover = GridMover(rules, seats, closure.colours, start)
        self.grid = self.mover.grid
        self.starts = Starts(self.mover, len(seats), start)
        # For each turn, the boards, with the bans under which they are listed.
        self.boards: dict[int, dict[int, Bans]] = {ANY_TURN: {}}
        known: dict[str | None, Bans] = {None: ANY_BAN}
        for board, _, turn, names in read_entries(closure.boards, self.grid, closure.colours, "ban"):
            if names is not None and names not in known:
                known[names] = frozenset(map(self._read_ban, names.split(",")))
            listed, bans = self.boards.setdefault(turn, {}), known[names]
            earlier = listed.get(board, bans)
            listed[board] = earlier | bans if earlier and bans else ANY_BAN

    def _read_ban(self, name: str) -> int:
        if name == "none":
            return NO_BAN
        layout = self.grid.layout
        jump = read_last(name, layout) if "-" in name else None
        return self.mover.ban_on(jump if isinstance(jump, Jump) else read_field(name, layout))

    def check(self, wanted: Wanted | None, tick: Callable[[], None]) -> None:
        """That the set is closed, and that no position which it allows is the wanted one."""
        self._check_starts(wanted, tick)
        mover = self.mover
        for turn, boards in self.boards.items():
            following = turn and turn % self.players + 1
            for board, bans in boards.items():
                tick()
                may_be_wanted = wanted and wanted.has_totals_of(board, False)
                for after, origin, landing, grey in self.moves(board, bans):
                    if not self._lists(after, following, mover.ban_after(origin, landing)):
                        raise invalid(
                            "way_out", board=self.grid.board(board), move=mover.move(origin, landing, grey)
                        )
                    if wanted and (may_be_wanted if landing else wanted.has_totals_of(after, False)):
                        wanted.require_other(after, False, following, mover.last(origin, landing))
                for after, origin, landing, _ in self.wins(board, bans) if wanted else ():
                    if wanted and wanted.has_totals_of(after, True):
                        wanted.require_other(after, True, following, mover.last(origin, landing))

    def _check_starts(self, wanted: Wanted | None, tick: Callable[[], None]) -> None:
        starts, palette = self.starts, self.mover.palette
        for board in starts:
            tick()
            for won in starts.endings:
                if not (palette.may_be_won(board) if won else palette.may_go_on(board)):
                    continue
                if not won and not self._lists(board, starts.turn, starts.ban):
                    raise invalid("misses_start", board=self.grid.board(board))
                if wanted and wanted.has_totals_of(board, won):
                    wanted.require_other(board, won, starts.turn, starts.last)

    def moves(self, board: int, bans: Bans) -> Iterator[Link]:
        """Those that one of the bans permits, and after which the round can go on."""
        mover = self.mover
        yield from self._permitted(mover.jumps(board), bans)
        yield from self._permitted(mover.escapes(board, False), bans)
        if mover.rules.has_passing and any(
            mover.may_pass(board, ban) for ban in bans or self.every_ban(board)
        ):
            yield board, 0, 0, 0

    def wins(self, board: int, bans: Bans) -> Iterator[Link]:
        return self._permitted(self.mover.escapes(board, True), bans)

    def _permitted(self, links: Iterator[Link], bans: Bans) -> Iterator[Link]:
        if len(bans) != 1:  # no two bans bar the same move
            return links
        (ban,) = bans
        return (link for link in links if not self.mover.is_banned(ban, link[1], link[2]))

    def every_ban(self, board: int) -> Bans:
        """Those that can be in force on this board."""
        arriving = (
            self.mover.ban_after(origin, landing) for _, landing, origin, _ in self.mover.jumps(board)
        )
        return frozenset([NO_BAN, *arriving, *([self.starts.ban] if self.starts.include(board) else [])])

    def _lists(self, board: int, turn: int, ban: int) -> bool:
        bans = self.boards[ANY_TURN].get(board)
        if bans is not None and (not bans or ban in bans):
            return True
        bans = self.boards.get(turn, {}).get(board)
        return (bans is not None and (not bans or ban in bans)) or self._is_below_least(board)

    def _is_below_least(self, board: int) -> bool:
        """Monkeys never come back, so nothing that follows such a board is wanted either."""
        for sign, fewest in self.least:
            counted = (
                self.grid.monkeys(board) if sign == "m" else self.grid.holding(board, DIGITS[Token(sign)])
            )
            if counted.bit_count() < fewest:
                return True
        return False
