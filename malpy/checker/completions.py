"""The face-down boards that fit a pattern, for one total of monkeys and greys."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

from malpy.board.field import Field, bits_of, fields_between
from malpy.board.tokens import Board, Token
from malpy.checker.question import Case
from malpy.deduction.counting import Totals, escapes_can_be_counted
from malpy.model.move import Jump
from malpy.model.position import Last, Pattern, Position
from malpy.model.rows import rays
from malpy.model.rules import Rules

COMPLETIONS_LIMIT = 50_000


@dataclass(frozen=True)
class Completions:
    """All of `forced` and `extra` of the `optional` fields get a token; `greys` of those tokens are grey."""

    shown: Board
    forced: tuple[Field, ...]
    optional: tuple[Field, ...]
    extra: int
    greys: int

    @staticmethod
    def of(pattern: Pattern, totals: Totals, rules: Rules, start: Position | None = None) -> "Completions":
        shown = pattern.board.face_down()
        optional, forced = set(pattern.open_fields), set()
        last = pattern.last
        if last is Last.NONE:
            optional &= set(start.board if start else rules.start_fields)
        elif isinstance(last, Jump) and not (start and start.last == last):  # a start's may not show
            forced = optional & {*(fields_between(last.origin, last.landing) or ()), last.landing}
            optional -= {*forced, last.origin}
        greys = totals.greys - shown.count(Token.GREY)
        extra = totals.monkeys - shown.count(Token.FACE_DOWN) + greys - len(forced)
        return Completions(shown, tuple(sorted(forced)), tuple(sorted(optional)), extra, greys)

    @property
    def count(self) -> int:
        if min(self.extra, self.greys) < 0:
            return 0
        return comb(len(self.optional), self.extra) * comb(len(self.forced) + self.extra, self.greys)

    @property
    def usable_fields(self) -> frozenset[Field]:
        """Where some completion may have a token."""
        return frozenset((*self.shown, *self.forced, *(self.optional if self.extra else ())))

    def allows_last_escape(self) -> bool:
        """False only if no completion has a row to the edge from a field that a monkey can have left."""
        outline, usable = self.shown.outline, bits_of(self.usable_fields)
        left = (f for f in outline.fields if self.shown.get(f, Token.GREY) is Token.GREY)
        return any(ray and not ray[-1].over & ~usable for field in left for ray in rays(outline)[field.bit])

    def board(self, extra: Collection[Field], greys: Collection[Field]) -> Board:
        added = {field: Token.GREY if field in greys else Token.FACE_DOWN for field in (*self.forced, *extra)}
        return self.shown.put_all(added)

    def __iter__(self) -> Iterator[Board]:
        for extra in combinations(self.optional, self.extra) if self.count else ():
            for greys in combinations((*self.forced, *extra), self.greys):
                yield self.board(extra, greys)


def completions(case: Case) -> list[tuple[Totals, Completions]]:
    """The face-down boards that fit the pattern, fewest escapes first.

    Totals that plainly cannot end in the escape that they need are left out.
    """
    pattern, found = case.pattern, []
    for totals in case.totals:
        boards = Completions.of(pattern, totals, case.rules, case.start)
        ends_in_an_escape = totals.monkeys < case.first.monkeys and (totals.won or pattern.last is Last.OUT)
        is_testable = ends_in_an_escape and escapes_can_be_counted(case.rules)
        if boards.count and (not is_testable or boards.allows_last_escape()):
            found.append((totals, boards))
    return found
