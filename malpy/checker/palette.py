"""What is known of the colours on a board that shows only some of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from malpy.checker.grid import DIGITS, HIDDEN, Grid, members
from malpy.model.board import Board, Token
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules

Limits = Sequence[tuple[int, int]]


class Palette:
    """The monkeys of the `shown` colours have their own digits, and all others are hidden."""

    def __init__(
        self, grid: Grid, rules: Rules, seats: Seats, shown: Iterable[str], start: Position | None = None
    ) -> None:
        self.grid = grid
        troop = rules.troop(len(seats))
        most = dict.fromkeys(rules.colours(seats), troop)
        if start:
            face_down = start.board.count(Token.FACE_DOWN)
            most = {colour: min(troop, start.board.count(colour) + face_down) for colour in most}
        self.shown = tuple(colour for colour in most if colour in shown)
        hidden = {colour: number for colour, number in most.items() if colour not in self.shown}
        # Each digit of a monkey, with how many there can be.
        self.most = (*((DIGITS[c], most[c]) for c in self.shown), (HIDDEN, sum(hidden.values())))
        self.shown_seats = tuple(DIGITS[colour] for colour in seats if colour in self.shown)
        self.hidden_seats = len(seats) - len(self.shown_seats)
        # With more hidden monkeys than this, none of the hidden colours can have run out.
        self.most_in_hidden_win = max(
            (sum(hidden.values()) - hidden[colour] for colour in seats if colour in hidden), default=-1
        )

    def count(self, board: int, digit: int) -> int:
        return self.grid.holding(board, digit).bit_count()

    def may_go_on(self, board: int) -> bool:
        """Whether every player can still have a monkey."""
        for digit in self.shown_seats:
            if not self.grid.holding(board, digit):
                return False
        return self.count(board, HIDDEN) >= self.hidden_seats

    def may_have_won(self, board: int, escaped: int) -> bool:
        """Whether the monkey that has just left the board, given by its digit, can have won by it."""
        if escaped == HIDDEN:
            return self.count(board, HIDDEN) <= self.most_in_hidden_win
        return escaped in self.shown_seats and not self.grid.holding(board, escaped)

    def may_be_won(self, board: int) -> bool:
        return any(self.may_have_won(board, digit) for digit, _ in self.most)

    def number(self, board: Board) -> int:
        """The board as this palette shows it."""
        hidden = [field for field, token in board.items() if token.can_escape and token not in self.shown]
        return self.grid.number(board.put_all(dict.fromkeys(hidden, Token.FACE_DOWN)))

    def paintings(self, board: int, unknown: int, most: Limits = ()) -> Iterator[int]:
        """Every way in which the hidden monkeys on the fields `unknown` could turn out to be shown ones.

        `most` has the digits to use, if not all; the hidden one comes last.
        """
        (digit, troop), *later = most or self.most
        room = troop - self.count(board, digit)
        if digit == HIDDEN:
            yield from [board] if room >= 0 else []
            return
        fewest = self.count(board, HIDDEN) - sum(number for _, number in later)
        for size in range(max(0, fewest), room + 1):
            for chosen in map(sum, combinations(members(unknown), size)):
                yield from self.paintings(board + chosen * (digit - HIDDEN), unknown - chosen, later)
