"""The checker's own statement of a move, forwards and backwards, on the numbers of `grid.py`.

One missed move would validate a false "impossible". So the claims in `proofs/ties/checker.py` run this very
code on unknown boards and prove it against the model; it must keep to plain arithmetic, tests and loops.
"""

from collections.abc import Iterator

from malpy.checker.grid import GREY, WHOLE_DIGIT, grid_of, members, shifted
from malpy.checker.palette import Palette
from malpy.deduction.counting import first_totals, grey_counts
from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last, Position, Seats
from malpy.model.rules import Rules

# The board on the far side of a move, and the move's origin, landing and grey, each 0 if it has none.
Link = tuple[int, int, int, int]

# A ban is the one field whose monkey may not move, or a jump: `origin | landing << 1`.
NO_BAN = 0


class GridMover:
    def __init__(self, rules: Rules, seats: Seats, shown: str = "", start: Position | None = None) -> None:
        self.rules = rules
        self.grid = grid = grid_of(rules.layout)
        self.palette = Palette(grid, rules, seats, shown, start)
        self.grey_targets = grid.pack(rules.grey_targets)
        first = first_totals(len(seats), rules, start).monkeys
        # For each number of monkeys, the fewest and the most greys beside them while nobody has won.
        counts = (grey_counts(first - n, False, len(seats), rules, start) for n in range(first + 1))
        self.greys_beside = tuple((greys[0], greys[-1]) for greys in counts)

    def jumps(self, board: int) -> Iterator[Link]:
        """Every jump that lands on the board, the ban aside, with the board after it."""
        grid = self.grid
        jumpers = board & grid.fields
        taken = jumpers | grid.stones
        free = grid.fields ^ taken
        for step in grid.steps:
            row_ends, distance = shifted(jumpers, step) & taken, step
            while row_ends:
                beyond, distance = shifted(row_ends, step), distance + step
                for landing in members(beyond & free):
                    origin = shifted(landing, -distance)
                    token = board & origin * WHOLE_DIGIT
                    yield board ^ token | shifted(token, distance), origin, landing, 0
                row_ends = beyond & taken

    def exits(self, board: int) -> int:
        """The fields from which an unbroken row leads to the forest, whatever stands on them."""
        grid = self.grid
        taken = board & grid.fields | grid.stones
        found = 0
        for step, edge in zip(grid.steps, grid.edges, strict=True):
            found |= self._behind_rows(taken & edge, step, taken)
        return found

    def _behind_rows(self, row_starts: int, step: int, taken: int) -> int:
        """The fields behind these tokens, and further back for as long as each row is unbroken."""
        found = 0
        while row_starts:
            behind = shifted(row_starts, -step) & self.grid.fields
            found, row_starts = found | behind, behind & taken
        return found

    def ban_after(self, origin: int, landing: int) -> int:
        if not landing or not self.rules.bans_return:
            return NO_BAN
        return landing if self.rules.bans_jumper else landing | origin << 1

    def is_banned(self, ban: int, origin: int, landing: int) -> bool:
        return ban in (origin, origin | landing << 1)

    def ban_for_a_pass(self, board: int) -> int:
        """The bans that it takes to bar every jump and escape, laid over each other."""
        if not (self.rules.has_passing and self.rules.bans_return):
            return NO_BAN
        leavers = self.exits(board) & self.grid.monkeys(board)
        # A ban on one jump bars no escape, so an escape then sets a bit that no ban has.
        needed = leavers if self.rules.bans_jumper else leavers << 2
        for _, origin, landing, _ in self.jumps(board):
            needed |= self.ban_after(landing, origin)
        return needed

    def may_pass(self, board: int, ban: int) -> bool:
        """Whether there is a jump or an escape, and the ban bars every one."""
        return ban != NO_BAN and ban == self.ban_for_a_pass(board)

    def grey_places(self, lifted: int, origin: int, wins: bool) -> int:
        """Where the grey may go once the monkey has left `origin`. Empty when no grey comes."""
        rules = self.rules
        if (wins and not rules.grey_after_win) or self.palette.count(lifted, GREY) >= rules.greys:
            return 0
        return self.grey_targets & ~(lifted if rules.grey_may_take_vacated else lifted | origin)

    def escapes(self, board: int, wins: bool) -> Iterator[Link]:
        """Every escape that can win, or every one that can leave the round open; the ban aside."""
        palette = self.palette
        for origin in members(self.exits(board) & self.grid.monkeys(board)):
            lifted = board & ~(origin * WHOLE_DIGIT)
            if self._may_win(board, lifted, origin) if wins else palette.may_go_on(lifted):
                places = self.grey_places(lifted, origin, wins)
                if not places:
                    yield lifted, origin, 0, 0
                for grey in members(places):
                    yield lifted | grey * GREY, origin, 0, grey

    def _may_win(self, board: int, lifted: int, origin: int) -> bool:
        for digit, _ in self.palette.most:
            if self.grid.holding(board, digit) & origin and self.palette.may_have_won(lifted, digit):
                return True
        return False

    def arrivals(self, board: int, won: bool) -> Iterator[Link]:
        """Every move that can have led here, with the board before it.

        Whether that move was banned depends on the one before it, which `permits` judges.
        """
        yield from self._escapes_to(board, 0, won)
        for grey in members(self.grid.holding(board, GREY) & self.grey_targets):
            yield from self._escapes_to(board & ~(grey * WHOLE_DIGIT), grey, won)
        if won:
            return
        # A jump is taken back by the jump the other way.
        for before, landing, origin, _ in self.jumps(board):
            yield before, origin, landing, 0
        if ban := self.ban_for_a_pass(board):
            for _, landing, origin, _ in self.jumps(board):
                if ban == self.ban_after(origin, landing):
                    yield board, 0, 0, 0

    def _escapes_to(self, lifted: int, grey: int, won: bool) -> Iterator[Link]:
        grid, palette = self.grid, self.palette
        monkeys_before = grid.monkeys(lifted).bit_count() + 1
        if monkeys_before >= len(self.greys_beside):
            return
        fewest, most = self.greys_beside[monkeys_before]
        if not fewest <= palette.count(lifted, GREY) <= most:
            return
        origins = self.exits(lifted) & ~(lifted | grid.stones)
        for digit, troop in palette.most:
            if palette.count(lifted, digit) < troop and (not won or palette.may_have_won(lifted, digit)):
                for origin in members(origins):
                    places = self.grey_places(lifted, origin, won)
                    if places & grey if grey else not places:
                        yield lifted | origin * digit, origin, 0, grey

    def permits(self, board: int, ban: int, origin: int, landing: int) -> bool:
        """Whether this ban lets the move be made."""
        return not self.is_banned(ban, origin, landing) if origin else self.may_pass(board, ban)

    def is_closed(self, inside: int) -> bool:
        """Whether no jump over tokens on these fields enters them or leaves them."""
        return not any(True for _ in self.jumps(inside))

    def ban_of(self, last: Jump | Last) -> int:
        if isinstance(last, Last):
            return NO_BAN
        return self.ban_after(self.grid.place[last.origin], self.grid.place[last.landing])

    def ban_on(self, banned: Jump | Field) -> int:
        place = self.grid.place
        return (
            place[banned] if isinstance(banned, Field) else place[banned.origin] | place[banned.landing] << 1
        )

    def move(self, origin: int, landing: int, grey: int) -> Move:
        field = self.grid.field
        if landing:
            return Jump(field[origin], field[landing])
        return Escape(field[origin], field.get(grey)) if origin else Pass()

    def last(self, origin: int, landing: int) -> Jump | Last:
        if landing:
            return Jump(self.grid.field[origin], self.grid.field[landing])
        return Last.OUT if origin else Last.PASS
