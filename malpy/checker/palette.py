"""What is known of the colours on a board that shows only some of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from malpy.board.field import bits
from malpy.board.tokens import Board, Token
from malpy.checker.packing import packing_of
from malpy.model.position import Position, Seats
from malpy.model.rules import Rules
from malpy.model.traits import is_as_printed

HIDDEN = Token.FACE_DOWN


class Palette:
    """The monkeys of the `shown` colours are told apart, and all others are hidden."""

    def __init__(
        self, rules: Rules, seats: Seats, shown: Iterable[str], start: Position | None = None
    ) -> None:
        self.packing = packing_of(rules.layout)
        # Without the printed win, nothing follows from a player's having no monkey.
        self.last_monkey_wins = any(is_as_printed(clause, rules) for clause in rules.wins)
        troop = rules.troop(len(seats))
        most = dict.fromkeys(rules.colours(seats), troop)
        if start:
            face_down = start.board.count(HIDDEN)
            most = {colour: min(troop, start.board.count(colour) + face_down) for colour in most}
        self.shown = tuple(colour for colour in most if colour in shown)
        self.shows_all = len(self.shown) == len(most)
        hidden = {colour: number for colour, number in most.items() if colour not in self.shown}
        # Each kind of monkey, with how many there can be.
        self.most = (*((colour, most[colour]) for colour in self.shown), (HIDDEN, sum(hidden.values())))
        self.shown_seats = tuple(colour for colour in seats if colour in self.shown)
        self._hidden_seats = len(seats) - len(self.shown_seats)
        # With more hidden monkeys than this, none of the hidden colours can have run out.
        self._most_in_hidden_win = max(
            (sum(hidden.values()) - hidden[colour] for colour in seats if colour in hidden), default=-1
        )

    def count(self, board: int, kind: Token) -> int:
        return self.packing.holding(board, kind).bit_count()

    def may_go_on(self, board: int) -> bool:
        """False if the round is surely won by a player's last escape."""
        has_each = all(self.packing.holding(board, colour) for colour in self.shown_seats)
        return (has_each and self.count(board, HIDDEN) >= self._hidden_seats) or not self.last_monkey_wins

    def may_have_won(self, board: int, escaped: Token) -> bool:
        """Whether the monkey that has just left the board can have won by being its player's last."""
        if escaped is HIDDEN:
            return self.count(board, HIDDEN) <= self._most_in_hidden_win
        return self.last_monkey_wins and escaped in self.shown_seats and not self.count(board, escaped)

    def may_be_won(self, board: int) -> bool:
        return any(self.may_have_won(board, kind) for kind, _ in self.most)

    def number(self, board: Board) -> int:
        """The board as this palette shows it."""
        hidden = [field for field, token in board.items() if token.can_escape and token not in self.shown]
        return self.packing.number(board.put_all(dict.fromkeys(hidden, HIDDEN)))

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
                yield from self.paintings(board | chosen * self.packing.stamps[kind], unknown - chosen, later)
