"""Whole moves on positions packed into one integer, for searches in plain Python.

A state is a board, its ban and whether the round is won; it has no turn and no history. With face-down
monkeys a move is there if some colouring allows it. The claim `searched_moves_equal_the_models` ties
all this to the model.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise

from malpy.deduction.hidden_colours import Bounds, colourings, share_out
from malpy.model import moving
from malpy.model.board import COLOURS, Board, Token, bare_board
from malpy.model.field import Field
from malpy.model.jumping import ban
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.search.bitboard import Geometry, LineTable, bits, geometry

Packed = int
Path = list[Packed]

# A state is a stack of sets of fields: these four, and then one for each kind of monkey.
_TAKEN, _BANNED_ORIGIN, _BANNED_LANDING, _GREYS = range(4)


@cache
def _stoneless(radius: int) -> Geometry:
    """For a board whose stone is off the centre: whatever stands there may jump."""
    shape = Geometry(radius)
    shape.lines = [(mask, LineTable(line.cells, 0)) for mask, line in shape.lines]
    return shape


class StateSpace:
    """The states that can follow `origin`, which also says how many of each colour may lie face down."""

    def __init__(self, origin: Position, rules: Rules) -> None:
        self.origin, self.rules, self.seats = origin, rules, origin.seats
        board, usual = origin.board, geometry(rules.radius)
        self.stones = usual.pack(board.fields_of(Token.STONE))
        self.shape = usual if self.stones == usual.stone else _stoneless(rules.radius)
        # Python hashes modulo 2**61 - 1, so with 61 bits to a set all colourings of a board would collide.
        self.width, self.everything = len(usual.bit) + (len(usual.bit) == 61), usual.everything
        self.colours = rules.colours(self.seats)
        kinds = [Token.FACE_DOWN, *(c for c in COLOURS if c in self.colours or board.count(c))]
        self.shifts = {kind: (_GREYS + n) * self.width for n, kind in enumerate([Token.GREY, *kinds])}
        self.won = 1 << (_GREYS + len(self.shifts)) * self.width
        self._monkey_shifts = [self.shifts[kind] for kind in kinds]
        self._column = 1 + sum(1 << shift for shift in self.shifts.values())
        self._board = self.everything * self._column
        self._ban_origin = (rules.undo_ban != "off") << _BANNED_ORIGIN * self.width
        self._ban_landing = (rules.undo_ban == "exact") << _BANNED_LANDING * self.width
        self._grey_fields = (
            usual.pack(rules.start_fields) if rules.grey_fields == "start" else self.everything
        )
        self._room = {c: max(0, rules.troop(origin.players) - board.count(c)) for c in self.colours}
        self._outcomes: dict[tuple[int, ...], tuple[bool, bool]] = {}
        packed = self.pack(origin)
        if not self.can_go_on(packed):  # no colouring fits the troops: allow any, as on other odd boards
            self._room = dict.fromkeys(self.colours, self.width)
        self.winners = {moving.winner(each.board, self.seats) for each in colourings(origin, rules)}
        self.root = packed if None in self.winners and self.can_go_on(packed) else packed | self.won

    @staticmethod
    def of_set_ups(rules: Rules, players: int) -> "StateSpace":
        """Every round of that many players, face down."""
        board = bare_board(rules.radius)
        for field in rules.start_fields[: rules.monkeys_placed(players)]:
            board = board.put(field, Token.FACE_DOWN)
        return StateSpace(Position(board, usual_seats(players)), rules)

    def set_up(self, chosen: Sequence[Field]) -> Packed:
        return self.stones | self.shape.pack(chosen) * (1 | 1 << self.shifts[Token.FACE_DOWN])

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
        tokens = {field: kind for kind in self.shifts for field in self.shape.unpack(self.of(kind, state))}
        return Board(self.rules.radius, dict.fromkeys(self.shape.unpack(self.stones), Token.STONE) | tokens)

    def ban(self, state: Packed) -> Jump | Field | None:
        origin, landing = (self.shape.field.get(bit) for bit in self._banned(state))
        return Jump(origin, landing) if origin and landing else origin

    def _banned(self, state: Packed) -> tuple[int, int]:
        return (
            state >> _BANNED_ORIGIN * self.width & self.everything,
            state >> _BANNED_LANDING * self.width & self.everything,
        )

    def without_ban(self, state: Packed) -> Packed:
        return state & self._board

    def of(self, kind: Token, state: Packed) -> int:
        return state >> self.shifts[kind] & self.everything

    def monkeys(self, state: Packed) -> int:
        return state & self.everything & ~(self.stones | state >> _GREYS * self.width)

    def successors(self, state: Packed) -> list[Packed]:
        if state >= self.won:
            return []
        found = self.jumps(state)
        origin, landing = self._banned(state)
        exits = self.shape.exits(state & self.everything) & self.monkeys(state)
        for escaping in bits(exits if landing else exits & ~origin):
            found += self._escapes(state & self._board, escaping)
        if not found and self.rules.stuck == "pass" and origin and self.successors(state & self._board):
            return [state & self._board]
        return found

    def jumps(self, state: Packed) -> list[Packed]:
        """The states after each legal jump that lands on the board."""
        board, column, stones = state & self._board, self._column, self.stones
        ban_origin, ban_landing = self._ban_origin, self._ban_landing
        barred, barred_landing = self._banned(state)
        return [
            board ^ (board // origin & column) * (origin | landing)
            | landing * ban_origin
            | origin * ban_landing
            for origin, landing in self.shape.jumps(state & self.everything)
            if not (origin & stones or (origin == barred and barred_landing in (0, landing)))
        ]

    def _escapes(self, board: Packed, origin: int) -> list[Packed]:
        lifted = board & ~(origin * self._column)
        kind = (board // origin & self._column).bit_length() - 1
        key = (kind, *[(lifted >> shift & self.everything).bit_count() for shift in self._monkey_shifts])
        if key not in self._outcomes:
            self._outcomes[key] = (self.can_go_on(lifted), self._can_have_won(lifted, kind))
        goes_on, wins = self._outcomes[key]
        free = self._grey_fields & ~(board if self.rules.grey_fields == "not-vacated" else lifted)
        if self.of(Token.GREY, board).bit_count() >= self.rules.greys:
            free = 0
        grey = 1 | 1 << _GREYS * self.width
        with_grey = [lifted | field * grey for field in bits(free)] or [lifted]
        winning = (with_grey if self.rules.grey_after_win else [lifted]) if wins else []
        return [state | self.won for state in winning] + (with_grey if goes_on else [])

    def hidden_bounds(self, state: Packed) -> dict[Token, tuple[int, int]]:
        """The fewest and the most face-down monkeys of each colour, if nobody has won."""
        return {c: (int(c in self.seats and not self.of(c, state)), self._room[c]) for c in self.colours}

    def can_go_on(self, state: Packed) -> bool:
        """Whether some colouring leaves every player a monkey."""
        return self._fits(state, self.hidden_bounds(state))

    def _can_have_won(self, lifted: Packed, escaped_shift: int) -> bool:
        bounds, face_down = self.hidden_bounds(lifted), escaped_shift == self.shifts[Token.FACE_DOWN]
        return any(
            not self.of(colour, lifted) and self._fits(lifted, bounds | {colour: (0, 0)})
            for colour in self.seats
            if (self._room[colour] if face_down else self.shifts[colour] == escaped_shift)
        )

    def _fits(self, state: Packed, bounds: Bounds) -> bool:
        return share_out(self.of(Token.FACE_DOWN, state).bit_count(), bounds) is not None

    def painted(self, state: Packed) -> Iterator[Packed]:
        """Each colouring of the face-down monkeys in which nobody has won."""
        hidden = self.of(Token.FACE_DOWN, state)
        bounds = list(self.hidden_bounds(state).items())

        def paint(state: Packed, left: int, done: int) -> Iterator[Packed]:
            if done == len(bounds):
                yield state
                return
            colour, (fewest, most) = bounds[done]
            for count in range(fewest, min(most, left.bit_count()) + 1):
                if share_out(left.bit_count() - count, dict(bounds[done + 1 :])) is not None:
                    for chosen in map(sum, combinations(bits(left), count)):
                        yield from paint(state | chosen << self.shifts[colour], left ^ chosen, done + 1)

        return paint(state ^ hidden << self.shifts[Token.FACE_DOWN], hidden, 0)

    def move(self, before: Packed, after: Packed) -> Move:
        field = self.shape.field
        if self.monkeys(before).bit_count() > self.monkeys(after).bit_count():
            escaped_from = field[self.monkeys(before) & ~self.monkeys(after)]
            return Escape(escaped_from, field.get(self.of(Token.GREY, after & ~before)))
        origin, landing = before & ~after & self.everything, after & ~before & self.everything
        return Jump(field[origin], field[landing]) if origin else Pass()

    def moves(self, path: Path) -> tuple[Move, ...]:
        return tuple(self.move(before, after) for before, after in pairwise(path))


def path_to(state: Packed, parents: Mapping[Packed, Packed | None]) -> Path:
    path = [state]
    while (parent := parents[path[-1]]) is not None:
        path.append(parent)
    return path[::-1]
