"""The one forward mover: whole moves on positions packed into one integer, for searches in plain Python.

A state is a board, its ban and whether the round is won; it has no turn and no history. With face-down
monkeys a move is there if some colouring allows it. The claim `searched_moves_equal_the_models` ties
all this to the model.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from malpy.deduction.hidden_colours import Bounds, colourings, share_out
from malpy.model import moving
from malpy.model.board import COLOURS, Board, Token
from malpy.model.field import Field
from malpy.model.jumping import ban
from malpy.model.move import Jump, Move
from malpy.model.position import Last, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.search.bitboard import BitMove, bits, geometry

Packed = int
Path = list[Packed]

# A state is a stack of layers, each a set of fields: these five, and then one for each kind of monkey.
# The note is no set, but room for a small number that a search wants to keep with the state.
_TAKEN, _BANNED_ORIGIN, _BANNED_LANDING, _NOTE, _GREYS = range(5)
_NOTE_BITS = 7


class StateSpace:
    """The states that can follow `origin`, which also says how many of each colour may lie face down.

    No face-down monkey has one of the colours `told_apart`.
    """

    def __init__(self, origin: Position, rules: Rules, told_apart: Collection[Token] = ()) -> None:
        self.origin, self.rules, self.seats = origin, rules, origin.seats
        board = origin.board
        self.shape = shape = geometry(replace(rules.layout, stones=tuple(board.fields_of(Token.STONE))))
        self.stones, self.everything = shape.stones, shape.everything
        # Python hashes modulo 2**61 - 1, so with layers of 61 bits all colourings of a board would collide.
        self.width = max(_NOTE_BITS, len(shape.bit) + (len(shape.bit) % 61 == 0))
        self.colours = rules.colours(self.seats)
        kinds = [Token.FACE_DOWN, *(c for c in COLOURS if c in self.colours or board.count(c))]
        self.shifts = {kind: (_GREYS + n) * self.width for n, kind in enumerate([Token.GREY, *kinds])}
        self.won = 1 << (_GREYS + len(self.shifts)) * self.width
        self._monkey_shifts = [self.shifts[kind] for kind in kinds]
        # The first field in every layer that holds tokens. Times a field, it is that field in all of them.
        self._column = 1 + sum(1 << shift for shift in self.shifts.values())
        self._board = self.everything * self._column
        self._ban_origin = rules.bans_return << _BANNED_ORIGIN * self.width
        self._ban_landing = (rules.bans_return and not rules.bans_jumper) << _BANNED_LANDING * self.width
        self._ban = self.everything * (self._ban_origin | self._ban_landing)
        self._all_but_ban = 2 * self.won - 1 ^ self._ban
        self._grey_targets = shape.pack(rules.grey_targets)
        self.room = {c: max(0, rules.troop(origin.players) - board.count(c)) for c in self.colours}
        self.room |= dict.fromkeys(told_apart, 0)
        self._outcomes: dict[tuple[int, ...], tuple[bool, bool]] = {}
        packed = self.pack(origin)
        if not self.can_go_on(packed):  # no colouring fits the troops: allow any, as on other odd boards
            self.room = dict.fromkeys(self.colours, self.width)
        self.winners = {moving.winner(each.board, self.seats) for each in colourings(origin, rules)}
        self.root = packed if None in self.winners and self.can_go_on(packed) else packed | self.won

    @staticmethod
    def of_set_ups(rules: Rules, players: int, seats: Seats | None = None) -> "StateSpace":
        """Every round of that many players, face down."""
        placed = dict.fromkeys(rules.start_fields[: rules.monkeys_placed(players)], Token.FACE_DOWN)
        board = rules.layout.bare_board().put_all(placed)
        return StateSpace(Position(board, seats or usual_seats(players)), rules)

    def face_down(self, monkeys: int, greys: int = 0) -> Packed:
        """The state with these sets of fields taken, and no ban."""
        hidden, grey = self.shifts[Token.FACE_DOWN], self.shifts[Token.GREY]
        return self.stones | monkeys | greys | monkeys << hidden | greys << grey

    def set_up(self, chosen: Iterable[Field]) -> Packed:
        return self.face_down(self.shape.pack(chosen))

    def set_ups(self) -> Iterator[Packed]:
        return map(self.set_up, combinations(self.rules.start_fields, len(self.origin.board.monkeys())))

    def pack(self, position: Position) -> Packed:
        bit, banned = self.shape.bit, ban(position, self.rules)
        state = sum(bit[field] for field in position.board)
        state += sum(bit[f] << self.shifts[t] for f, t in position.board.items() if t is not Token.STONE)
        if isinstance(banned, Jump):
            return state | bit[banned.origin] * self._ban_origin | bit[banned.landing] * self._ban_landing
        return state if banned is None else state | bit[banned] * self._ban_origin

    def board(self, state: Packed) -> Board:
        tokens = dict.fromkeys(self.shape.layout.stones, Token.STONE)
        for kind, shift in self.shifts.items():
            tokens |= dict.fromkeys(self.shape.unpack(state >> shift & self.everything), kind)
        return Board(self.shape.layout.outline, tokens)

    def text(self, state: Packed) -> str:
        """The same as `str` of the board, but quicker."""
        return self.shape.text(
            {kind: state >> shift & self.everything for kind, shift in self.shifts.items()}
        )

    def position(self, state: Packed, turn: int = 1) -> Position:
        """A state keeps only the ban of the last move, so `last` is some move that gives this ban."""
        origin, landing = self._banned(state)
        last: Jump | Last = Last.NONE
        if origin:
            back = (to for start, to in self.shape.jumps(state & self.everything) if start == origin)
            last = Jump(self.shape.field[landing or next(back, origin)], self.shape.field[origin])
        return Position(self.board(state), self.seats, turn, last)

    def ban(self, state: Packed) -> Jump | Field | None:
        origin, landing = (self.shape.field.get(bit) for bit in self._banned(state))
        return Jump(origin, landing) if origin and landing else origin

    def _banned(self, state: Packed) -> tuple[int, int]:
        return (
            state >> _BANNED_ORIGIN * self.width & self.everything,
            state >> _BANNED_LANDING * self.width & self.everything,
        )

    def ban_after(self, move: BitMove) -> Packed:
        """To be added to a state that has no ban."""
        origin, landing, _ = move
        return landing and landing * self._ban_origin | origin * self._ban_landing

    def without_ban(self, state: Packed) -> Packed:
        return state & self._all_but_ban

    def only_board(self, state: Packed) -> Packed:
        return state & self._board

    def as_note(self, number: int) -> Packed:
        """To be added to a state. Moves ignore a state's note, and their results have none."""
        return number << _NOTE * self.width

    def note(self, state: Packed) -> int:
        return state >> _NOTE * self.width & (1 << _NOTE_BITS) - 1

    def of(self, kind: Token, state: Packed) -> int:
        return state >> self.shifts[kind] & self.everything

    def monkeys(self, state: Packed) -> int:
        return state & self.everything & ~(self.stones | state >> _GREYS * self.width)

    def successors(self, state: Packed) -> list[Packed]:
        if state >= self.won:
            return []
        found, board = self.jumps(state), state & self._board
        for escaping in bits(self.leavers(state)):
            found += self.escapes(board, escaping)
        if not found and self.rules.has_passing and state & self._ban and self.successors(board):
            return [board]
        return found

    def leavers(self, state: Packed) -> int:
        """The monkeys with a legal escape, if the round goes on."""
        origin, landing = self._banned(state)
        exits = self.shape.exits(state & self.everything) & self.monkeys(state)
        return exits if landing else exits & ~origin

    def jumps(self, state: Packed) -> list[Packed]:
        """The states after each legal jump that lands on the board, if the round goes on."""
        board, column = state & self._board, self._column
        ban_origin, ban_landing = self._ban_origin, self._ban_landing
        barred, barred_landing = self._banned(state)
        # `board // origin & column` has a bit in each layer that holds the jumper. Times the two fields,
        # it is all the bits that the jump flips. The rest of the expression is the new ban.
        return [
            board ^ (board // origin & column) * (origin | landing)
            | landing * ban_origin
            | origin * ban_landing
            for origin, landing in self.shape.jumps(state & self.everything)
            if origin != barred or barred_landing not in (0, landing)
        ]

    def escapes(self, state: Packed, origin: int) -> list[Packed]:
        """The states after one of the `leavers` has escaped: one for each field that the grey may take."""
        board = state & self._board
        lifted = board & ~(origin * self._column)
        kind = (board // origin & self._column).bit_length() - 1
        key = (kind, *[(lifted >> shift & self.everything).bit_count() for shift in self._monkey_shifts])
        if key not in self._outcomes:
            self._outcomes[key] = (self.can_go_on(lifted), self._can_have_won(lifted, kind))
        goes_on, wins = self._outcomes[key]
        free = self._grey_targets & ~(lifted if self.rules.grey_may_take_vacated else board)
        if self.of(Token.GREY, board).bit_count() >= self.rules.greys:
            free = 0
        grey = 1 | 1 << _GREYS * self.width
        with_grey = [lifted | field * grey for field in bits(free)] or [lifted]
        winning = (with_grey if self.rules.grey_after_win else [lifted]) if wins else []
        return [state | self.won for state in winning] + (with_grey if goes_on else [])

    def hidden_bounds(self, state: Packed) -> dict[Token, tuple[int, int]]:
        """The fewest and the most face-down monkeys of each colour, if nobody has won."""
        return {c: (int(c in self.seats and not self.of(c, state)), self.room[c]) for c in self.colours}

    def can_go_on(self, state: Packed) -> bool:
        """Whether some colouring leaves every player a monkey."""
        return self._fits(state, self.hidden_bounds(state))

    def _can_have_won(self, lifted: Packed, escaped_shift: int) -> bool:
        bounds, face_down = self.hidden_bounds(lifted), escaped_shift == self.shifts[Token.FACE_DOWN]
        return any(
            not self.of(colour, lifted) and self._fits(lifted, bounds | {colour: (0, 0)})
            for colour in self.seats
            if (self.room[colour] if face_down else self.shifts[colour] == escaped_shift)
        )

    def _fits(self, state: Packed, bounds: Bounds) -> bool:
        return share_out(self.of(Token.FACE_DOWN, state).bit_count(), bounds) is not None

    def paint(self, state: Packed, hidden: int, colour: Token) -> Packed:
        """The state with the face-down monkeys on these fields turned out to have that colour."""
        return state ^ hidden << self.shifts[Token.FACE_DOWN] | hidden << self.shifts[colour]

    def painted(
        self, state: Packed, bounds: Bounds | None = None, colours: Collection[Token] = COLOURS
    ) -> Iterator[Packed]:
        """Each way to give face-down monkeys these colours, and leave the right number for the others.

        `bounds` says how many of them may have each colour; by default, so that nobody has won.
        """
        bounds = self.hidden_bounds(state) if bounds is None else bounds
        colour = next((each for each in bounds if each in colours), None)
        if colour is None:
            yield from [state] if self._fits(state, bounds) else []
            return
        hidden, (fewest, most) = self.of(Token.FACE_DOWN, state), bounds[colour]
        rest = {other: bound for other, bound in bounds.items() if other is not colour}
        for count in range(fewest, min(most, hidden.bit_count()) + 1):
            if share_out(hidden.bit_count() - count, rest) is not None:
                for chosen in map(sum, combinations(bits(hidden), count)):
                    yield from self.painted(self.paint(state, chosen, colour), rest, colours)

    def bit_move(self, before: Packed, after: Packed) -> BitMove:
        monkeys, left = self.monkeys(before), self.monkeys(after)
        if left.bit_count() < monkeys.bit_count():
            return monkeys & ~left, 0, self.of(Token.GREY, after & ~before)
        return before & ~after & self.everything, after & ~before & self.everything, 0

    def move(self, before: Packed, after: Packed) -> Move:
        return self.shape.move(self.bit_move(before, after))

    def moves(self, path: Path) -> tuple[Move, ...]:
        return tuple(self.move(before, after) for before, after in pairwise(path))
