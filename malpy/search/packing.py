"""A position packed into one integer, which is quick to hash and takes little room."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from malpy.board.field import bits
from malpy.board.tokens import COLOURS, Board, Token
from malpy.conditions.logic import truth
from malpy.deduction.counting import Bounds, share_out
from malpy.model.moment import Moment
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.model.rows import open_rows
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.search.bitboard import BitMove, geometry

Packed = int
Path = list[Packed]

# A state is a stack of layers, each as wide as a set of fields: these five, and then one for each kind of
# monkey. Above them all is the bit that says that the round is won.
_TAKEN, _LAST_ORIGIN, _LAST_LANDING, _NUMBERS, _GREYS = range(5)
# The layer of numbers holds the seat to move in three bits, and then the kind of the last move in two.
_TURN, _KIND_SHIFT, _NUMBERS_WIDTH = 0b111, 3, 5
_KINDS = (Last.NONE, Last.OUT, Last.PASS)


class Packing:
    """For the positions that can follow `origin`, which also says how many of each colour may lie face down.

    A state holds the turn and each end of the last jump only if a clause reads it, so that positions which
    play alike are one state. `keeps_turn` and `keeps_last` keep them regardless. No face-down monkey has one
    of the colours `told_apart`.
    """

    def __init__(
        self,
        origin: Position,
        rules: Rules,
        *,
        keeps_turn: bool = False,
        keeps_last: bool = False,
        told_apart: Collection[Token] = (),
    ) -> None:
        self.origin, self.rules, self.seats = origin, rules, origin.seats
        board = origin.board
        self.shape = geometry(replace(rules.layout, stones=tuple(board.fields_of(Token.STONE))))
        self.outline, self.stones = board.outline, self.shape.stones
        self.everything = board.outline.everywhere
        # Python hashes modulo 2**61 - 1, so with layers of 61 bits all colourings of a board would collide.
        self.width = width = max(_NUMBERS_WIDTH, len(self.outline) + (len(self.outline) % 61 == 0))
        self.colours = rules.colours(self.seats)
        kinds = [Token.GREY, Token.FACE_DOWN, *(c for c in COLOURS if c in self.colours or board.count(c))]
        self.shifts = {kind: (_GREYS + n) * width for n, kind in enumerate(kinds)}
        self.grey_shift = self.shifts[Token.GREY]
        self.won = 1 << (_GREYS + len(kinds)) * width
        # The first field in every layer that holds tokens. Times a field, it is that field in all of them.
        self.column = 1 + sum(1 << shift for shift in self.shifts.values())
        self._board = self.everything * self.column
        self.keeps_turn = keeps_turn or any(clause.reads_turn for clause in rules.clauses)
        # Times a field, each of these is that field as an end of the last jump; or 0, if the end is not kept.
        self._as_origin = (keeps_last or rules.reads("last_origin")) << _LAST_ORIGIN * width
        self._as_landing = (keeps_last or rules.reads("last_landing")) << _LAST_LANDING * width
        self.numbers_shift = _NUMBERS * width
        self._as_kind = keeps_last << self.numbers_shift + _KIND_SHIFT
        self._all_but_last = ~(self.everything * (self._as_origin | self._as_landing) | 3 * self._as_kind)
        self.room = {c: max(0, rules.troop(origin.players) - board.count(c)) for c in self.colours}
        self.room |= dict.fromkeys(told_apart, 0)
        # Under the printed win a round is over once a player has no monkey, which tells of hidden colours.
        self._needed = self.seats if rules.has(Trait.PRINTED_WIN) else ()
        if not self.can_be_coloured(self.pack(origin)):  # no colouring fits the troops, so allow any
            self.room = dict.fromkeys(self.colours, width)

    # Packing.

    def pack(self, position: Position) -> Packed:
        """Whether the round is won is left out."""
        state = self.as_turn(position.turn) | self.as_last(position.last)
        for token, fields in position.board.sets.items():
            state |= fields | (0 if token is Token.STONE else fields << self.shifts[token])
        return state

    def face_down(self, monkeys: int, greys: int = 0) -> Packed:
        """The state with these sets of fields taken, seat 1 to move, and no last move."""
        hidden, grey = self.shifts[Token.FACE_DOWN], self.shifts[Token.GREY]
        return self.stones | monkeys | greys | monkeys << hidden | greys << grey | self.as_turn(1)

    def as_turn(self, seat: int) -> Packed:
        """The part of a state that says that this seat is to move."""
        return seat * self.keeps_turn << self.numbers_shift

    def as_last(self, last: Jump | Last) -> Packed:
        if isinstance(last, Jump):
            return last.origin.bit * self._as_origin | last.landing.bit * self._as_landing
        return _KINDS.index(last) * self._as_kind

    def last_after(self, move: BitMove) -> Packed:
        """The part of a state that this move leaves as the last one."""
        if not move[1]:
            return self.as_last(Last.OUT if move[0] else Last.PASS)
        return (move[-1] if len(move) > 3 else move[0]) * self._as_origin | move[1] * self._as_landing

    # Unpacking.

    def of(self, kind: Token, state: Packed) -> int:
        return state >> self.shifts[kind] & self.everything

    def monkeys(self, state: Packed) -> int:
        """All but the greys."""
        return state & self.everything & ~(self.stones | state >> self.grey_shift)

    def turn(self, state: Packed) -> int:
        """0 if the turn is not kept."""
        return state >> self.numbers_shift & _TURN

    def last_ends(self, state: Packed) -> tuple[int, int]:
        """The origin and the landing of the last jump, each 0 if there is none or it is not kept."""
        width, everything = self.width, self.everything
        return state >> _LAST_ORIGIN * width & everything, state >> _LAST_LANDING * width & everything

    def last(self, state: Packed) -> Jump | Last:
        """Unless `keeps_last`, it is only some move that the rules cannot tell from the real one."""
        origin, landing = self.last_ends(state)
        if not origin | landing:
            return _KINDS[state >> self.numbers_shift + _KIND_SHIFT & 3]
        if not (origin and landing):
            end, taken = origin | landing, state & self.everything
            rows = open_rows(self.outline, taken & ~self.stones, taken, with_steps=False)
            ways = ((r.landing, r.origin) for r in rows if r.landing and end in (r.origin, r.landing))
            origin, landing = next(ways, (end, end))
        return Jump(self.shape.field[origin], self.shape.field[landing])

    def without_ban(self, state: Packed) -> Packed:
        """The state with no last move, and so with no ban."""
        return state & self._all_but_last

    def only_board(self, state: Packed) -> Packed:
        return state & self._board

    def sets(self, state: Packed) -> dict[Token, int]:
        found = {Token.STONE: self.stones}
        for kind, shift in self.shifts.items():
            if fields := state >> shift & self.everything:
                found[kind] = fields
        return found

    def board(self, state: Packed) -> Board:
        return Board.of_sets(self.outline, self.sets(state))

    def text(self, state: Packed) -> str:
        return self.outline.drawn(self.sets(state))

    def position(self, state: Packed, turn: int = 1) -> Position:
        """`turn` serves if the state has none."""
        return Position(self.board(state), self.seats, self.turn(state) or turn, self.last(state))

    def moment(self, state: Packed) -> Moment:
        turns = tuple(truth(seat == (self.turn(state) or 1)) for seat in range(1, len(self.seats) + 1))
        return Moment(self.outline, self.seats, self.sets(state), turns, *self.last_ends(state))

    # The colours of face-down monkeys.

    def hidden_bounds(self, state: Packed) -> dict[Token, tuple[int, int]]:
        """The fewest and the most face-down monkeys of each colour, if the printed win has not come."""
        return {c: (int(c in self._needed and not self.of(c, state)), self.room[c]) for c in self.colours}

    def can_be_coloured(self, state: Packed, bounds: Bounds | None = None) -> bool:
        hidden = self.of(Token.FACE_DOWN, state).bit_count()
        return share_out(hidden, self.hidden_bounds(state) if bounds is None else bounds) is not None

    def paint(self, state: Packed, hidden: int, colour: Token) -> Packed:
        """The state with the face-down monkeys on these fields turned out to have that colour."""
        return state ^ hidden << self.shifts[Token.FACE_DOWN] | hidden << self.shifts[colour]

    def painted(
        self, state: Packed, bounds: Bounds | None = None, colours: Collection[Token] = COLOURS
    ) -> Iterator[Packed]:
        """Each way to give face-down monkeys these colours, and leave the right number for the others.

        `bounds` says how many of them may have each colour; by default, `hidden_bounds` does.
        """
        bounds = self.hidden_bounds(state) if bounds is None else bounds
        colour = next((each for each in bounds if each in colours), None)
        if colour is None:
            yield from [state] if self.can_be_coloured(state, bounds) else []
            return
        hidden, (fewest, most) = self.of(Token.FACE_DOWN, state), bounds[colour]
        rest = {other: bound for other, bound in bounds.items() if other is not colour}
        for count in range(fewest, min(most, hidden.bit_count()) + 1):
            if share_out(hidden.bit_count() - count, rest) is not None:
                for chosen in map(sum, combinations(bits(hidden), count)):
                    yield from self.painted(self.paint(state, chosen, colour), rest, colours)
