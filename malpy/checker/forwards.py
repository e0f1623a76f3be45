"""A set closed forwards: it holds every start, and no move leads out of it but one that wins.

So every position of every game is in the set, or follows from one of its boards by a winning move.
"""

from collections.abc import Callable
from functools import cache

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure, invalid
from malpy.checker.entries import ANY_TURN, NO_ENDS, Ends, ends_of, read_entries, read_field, read_last
from malpy.checker.judge import Judge
from malpy.checker.links import Rows
from malpy.checker.starts import Starts
from malpy.checker.wanted import Wanted
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules

# The last moves after which a board is listed, as the clauses read them. None is any.
Lasts = frozenset[Ends] | None


class Enclosure:
    def __init__(self, closure: Closure, rules: Rules, seats: Seats, start: Position | None) -> None:
        self.least = [(Token(sign), fewest) for sign, fewest in closure.least]
        self.judge = judge = Judge(rules, seats, closure.colours, start)
        self.packing, self.palette, self.links = judge.packing, judge.palette, judge.links
        self.starts = Starts(judge, start)
        # For each turn, the boards.
        self.boards: dict[int, dict[int, Lasts]] = {ANY_TURN: {}}
        read_lasts = cache(self._read_lasts)
        for board, _, turn, word, moves in read_entries(
            closure.boards, self.packing, closure.colours, "last|ban"
        ):
            listed, lasts = self.boards.setdefault(turn, {}), read_lasts(word, moves)
            earlier = listed.get(board, lasts)
            listed[board] = earlier | lasts if earlier and lasts else None

    def _read_lasts(self, word: str | None, moves: str | None) -> Lasts:
        """Format 2 has `ban`: the jump that is banned, or the field whose monkey may not move."""
        layout = self.packing.layout

        def ends(name: str) -> Ends:
            if word == "last" or name == "none":
                return ends_of(read_last(name, layout))
            if "-" not in name:
                return NO_ENDS[0], read_field(name, layout).bit
            landing, origin = ends_of(read_last(name, layout))
            return origin, landing

        return frozenset(self.judge.as_read(ends(name)) for name in moves.split(",")) if moves else None

    def check(self, wanted: Wanted | None, tick: Callable[[], None]) -> None:
        """That the set is closed, and that no position which it allows is the wanted one."""
        self._check_starts(wanted, tick)
        for turn, boards in self.boards.items():
            following = self.judge.next_turn(turn)
            for board, lasts in boards.items():
                tick()
                near = wanted if wanted and wanted.has_totals_of(board) else None
                for after, rows in self.links.departures(board):
                    if not self._is_harmless(after, following, rows, near):
                        self._check_move(board, turn, lasts, rows, wanted)

    def _is_harmless(self, after: int, turn: int, rows: Rows, wanted: Wanted | None) -> bool:
        """Whether it makes no difference if the move is legal. Most are such, and need not be judged."""
        if not (rows and rows[-1].landing):
            return self._is_below_least(after)
        if not self._lists(after, turn, (rows[-1].origin, rows[-1].landing)):
            return False
        endings = (False,) if self.judge.only_last_monkey_wins else (False, True)
        return not (
            wanted and any(wanted.example(after, won, turn, self.links.last(rows)) for won in endings)
        )

    def _check_move(self, board: int, turn: int, lasts: Lasts, rows: Rows, wanted: Wanted | None) -> None:
        following, last = self.judge.next_turn(turn), self.links.last(rows)
        for after, won in sorted(self.judge.results(board, turn, lasts, rows)):
            if not (won or self.palette.may_go_on(after)):
                continue
            if not (won or self._lists(after, following, ends_of(last))):
                move = self.links.move(rows, after, board)
                raise invalid("way_out", board=self.packing.board(board), move=move)
            if wanted and (position := wanted.example(after, won, following, last)):
                raise invalid("reaches_wanted", position=position)

    def _check_starts(self, wanted: Wanted | None, tick: Callable[[], None]) -> None:
        starts = self.starts
        for board in starts:
            tick()
            for won in sorted(starts.endings(board)):
                if not won and not self._lists(board, starts.turn, ends_of(starts.last)):
                    raise invalid("misses_start", board=self.packing.board(board))
                if wanted and (position := wanted.example(board, won, starts.turn, starts.last)):
                    raise invalid("reaches_wanted", position=position)

    def _lists(self, board: int, turn: int, last: Ends) -> bool:
        for boards in (self.boards[ANY_TURN], self.boards.get(turn, {})):
            if board in boards and ((lasts := boards[board]) is None or self.judge.as_read(last) in lasts):
                return True
        return self._is_below_least(board)

    def _is_below_least(self, board: int) -> bool:
        """Monkeys never come back, so nothing that follows such a board is wanted either."""
        for sign, fewest in self.least:
            fields = (
                self.packing.monkeys(board) if sign is Token.FACE_DOWN else self.packing.holding(board, sign)
            )
            if fields.bit_count() < fewest:
                return True
        return False
