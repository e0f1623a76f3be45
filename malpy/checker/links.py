"""Proposes the moves that may leave a board, or may have led to it, from the rows of the board alone.

No rule is known here, so there are too many: `judge` has the skeleton decide any that matters. None may be
missing, which the claim `the_checker_misses_no_move` tests.
"""

from collections.abc import Iterator

from malpy.board.field import bits
from malpy.board.tokens import Token
from malpy.checker.palette import Palette
from malpy.checker.question import Case
from malpy.deduction.counting import grey_counts
from malpy.model import moving
from malpy.model.moment import Action, Row
from malpy.model.move import Jump, Move
from malpy.model.position import Last
from malpy.model.rows import open_rows, rows_from
from malpy.model.traits import Trait

# The jumps of a move, in order. A pass has none.
Rows = tuple[Row, ...]
# The board on the far side of a move, and its jumps.
Link = tuple[int, Rows]


class Links:
    def __init__(self, case: Case, palette: Palette) -> None:
        self.rules, self.palette, monkeys = case.rules, palette, case.first.monkeys
        # For each number of monkeys, how many greys can stand beside them while the round goes on.
        self.greys_beside = tuple(
            grey_counts(monkeys - n, False, case.players, case.rules, case.start) for n in range(monkeys + 1)
        )
        rows = rows_from(palette.outline, palette.everywhere & ~palette.stones, with_steps=False)
        self._ways_out = [row for row in rows if not row.landing]
        self._greys_stay = case.rules.has(Trait.GREYS_STAY)

    def departures(self, board: int, *, escapes_too: bool = True) -> list[Link]:
        """Each with the board after it, before any grey is put down."""
        found: list[Link] = [(board, ())] if self.rules.has_passing else []
        for token, fields in self.palette.sets(board).items():
            may_leave = escapes_too and not (token is Token.GREY and self._greys_stay)
            found += self._paths(board, fields, token, (), may_leave)
        return found

    def _paths(self, board: int, origins: int, token: Token, made: Rows, may_leave: bool) -> list[Link]:
        palette, rules = self.palette, self.rules
        stamp, taken = palette.stamps[token], board & palette.everywhere | palette.stones
        rows = open_rows(palette.outline, origins, taken, with_steps=rules.steps and not made)
        found = [
            (board ^ (row.origin | row.landing) * stamp, (*made, row))
            for row in rows
            if row.landing or may_leave
        ]
        for after, path in found.copy() if len(made) + 1 < rules.chain else ():
            if path[-1].over:
                found += self._paths(after, path[-1].landing, token, path, may_leave)
        return found

    def jumps_back(self, board: int) -> list[Link]:
        """Each with the board before it. A jump is taken back by the jump the other way, so see `turned`."""
        return self.departures(board, escapes_too=False)

    def escapes_back(self, board: int) -> Iterator[Link]:
        """As `jumps_back`, but only from boards whose numbers of tokens can be right."""
        palette = self.palette
        greys, monkeys = palette.holding(board, Token.GREY), palette.monkeys(board).bit_count()
        kinds = [kind for kind, most in palette.most if palette.count(board, kind) < most]
        for token in kinds if self._greys_stay else [*kinds, Token.GREY]:
            is_grey = token is Token.GREY
            if (monkeys_before := monkeys + (not is_grey)) < len(self.greys_beside):
                for grey in (0, *bits(greys)):
                    if (greys ^ grey).bit_count() + is_grey in self.greys_beside[monkeys_before]:
                        yield from self._returns(board ^ grey * palette.stamps[Token.GREY], token)

    def _returns(self, lifted: int, token: Token) -> Iterator[Link]:
        free = ~(lifted | self.palette.stones)
        for row in self._ways_out:
            if not row.over & free and row.origin & free:
                before = lifted | row.origin * self.palette.stamps[token]
                yield before, (row,)
                if self.rules.chain > 1:
                    yield from self._paths(before, row.origin, token, (row,), False)

    def move(self, rows: Rows, after: int = 0, before: int = 0) -> Move:
        """Given the two boards, an escape has its grey."""
        stayed = self.palette.holding(before, Token.GREY) & ~(rows[0].origin if rows else 0)
        grey = self.palette.holding(after, Token.GREY) & ~stayed
        return moving.move_of(Action(rows, grey), self.palette.outline)

    def last(self, rows: Rows) -> Jump | Last:
        """What a position's `last` is after this move."""
        if rows and rows[-1].landing:
            field_at = self.palette.outline.field_at
            return Jump(field_at(rows[-1].origin), field_at(rows[-1].landing))
        return Last.OUT if rows else Last.PASS


def turned(taken_back: Rows) -> Rows:
    """The move as it was made."""
    return tuple(
        Row(row.landing, row.over, row.origin) if row.landing else row for row in reversed(taken_back)
    )
