"""A set closed backwards: it holds no start, and every move into it starts in it.

A game's first step into the set would have to come from the set, so no game enters it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain
from typing import NamedTuple

from malpy.board.field import bits_of
from malpy.board.layout import Layout
from malpy.board.tokens import COLOURS, Token
from malpy.checker.certificate import Closure
from malpy.checker.completions import COMPLETIONS_LIMIT, Completions, completions
from malpy.checker.entries import ANY_TURN, BoardNumbers, ends_of, read_field, read_last
from malpy.checker.judge import Judge, Result
from malpy.checker.links import Rows, turned
from malpy.checker.objections import invalid
from malpy.checker.question import Case
from malpy.deduction.counting import Totals, was_a_grey_turned_away
from malpy.deduction.regions import regions
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.traits import Trait

Lasts = frozenset[Jump | Last]
_NO_LASTS: Lasts = frozenset()


class End(NamedTuple):
    """A final position. It is `won` if a player has no monkey left. Its `last` is None if it may be any."""

    board: int
    won: bool
    turn: int
    last: Jump | Last | None


class Listing:
    """What backward closures with the same colours list, as one. A union of closed sets is closed."""

    def __init__(self, closures: Sequence[Closure], layout: Layout) -> None:
        packing, self.colours = BoardNumbers(layout), closures[0].colours
        self.closed_fields: set[int] = set()
        # For each turn, the boards, each with the last moves of which nothing is asserted.
        self.boards: dict[int, dict[int, Lasts]] = {ANY_TURN: {}}
        self.ends: list[End] = []
        for closure in closures:
            for names in closure.closed_fields:
                self.closed_fields.add(bits_of(read_field(name, layout) for name in names) & ~packing.stones)
            for board, turn, words in packing.entries(closure.boards, self.colours, "but"):
                but, listed = words["but"], self.boards.setdefault(turn, {})
                excepted = frozenset(read_last(name, layout) for name in but.split(",")) if but else _NO_LASTS
                listed[board] = listed[board] & excepted if board in listed else excepted
            for board, turn, words in packing.entries(closure.ends, self.colours, "won last"):
                last = read_last(words["last"], layout) if words["last"] else None
                self.ends.append(End(board, bool(words["won"]), turn, last))


class ClosedBackwards:
    """What a listing asserts that no game of this case reaches, with nobody having won."""

    def __init__(self, listing: Listing, case: Case) -> None:
        self.listing, self.case, rules = listing, case, case.rules
        # Face down, the user's `wins` are left out. That only lets games go on, so the set stays unreached.
        wins = [clause.rule for clause in rules.wins if clause.is_own and not listing.colours]
        self.judge = Judge(replace(case, rules=reduce(Rules.without, wins, rules)), listing.colours)
        self.palette, self.links = self.judge.palette, self.judge.links
        self._regions = [(bits_of(region.fields), region) for region in regions(rules, case.start)]
        # No jump crosses the border of closed fields, so play stays on the side on which it begins.
        usable, tokens = self.palette.first_board & self.palette.everywhere, case.first.tokens
        self.never_within = [each for each in listing.closed_fields if (usable & each).bit_count() < tokens]
        self.never_outside = [each for each in listing.closed_fields if not usable & ~each]

    @property
    def kind(self) -> object:
        """Cases of one kind take back the same moves, so one `check_closed` serves them all."""
        has_turns = len(self.listing.boards) > 1
        if has_turns or self.palette.shown or not self.case.rules.has(Trait.PRINTED):
            return self.listing, self.case.seats, self.case.start
        return self.listing, self.palette.most, self.links.greys_beside

    def check_closed(self, tick: Callable[[], None]) -> None:
        for inside in self.listing.closed_fields:
            self._check_closed_fields(inside)
        for turn, boards in self.listing.boards.items():
            for board, excepted in boards.items():
                tick()
                self._check_ways_in(board, False, turn, lambda last: last not in excepted)  # noqa: B023 - used at once

    def _check_closed_fields(self, inside: int) -> None:
        """With every field of the set taken, no row leads out of it. Taken back, none leads into it."""
        rules, palette = self.case.rules, self.palette
        if not rules.has(Trait.GREYS_STAY):
            raise invalid("bad_part", part="closed_fields")
        for row in open_rows(palette.outline, inside, inside | palette.stones, with_steps=rules.steps):
            if row.landing:
                raise invalid("not_closed", jump=self.links.move(turned((row,))))
        if inside not in self.never_within and inside not in self.never_outside:
            raise invalid("closed_has_set_up")

    def check_end(self, end: End) -> None:
        if end.won or not self._is_shut_out(end.board):
            # An end says only whether a player has no monkey left. Another rule may have ended the round.
            for won in [end.won] if self.judge.only_last_monkey_wins else [False, True]:
                self._check_ways_in(end.board, won, end.turn, lambda last: end.last in (None, last))

    def check_covers_the_pattern(self) -> None:
        pattern = self.case.pattern
        for totals, boards in completions(self.case):
            for number, board in enumerate(self._painted(totals, boards)):
                if number == COMPLETIONS_LIMIT:
                    raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
                self.check_end(End(board, totals.won, pattern.turn or ANY_TURN, pattern.last))

    def _painted(self, totals: Totals, boards: Completions) -> Iterator[int]:
        """The completions in the closure's colours. None, if closed fields rule them all out at once."""
        palette, pattern = self.palette, self.case.pattern
        shown = bits_of(pattern.board) & ~palette.stones
        usable = bits_of(boards.usable_fields) & ~palette.stones
        if self._is_on_the_wrong_side(totals.monkeys, totals.greys, shown, usable):
            return
        if boards.count > COMPLETIONS_LIMIT:
            raise invalid("too_many_completions", limit=COMPLETIONS_LIMIT)
        known = {field: token for field, token in pattern.board.items() if token in COLOURS}
        may_end_so = palette.may_be_won if totals.won and palette.last_monkey_wins else palette.may_go_on
        for board in (palette.number(each.put_all(known) if palette.shown else each) for each in boards):
            yield from filter(may_end_so, palette.paintings(board, palette.monkeys(board) & ~bits_of(known)))

    def _check_ways_in(
        self, board: int, won: bool, turn: int, is_meant: Callable[[Jump | Last], bool]
    ) -> None:
        """That no game begins here, or gets here, with a last move that `is_meant`."""
        palette, links, origin = self.palette, self.links, self.palette.origin
        may_be_first = turn in (ANY_TURN, origin.turn) and is_meant(origin.last)
        if may_be_first and palette.is_start(board) and won in self.judge.endings_at_start(board):
            raise invalid("lists_start" if self.case.start else "lists_set_up", board=palette.board(board))
        always = self.listing.boards[ANY_TURN]
        jumps = [] if won and self.judge.only_last_monkey_wins else links.jumps_back(board)
        for before, taken_back in chain(links.escapes_back(board), jumps):
            if always.get(before) is _NO_LASTS:  # by far the commonest case, so it comes first
                continue
            rows = turned(taken_back)
            if is_meant(links.last(rows)) and self._may_be_played(before, rows, (board, won), turn):
                raise invalid("not_listed", board=palette.board(before), move=links.move(rows, board, before))

    def _is_on_the_wrong_side(self, monkeys: int, greys: int, surely_taken: int, perhaps_taken: int) -> bool:
        """Only an escape takes a token out of closed fields, and only a grey puts one outside them."""
        first = self.case.first
        if monkeys == first.monkeys and any(not perhaps_taken & ~each for each in self.never_within):
            return True
        return greys == first.greys and any(surely_taken & ~each for each in self.never_outside)

    def _is_shut_out(self, board: int) -> bool:
        """By closed fields or by a region, for a board on which nobody has won."""
        monkeys, greys = self.palette.monkeys(board), self.palette.holding(board, Token.GREY)
        numbers = monkeys.bit_count(), greys.bit_count()
        if self._is_on_the_wrong_side(*numbers, monkeys | greys, monkeys | greys):
            return True
        were_full = self._regions and was_a_grey_turned_away(self.case.first, *numbers, self.case.rules)
        return any(
            region.is_overfull((monkeys & fields).bit_count(), (greys & fields).bit_count())
            or (were_full and (greys & fields).bit_count() < region.greys_to_fill)
            for fields, region in self._regions
        )

    def _may_be_played(self, before: int, rows: Rows, result: Result, turn: int) -> bool:
        """Whether the listing lets a game get to the board `before`, so that this move is legal there."""
        listed, players = self.listing.boards, self.case.players
        turns = [(turn - 2) % players + 1] if turn != ANY_TURN else [ANY_TURN]
        if turn == ANY_TURN and len(listed) > 1:
            turns = [*range(1, players + 1)]
        for seat in () if self._is_shut_out(before) else turns:
            # The last moves by which a game may yet get there are those that every entry excepts.
            entries = [listed[each][before] for each in (ANY_TURN, seat) if before in listed.get(each, ())]
            lasts = map(ends_of, frozenset.intersection(*entries)) if entries else None
            if result in self.judge.results(before, seat, lasts, rows):
                return True
        return False
