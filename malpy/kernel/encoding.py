"""Between the model and compiled code: the rules as tables, positions as situations, and parts as moves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from malpy.board.field import Field, bits_of
from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Clause
from malpy.kernel.bytecode import Program
from malpy.kernel.compiling import Array
from malpy.kernel.grid import NOWHERE, WAYS, Grid
from malpy.kernel.objects import Compiled
from malpy.kernel.situations import WORDS
from malpy.kernel.wide_words import wide_array
from malpy.model.moment import Moment
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position, Seats
from malpy.model.referee import BAN, Referee
from malpy.model.rows import rays
from malpy.model.rules import Rules
from malpy.model.tables import Entry, jump_table
from malpy.model.traits import is_as_printed
from malpy.model.vocabulary import Vocabulary

# A part is one of these kinds, plus `origin << 8 | landing`. A grey has only a landing, and an escape none.
JUMP, STEP, ESCAPE, GREY, END = (kind << 16 for kind in range(1, 6))
KIND = 7 << 16


class Encoding(Compiled):
    """All that the `Lister` knows of the rules, for positions with these seats and these stones."""

    def __init__(self, rules: Rules, seats: Seats, stones: tuple[Field, ...]) -> None:
        self.rules, self.grid = rules, Grid(replace(rules.layout, stones=stones))
        self.colours = tuple(dict.fromkeys((*seats, *COLOURS, Token.FACE_DOWN)))  # by their numbers
        self.players, self.box, self.chain = len(seats), min(rules.greys, self.grid.width), rules.chain
        self.steps, self.passing, self.grey_after_win = rules.steps, rules.has_passing, rules.grey_after_win
        self.reads_last_origin = rules.reads("last_origin")
        self.reads_last_landing = rules.reads("last_landing")
        self.greys_read_the_move = any(c.uses("origin", "last_origin", "last_landing") for c in rules.grey_on)
        self.wins_read_stuck = rules.reads("stuck")
        self._fill_table(seats)
        program = partial(Program, rules, self.grid, self.colours, self.players)
        # The table is told all that the printed clauses read, so where it says to ask, they do not hold.
        self.forbid = program([clause for clause in rules.forbid if not is_as_printed(clause, rules)])
        self.forbid_but_the_ban = program([clause for clause in rules.forbid if clause.rule != BAN])
        # The lister keeps to the free fields anyway.
        self.grey_on = program([clause for clause in rules.grey_on if clause.term.operator != "free"])
        counting = [clause for clause in rules.wins if _only_counts_own(clause)]
        self.escapes_to_win = np.array(list(_escapes_to_win(rules, seats, counting)))
        self.other_wins = program([clause for clause in rules.wins if clause not in counting])

    def _fill_table(self, seats: Seats) -> None:
        grid, layout, stones = self.grid, self.grid.layout, bits_of(self.grid.layout.stones)
        table = jump_table(self.rules, seats, stones)
        # [is it grey, has it just landed (2: and would go straight back), origin, way, length of the row]
        self.entries = np.full((2, 3, grid.width, WAYS, max(map(len, layout.lines))), Entry.BARRED, np.uint8)
        exits, doubtful = (set[Field](), set[Field]()), (set[Field](), set[Field]())
        for is_grey, field in product((False, True), layout.monkey_fields):
            on_board, out = set[Entry](), set[Entry]()
            for way, ray in enumerate(rays(layout.outline)[field.bit]):
                for length, row in enumerate(ray):
                    if row.landing & stones or not (length or self.steps):
                        continue
                    plain = table.entry(row, is_grey, False)
                    landed = table.entry(row, is_grey, True) if self.reads_last_landing else plain
                    found = [plain, landed, landed]
                    if landed is Entry.ASK and self.reads_last_landing:
                        found[1:] = [table.entry(row, is_grey, True, back) for back in (False, True)]
                    self.entries[int(is_grey), :, grid.place_of[field], way, length] = found
                    (on_board if row.landing else out).add(plain)
                    if not row.landing and set(found) != {Entry.BARRED}:
                        exits[is_grey].add(field)
            if not (on_board | out if field in exits[is_grey] else on_board) <= {Entry.ALLOWED}:
                doubtful[is_grey].add(field)
        # The origins from which some way out may be open, and those whose rows must be looked up one by one.
        self.monkey_exits, self.grey_exits = map(grid.word, exits)
        self.doubtful_monkeys, self.doubtful_greys = map(grid.word, doubtful)

    def situations(self, positions: Iterable[Position]) -> Array:
        """An array for `get`."""
        return wide_array(self.grid.width, list(map(self._words, positions)), WORDS)

    def _words(self, position: Position) -> list[int]:
        """As `Situation.words` has them."""
        bits, board, last = self.grid.bits, position.board, position.last
        numbers = {field: self.colours.index(board[field]) for field in board.monkeys()}
        colour_bits = [bits(field for field in numbers if numbers[field] & bit) for bit in (1, 2, 4)]
        origin = landing = NOWHERE
        if isinstance(last, Jump):
            origin = self.grid.place_of[last.origin] if self.reads_last_origin else NOWHERE
            landing = self.grid.place_of[last.landing] if self.reads_last_landing else NOWHERE
        rest = position.turn - 1 | origin << 16 | landing << 24
        return [bits(numbers), bits(board.fields_of(Token.GREY)), *colour_bits, rest]

    def move(self, parts: Iterable[int]) -> Move:
        """From all the parts of one move."""
        field_at, path, grey, escapes = self.grid.field_at, list[Field](), None, False
        for part in parts:
            kind, origin, landing = part & KIND, field_at.get(part >> 8 & 255), field_at.get(part & 255)
            if kind == GREY:
                grey = landing
            elif origin:
                path[-1:] = [origin, landing] if landing else [origin]
                escapes = kind == ESCAPE
        if escapes:
            return Escape(path[0], grey, tuple(path[1:]))
        return Jump(path[0], path[-1], tuple(path[1:-1])) if path else Pass()


def _only_counts_own(clause: Clause) -> bool:
    words = {part.operator for part in clause.term.parts() if not part.operands}
    return clause.only_counts_colours and words <= {"own", "escaped_own", "players", "number"}


def _escapes_to_win(rules: Rules, seats: Seats, counting: list[Clause]) -> Iterator[int]:
    """For 0, 1, … monkeys of a seat. Where no number of escapes will do, one more than can be made."""
    outline, needed = rules.layout.outline, 0
    for count in range(len(outline) + 1):
        words = Vocabulary(Referee(rules, Moment(outline, seats, {seats[0]: (1 << count) - 1}, ())), seat=1)
        needed = 0 if any(clause.value(words) for clause in counting) else needed + 1
        yield needed
