"""Proposes the moves that may leave a board, or may have led to it, from the rows of the board alone.

No rule is known here, so there are too many: `judge` has the skeleton decide any that matters. None may be
missing, which the claim `the_checker_misses_no_move` tests.
"""

from collections.abc import Iterator

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.checker.palette import Palette
from malpy.deduction.counting import first_totals, grey_counts
from malpy.model import moving
from malpy.model.moment import Action, Row
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Position
from malpy.model.rows import open_rows, rows_from
from malpy.model.rules import Rules
from malpy.model.traits import Trait

# The jumps of a move, in order. A pass has none.
Rows = tuple[Row, ...]
# The board on the far side of a move, and its jumps.
Link = tuple[int, Rows]


class Links:
    def __init__(self, rules: Rules, players: int, palette: Palette, start: Position | None) -> None:
        self.rules, self.palette, self.packing = rules, palette, palette.packing
        first = first_totals(players, rules, start).monkeys
        # For each number of monkeys, how many greys can stand beside them while the round goes on.
        self.greys_beside = tuple(
            grey_counts(first - n, False, players, rules, start) for n in range(first + 1)
        )
        rows = rows_from(
            self.packing.outline, self.packing.everywhere & ~self.packing.stones, with_steps=False
        )
        self._ways_out = [row for row in rows if not row.landing]
        self._greys_stay = rules.has(Trait.GREYS_STAY)

    def departures(self, board: int) -> Iterator[Link]:
        """Each with the board after it, before any grey is put down."""
        for token, fields in self.packing.sets(board).items():
            may_leave = token is not Token.GREY or not self._greys_stay
            yield from self._paths(board, fields, token, (), may_leave)
        if self.rules.has_passing:
            yield board, ()

    def _paths(self, board: int, origins: int, token: Token, made: Rows, may_leave: bool) -> Iterator[Link]:
        packing, rules = self.packing, self.rules
        stamp, taken = packing.stamps[token], board & packing.everywhere | packing.stones
        may_go_on = len(made) + 1 < rules.chain
        for row in open_rows(packing.outline, origins, taken, with_steps=rules.steps and not made):
            if row.landing or may_leave:
                after = board ^ (row.origin | row.landing) * stamp
                yield after, (*made, row)
                if may_go_on and row.landing and row.over:
                    yield from self._paths(after, row.landing, token, (*made, row), may_leave)

    def jumps_back(self, board: int) -> Iterator[Link]:
        """Each with the board before it. A jump is taken back by the jump the other way, so see `turned`."""
        for token, fields in self.packing.sets(board).items():
            yield from self._paths(board, fields, token, (), False)
        if self.rules.has_passing:
            yield board, ()

    def escapes_back(self, board: int) -> Iterator[Link]:
        """As `jumps_back`, but only from boards whose numbers of tokens can be right."""
        packing = self.packing
        greys, monkeys = packing.holding(board, Token.GREY), packing.monkeys(board).bit_count()
        kinds = [kind for kind, most in self.palette.most if self.palette.count(board, kind) < most]
        for token in kinds if self._greys_stay else [*kinds, Token.GREY]:
            is_grey = token is Token.GREY
            if (monkeys_before := monkeys + (not is_grey)) < len(self.greys_beside):
                for grey in (0, *bits(greys)):
                    if (greys ^ grey).bit_count() + is_grey in self.greys_beside[monkeys_before]:
                        yield from self._returns(board ^ grey * packing.stamps[Token.GREY], token)

    def _returns(self, lifted: int, token: Token) -> Iterator[Link]:
        free = ~(lifted | self.packing.stones)
        for row in self._ways_out:
            if not row.over & free and row.origin & free:
                before = lifted | row.origin * self.packing.stamps[token]
                yield before, (row,)
                if self.rules.chain > 1:
                    yield from self._paths(before, row.origin, token, (row,), False)

    def move(self, rows: Rows, after: int = 0, before: int = 0) -> Move:
        """Given the two boards, an escape has its grey."""
        stayed = self.packing.holding(before, Token.GREY) & ~(rows[0].origin if rows else 0)
        grey = self.packing.holding(after, Token.GREY) & ~stayed
        return moving.move_of(Action(rows, grey), self.packing.outline)

    def last(self, rows: Rows) -> Jump | Last:
        """What a position's `last` is after this move."""
        if rows and rows[-1].landing:
            field_at = self.packing.outline.field_at
            return Jump(field_at(rows[-1].origin), field_at(rows[-1].landing))
        return Last.OUT if rows else Last.PASS


def turned(taken_back: Rows) -> Rows:
    """The move as it was made."""
    return tuple(
        Row(row.landing, row.over, row.origin) if row.landing else row for row in reversed(taken_back)
    )
