"""Where play begins, as a closure's boards show it: any set-up, or any colouring of a given position."""

from collections.abc import Iterator
from itertools import combinations

from malpy.checker.grid import GREY, HIDDEN, WHOLE_DIGIT, members
from malpy.checker.mover import GridMover
from malpy.deduction.counting import first_totals, start_endings, was_a_grey_turned_away
from malpy.deduction.regions import regions
from malpy.model.board import Token
from malpy.model.position import Last, Position


class Starts:
    def __init__(self, mover: GridMover, players: int, given: Position | None) -> None:
        self.mover, self.given = mover, given
        grid, rules = mover.grid, mover.rules
        self.totals = first_totals(players, rules, given)
        self.turn, self.last = (given.turn, given.last) if given else (1, Last.NONE)
        self.ban = mover.ban_of(self.last)
        self.endings = start_endings(given, rules) if given else {False}
        # Where a token can stand before the first move.
        self.fields = grid.pack(given.board if given else rules.start_fields) & ~grid.stones
        self.regions = [(grid.pack(region.fields), region) for region in regions(rules, given)]
        self._board = mover.palette.number(given.board) if given else 0
        self._unknown = grid.pack(given.board.fields_of(Token.FACE_DOWN)) if given else self.fields

    def include(self, board: int) -> bool:
        grid, palette = self.mover.grid, self.mover.palette
        if board & grid.fields & ~self.fields or grid.monkeys(board).bit_count() != self.totals.monkeys:
            return False
        known = ~(self._unknown * WHOLE_DIGIT)
        return board & known == self._board & known and all(
            palette.count(board, digit) <= most for digit, most in (*palette.most, (GREY, self.totals.greys))
        )

    def __iter__(self) -> Iterator[int]:
        paintings = self.mover.palette.paintings
        if self.given:
            yield from paintings(self._board, self._unknown)
            return
        for taken in map(sum, combinations(members(self.fields), self.totals.monkeys)):
            yield from paintings(taken * HIDDEN, taken)

    def may_be_within(self, inside: int) -> bool:
        return (self.fields & inside).bit_count() >= self.totals.monkeys + self.totals.greys

    def are_within(self, inside: int) -> bool:
        return not self.fields & ~inside

    def misfits_a_region(self, board: int) -> bool:
        """For a board on which nobody has won."""
        if not self.regions:
            return False
        grid, rules = self.mover.grid, self.mover.rules
        monkeys = grid.monkeys(board)
        greys = board & grid.fields & ~monkeys
        were_full = was_a_grey_turned_away(self.totals, monkeys.bit_count(), greys.bit_count(), rules)
        return any(
            region.is_overfull((monkeys & fields).bit_count(), (greys & fields).bit_count())
            or (were_full and (greys & fields).bit_count() < region.greys_to_fill)
            for fields, region in self.regions
        )
