"""Where play begins, as a closure's boards show it: any set-up, or any colouring of a given position."""

from collections.abc import Iterator
from itertools import combinations

from malpy.board.field import bits, bits_of
from malpy.board.tokens import Token
from malpy.checker.entries import ends_of
from malpy.checker.judge import Judge
from malpy.checker.palette import HIDDEN
from malpy.deduction.counting import first_totals, start_endings, was_a_grey_turned_away
from malpy.deduction.regions import regions
from malpy.model.position import Last, Position


class Starts:
    def __init__(self, judge: Judge, given: Position | None) -> None:
        self.judge, self.given, self.packing, self.palette = judge, given, judge.packing, judge.palette
        self.rules = rules = judge.links.rules
        self.totals = first_totals(len(judge.seats), rules, given)
        self.turn, self.last = (given.turn, given.last) if given else (1, Last.NONE)
        # Where a token can stand before the first move.
        self.fields = bits_of(given.board if given else rules.start_fields) & ~self.packing.stones
        self.regions = [(bits_of(region.fields), region) for region in regions(rules, given)]
        self._board = self.palette.number(given.board) if given else 0
        self._unknown = bits_of(given.board.fields_of(HIDDEN)) if given else self.fields

    def include(self, board: int) -> bool:
        packing, palette = self.packing, self.palette
        if (
            board & packing.everywhere & ~self.fields
            or packing.monkeys(board).bit_count() != self.totals.monkeys
        ):
            return False
        known = all(
            (packing.holding(board, kind) ^ packing.holding(self._board, kind)) & ~self._unknown == 0
            for kind in packing.stamps
        )
        limits = (*palette.most, (Token.GREY, self.totals.greys))
        return known and all(palette.count(board, kind) <= most for kind, most in limits)

    def endings(self, board: int) -> set[bool]:
        """Whether somebody has won on this start."""
        endings = self.judge.endings(board, self.turn, ends_of(self.last))
        may_lack_a_troop = self.given is not None and True in start_endings(self.given, self.rules)
        return endings - {True} if self.judge.only_last_monkey_wins and not may_lack_a_troop else endings

    def __iter__(self) -> Iterator[int]:
        if self.given:
            yield from self.palette.paintings(self._board, self._unknown)
            return
        for taken in map(sum, combinations(bits(self.fields), self.totals.monkeys)):
            yield from self.palette.paintings(taken, taken)

    def may_be_within(self, inside: int) -> bool:
        return (self.fields & inside).bit_count() >= self.totals.monkeys + self.totals.greys

    def are_within(self, inside: int) -> bool:
        return not self.fields & ~inside

    def misfits_a_region(self, board: int) -> bool:
        """For a board on which nobody has won."""
        if not self.regions:
            return False
        monkeys, greys = self.packing.monkeys(board), self.packing.holding(board, Token.GREY)
        were_full = was_a_grey_turned_away(self.totals, monkeys.bit_count(), greys.bit_count(), self.rules)
        return any(
            region.is_overfull((monkeys & fields).bit_count(), (greys & fields).bit_count())
            or (were_full and (greys & fields).bit_count() < region.greys_to_fill)
            for fields, region in self.regions
        )
