"""A set closed forwards: it holds every start, and no move leads out of it but one that wins.

So every position of every game is in the set, or follows from one of its boards by a winning move.
"""

from collections.abc import Callable
from functools import cache

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.checker.entries import ANY_TURN, HIDDEN, Ends, ends_of, read_field, read_last
from malpy.checker.judge import Judge
from malpy.checker.links import Rows
from malpy.checker.objections import invalid
from malpy.checker.question import Case
from malpy.checker.wanted import Wanted
from malpy.model.move import Jump
from malpy.model.position import Last

# The last moves after which a board is listed, as the clauses read them. None is any.
Lasts = frozenset[Ends] | None


class ClosedForwards:
    def __init__(self, closure: Closure, case: Case) -> None:
        self.least = [(Token(sign), fewest) for sign, fewest in closure.least]
        self.judge = Judge(case, closure.colours)
        self.palette, self.links = self.judge.palette, self.judge.links
        # For each turn, the boards.
        self.boards: dict[int, dict[int, Lasts]] = {ANY_TURN: {}}
        read_lasts = cache(self._read_lasts)
        for board, turn, words in self.palette.entries(closure.boards, closure.colours, "last ban"):
            listed, lasts = self.boards.setdefault(turn, {}), read_lasts(words["last"], words["ban"])
            earlier = listed.get(board, lasts)
            listed[board] = earlier | lasts if earlier and lasts else None

    def _read_lasts(self, lasts: str | None, bans: str | None) -> Lasts:
        """Format 2 has `ban`: the jump that is banned, or the field whose monkey may not move."""
        layout = self.palette.layout

        def ends(name: str) -> Ends:
            if bans and "-" not in name and name != Last.NONE:
                return 0, read_field(name, layout).bit
            origin, landing = ends_of(read_last(name, layout))
            return (landing, origin) if bans else (origin, landing)

        names = lasts or bans
        return frozenset(self.judge.as_read(ends(name)) for name in names.split(",")) if names else None

    def check(self, wanted: Wanted | None, tick: Callable[[], None]) -> None:
        """That the set is closed, and that no position which it allows is the wanted one."""
        palette, origin = self.palette, self.palette.origin
        for board in palette.starts():
            tick()
            for won in sorted(self.judge.endings_at_start(board)):
                if not (won or self._lists(board, origin.turn, ends_of(origin.last))):
                    raise invalid("misses_start", board=palette.board(board))
                _require_unwanted(wanted, board, won, origin.turn, origin.last)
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
            if won or self.palette.may_go_on(after):
                if not (won or self._lists(after, following, ends_of(last))):
                    move = self.links.move(rows, after, board)
                    raise invalid("way_out", board=self.palette.board(board), move=move)
                _require_unwanted(wanted, after, won, following, last)

    def _lists(self, board: int, turn: int, last: Ends) -> bool:
        for boards in (self.boards[ANY_TURN], self.boards.get(turn, {})):
            if board in boards and ((lasts := boards[board]) is None or self.judge.as_read(last) in lasts):
                return True
        return self._is_below_least(board)

    def _is_below_least(self, board: int) -> bool:
        """Monkeys never come back, so nothing that follows such a board is wanted either."""
        palette = self.palette
        return any(
            (palette.monkeys(board) if sign is HIDDEN else palette.holding(board, sign)).bit_count() < fewest
            for sign, fewest in self.least
        )


def _require_unwanted(wanted: Wanted | None, board: int, won: bool, turn: int, last: Jump | Last) -> None:
    if wanted and (position := wanted.example(board, won, turn, last)):
        raise invalid("reaches_wanted", position=position)
