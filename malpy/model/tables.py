"""What the clauses settle in advance, so that a lister needs to know none of them.

The skeleton is run on bounds: it is told the row, and of the rest of the board only what can stand there.
"""

from enum import IntEnum
from functools import lru_cache

from malpy.board.tokens import COLOURS, Token
from malpy.conditions.bounds import MAYBE, between, ends
from malpy.conditions.logic import NOWHERE
from malpy.model.moment import Moment, Row
from malpy.model.position import Seats
from malpy.model.referee import Referee
from malpy.model.rules import Rules


class Entry(IntEnum):
    """What is known of a jump that a row offers. `ASK` is for the clauses to judge in the position itself."""

    BARRED = 0
    ALLOWED = 1
    ASK = 2


class JumpTable:
    """For boards with these stones, and with any monkeys, face down or not."""

    def __init__(self, rules: Rules, seats: Seats, stones: int) -> None:
        self.rules, self.seats, self.stones = rules, seats, stones
        self._referees: dict[tuple[int, bool, bool, tuple[int, int]], Referee] = {}

    def entry(self, row: Row, is_grey: bool, has_just_landed: bool, goes_back: bool | None = None) -> Entry:
        """`has_just_landed` says whether the last jump ended on the row's origin, and `goes_back`, if that is
        known, whether it began on the row's landing.
        """
        everywhere = self.rules.layout.outline.everywhere
        came_from = {
            None: (0, everywhere),
            True: (row.landing, row.landing),
            False: (0, everywhere ^ row.landing),
        }
        jumper = (row.origin, is_grey, has_just_landed, came_from[goes_back])
        referee = self._referees.get(jumper) or Referee(self.rules, self._all_that_is_known(*jumper))
        if goes_back is None:  # only then does it serve the origin's other rows too
            self._referees[jumper] = referee
        surely, possibly = ends(referee.bars(row, self.rules.forbid))
        return Entry.BARRED if surely else Entry.ASK if possibly else Entry.ALLOWED

    def _all_that_is_known(
        self, origin: int, is_grey: bool, has_just_landed: bool, came_from: tuple[int, int]
    ) -> Moment:
        outline = self.rules.layout.outline
        elsewhere = outline.everywhere & ~origin
        grey_here, other_here = (origin, NOWHERE) if is_grey else (NOWHERE, origin)
        open_fields = elsewhere & ~self.stones
        tokens = {
            Token.STONE: self.stones,
            Token.GREY: between(grey_here, grey_here | open_fields),
            **dict.fromkeys((Token.FACE_DOWN, *COLOURS), between(NOWHERE, other_here | open_fields)),
        }
        last_landing = origin if has_just_landed else between(NOWHERE, elsewhere)
        last_origin = between(*came_from)
        return Moment(outline, self.seats, tokens, (MAYBE,) * len(self.seats), last_origin, last_landing)


@lru_cache(maxsize=64)
def jump_table(rules: Rules, seats: Seats, stones: int | None = None) -> JumpTable:
    """The stones are the layout's, unless others are given."""
    return JumpTable(rules, seats, rules.layout.stone_bits if stones is None else stones)
