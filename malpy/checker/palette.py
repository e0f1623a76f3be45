"""What is known of the colours on a board that shows only some of them, and which such boards are starts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from malpy.board.field import bits
from malpy.board.tokens import Board, Token
from malpy.checker.entries import HIDDEN, BoardNumbers
from malpy.checker.question import Case
from malpy.conditions.logic import any_of
from malpy.model.position import Position
from malpy.model.traits import is_as_printed


class Palette(BoardNumbers):
    """The boards of one case. Monkeys of the `shown` colours are told apart, and all others are hidden."""

    def __init__(self, case: Case, shown: Iterable[str]) -> None:
        rules, seats, start = case.rules, case.seats, case.start
        super().__init__(rules.layout)
        self.first = case.first
        # A set-up is this board less any spare monkeys, in any colours.
        full = rules.layout.bare_board().put_all(dict.fromkeys(rules.start_fields, HIDDEN))
        self.origin = start or Position(full, seats)
        # Without the printed win, nothing follows from a player's having no monkey.
        self.last_monkey_wins = any(is_as_printed(clause, rules) for clause in rules.wins)
        troop, count = rules.troop(case.players), self.origin.board.count
        most = {colour: min(troop, count(colour) + count(HIDDEN)) for colour in rules.colours(seats)}
        self.shown = tuple(colour for colour in most if colour in shown)
        self.shows_all = len(self.shown) == len(most)
        hidden = sum(number for colour, number in most.items() if colour not in self.shown)
        # Each kind of monkey, with how many there can be.
        self.most = (*((colour, most[colour]) for colour in self.shown), (HIDDEN, hidden))
        self.shown_seats = [colour for colour in seats if colour in self.shown]
        self._hidden_seats = [colour for colour in seats if colour not in self.shown]
        # With more hidden monkeys than this, none of the hidden colours can have run out.
        self._most_in_hidden_win = max((hidden - most[colour] for colour in self._hidden_seats), default=-1)
        self.first_board = self.number(self.origin.board)
        self._unknown = self.origin.board.sets.get(HIDDEN, 0)
        self._unknown_in_any_kind = any_of(self._unknown * stamp for stamp in self.stamps.values())

    def number(self, board: Board) -> int:
        """The board as this palette shows it."""
        monkeys = sum(fields for token, fields in board.sets.items() if token.can_escape)
        return monkeys | self.pack({kind: board.sets.get(kind, 0) for kind in (Token.GREY, *self.shown)})

    def may_go_on(self, board: int) -> bool:
        """False if the round is surely won by a player's last escape."""
        has_each_shown = all(self.holding(board, colour) for colour in self.shown_seats)
        has_enough_hidden = self.count(board, HIDDEN) >= len(self._hidden_seats)
        return (has_each_shown and has_enough_hidden) or not self.last_monkey_wins

    def may_have_won(self, board: int, escaped: Token) -> bool:
        """Whether the monkey that has just left the board can have won by being its player's last."""
        if escaped is HIDDEN:
            return self.count(board, HIDDEN) <= self._most_in_hidden_win
        return self.last_monkey_wins and escaped in self.shown_seats and not self.count(board, escaped)

    def may_be_won(self, board: int) -> bool:
        return any(self.may_have_won(board, kind) for kind, _ in self.most)

    def paintings(self, board: int, unknown: int, most: Sequence[tuple[Token, int]] = ()) -> Iterator[int]:
        """Every way in which the hidden monkeys on the fields `unknown` could turn out to be shown ones.

        `most` has the kinds to use, if not all; the hidden one comes last.
        """
        (kind, troop), *later = most or self.most
        room = troop - self.count(board, kind)
        if kind is HIDDEN:
            yield from [board] if room >= 0 else []
            return
        fewest = self.count(board, HIDDEN) - sum(number for _, number in later)
        for size in range(max(0, fewest), room + 1):
            for chosen in map(sum, combinations(bits(unknown), size)):
                yield from self.paintings(board | chosen * self.stamps[kind], unknown - chosen, later)

    def starts(self) -> Iterator[int]:
        """Every set-up, or every colouring of the start that is given."""
        known = self.first_board - self._unknown
        others = self.first.monkeys - self.monkeys(known).bit_count()
        for taken in map(sum, combinations(bits(self._unknown), others)):
            yield from self.paintings(known | taken, taken)

    def is_start(self, board: int) -> bool:
        """Whether `starts` has it, without going through them."""
        if (board ^ self.first_board) & ~self._unknown_in_any_kind:
            return False
        limits = (*self.most, (Token.GREY, self.first.greys))
        has_every_monkey = self.monkeys(board).bit_count() == self.first.monkeys
        return has_every_monkey and all(self.count(board, kind) <= most for kind, most in limits)
