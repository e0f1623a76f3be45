"""What each word of the condition language stands for, at one moment. As in the skeleton, any value may be
unknown.
"""

from typing import TYPE_CHECKING

from malpy.board.field import Outline
from malpy.board.tokens import Token
from malpy.conditions.logic import FALSE, Fields, Number, Truth, any_of, count, has_any, is_empty, number_if
from malpy.model.moment import NO_JUMP, Action, Row

if TYPE_CHECKING:
    from malpy.model.referee import Referee


class Vocabulary:
    """`row` is the jump that a clause judges, `seat` the seat that a `wins` judges, and `following` what
    `next` speaks of. That one `came_by` a move, which only a test written in Python can read.
    """

    came_by: Action | None = None

    def __init__(
        self, referee: "Referee", row: Row = NO_JUMP, seat: int = 0, following: "Vocabulary | None" = None
    ) -> None:
        self.referee, self.rules, self.now = referee, referee.rules, referee.moment
        self.origin, self.over, self.landing = row
        self.seat, self.following = seat, following

    @property
    def outline(self) -> Outline:
        return self.now.outline

    # Sets of fields.

    def holding(self, token: Token) -> Fields:
        return self.now.holding(token)

    @property
    def monkeys(self) -> Fields:
        return any_of(fields for token, fields in self.now.tokens.items() if token.can_escape)

    @property
    def taken(self) -> Fields:
        return self.now.taken

    @property
    def free(self) -> Fields:
        return self.now.free

    @property
    def board(self) -> Fields:
        return self.outline.everywhere

    @property
    def rim(self) -> Fields:
        return self.outline.rim_bits

    @property
    def start(self) -> Fields:
        return self.rules.layout.start_bits

    @property
    def last_origin(self) -> Fields:
        return self.now.last_origin

    @property
    def last_landing(self) -> Fields:
        return self.now.last_landing

    @property
    def kin(self) -> Fields:
        return any_of(has_any(fields & self.origin) & fields for fields in self.now.tokens.values())

    @property
    def own(self) -> Fields:
        if self.seat:
            return self.holding(self.now.seats[self.seat - 1])
        seats = zip(self.now.seats, self.now.turns, strict=True)
        return any_of(is_to_move & self.holding(colour) for colour, is_to_move in seats)

    @property
    def jumpers(self) -> Fields:
        return ~self.won() & any_of(allowed & row.origin for row, allowed in self.referee.jumps)

    @property
    def leavers(self) -> Fields:
        escapes = (allowed & is_empty(row.landing) & row.origin for row, allowed in self.referee.jumps)
        return ~self.won() & any_of(escapes)

    # Numbers.

    @property
    def players(self) -> int:
        return len(self.now.seats)

    @property
    def turn(self) -> Number:
        return sum(number_if(is_to_move, seat) for seat, is_to_move in enumerate(self.now.turns, 1))

    @property
    def escapes(self) -> Number:
        return self.rules.monkeys_placed(self.players) - count(self.monkeys)

    def escaped(self, colour: Token) -> Number:
        is_in_play = colour in self.rules.colours(self.now.seats)
        return self.rules.troop(self.players) - count(self.holding(colour)) if is_in_play else 0

    @property
    def escaped_own(self) -> Number:
        return self.rules.troop(self.players) - count(self.own)

    def seat_of(self, colour: Token) -> int:
        return self.now.seats.index(colour) + 1 if colour in self.now.seats else 0

    # Tests.

    def won(self, colour: Token | None = None) -> Truth:
        if not colour:
            return self.referee.is_won
        return self.referee.winners[self.seat_of(colour) - 1] if self.seat_of(colour) else FALSE

    @property
    def stuck(self) -> Truth:
        """A `wins` clause cannot ask whether somebody has won, since that is what it decides."""
        return self.referee.has_no_move if self.seat else self.referee.is_stuck
