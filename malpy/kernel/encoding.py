"""Between the model and compiled code: the rules as a `Lister`, positions as situations, parts as moves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product

import numpy as np

from malpy.board.field import Field, bits_of
from malpy.board.tokens import Token
from malpy.conditions.condition import Clause
from malpy.kernel.bytecode import colours_in_order, program
from malpy.kernel.compiling import Array
from malpy.kernel.grid import NOWHERE, WAYS, Places
from malpy.kernel.lister import ALLOWED, ASK, BARRED, ESCAPE, GREY, KIND, Lister
from malpy.kernel.situations import WORDS, packed
from malpy.kernel.wide_words import wide, wide_array
from malpy.model.moment import Moment
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Position, Seats
from malpy.model.referee import BAN, Referee
from malpy.model.rows import rays
from malpy.model.rules import Rules
from malpy.model.tables import Entry, jump_table
from malpy.model.traits import is_as_printed
from malpy.model.vocabulary import Vocabulary

_ENTRIES = {Entry.BARRED: BARRED, Entry.ALLOWED: ALLOWED, Entry.ASK: ASK}


class Encoding:
    """For positions with these seats and these stones. Get one from `encoding_for`."""

    def __init__(self, rules: Rules, seats: Seats, stones: tuple[Field, ...]) -> None:
        self.rules, self.seats, self.colours = rules, seats, colours_in_order(seats)
        self.layout = replace(rules.layout, stones=stones)
        self.places = Places(self.layout)
        self.width = self.places.width
        self.lister = self._lister()

    def situations(self, positions: Iterable[Position]) -> Array:
        """An array for `get`."""
        return wide_array(self.width, list(map(self._words, positions)), WORDS)

    def _words(self, position: Position) -> list[int]:
        bits, board, last = self.places.bits, position.board, position.last
        numbers = {field: self.colours.index(board[field]) for field in board.monkeys()}
        colour_bits = [bits(field for field in numbers if numbers[field] & bit) for bit in (1, 2, 4)]
        origin = landing = NOWHERE
        if isinstance(last, Jump):
            origin = self.places.of[last.origin] if self.lister.reads_last_origin else NOWHERE
            landing = self.places.of[last.landing] if self.lister.reads_last_landing else NOWHERE
        rest = packed(position.turn - 1, 0, origin, landing, NOWHERE)
        return [bits(numbers), bits(board.fields_of(Token.GREY)), *colour_bits, rest]

    def move(self, parts: Iterable[int]) -> Move:
        """From all the parts of one move."""
        field, path, grey, escapes = self.places.field, list[Field](), None, False
        for part in parts:
            kind, origin, landing = part & KIND, field.get(part >> 8 & 255), field.get(part & 255)
            if kind == GREY:
                grey = landing
            elif origin:
                path[-1:] = [origin, landing] if landing else [origin]
                escapes = kind == ESCAPE
        if not path:
            return Pass()
        return (
            Escape(path[0], grey, tuple(path[1:])) if escapes else Jump(path[0], path[-1], tuple(path[1:-1]))
        )

    def _lister(self) -> Lister:
        rules, places = self.rules, self.places
        code = partial(program, rules=rules, seats=self.seats, places=places)
        entries, exits, doubtful = self._table()
        counting = [clause for clause in rules.wins if _only_counts_own(clause)]
        return Lister(
            grid=places.grid,
            entries=entries,
            monkey_exits=wide(self.width, exits[False]),
            grey_exits=wide(self.width, exits[True]),
            doubtful_monkeys=wide(self.width, doubtful[False]),
            doubtful_greys=wide(self.width, doubtful[True]),
            # The table is told all that the printed clauses read, so where it says to ask, they do not hold.
            forbid=code([clause for clause in rules.forbid if not is_as_printed(clause, rules)]),
            forbid_but_the_ban=code([clause for clause in rules.forbid if clause.rule != BAN]),
            # The lister keeps to the free fields anyway.
            grey_on=code([clause for clause in rules.grey_on if clause.term.operator != "free"]),
            escapes_to_win=np.array(list(self._escapes_to_win(counting))),
            other_wins=code([clause for clause in rules.wins if clause not in counting]),
            players=len(self.seats),
            box=min(rules.greys, len(places.of)),
            chain=rules.chain,
            steps=rules.steps,
            passing=rules.has_passing,
            grey_after_win=rules.grey_after_win,
            reads_last_origin=rules.reads("last_origin"),
            reads_last_landing=rules.reads("last_landing"),
            greys_read_the_move=any(c.uses("origin", "last_origin", "last_landing") for c in rules.grey_on),
            wins_read_stuck=rules.reads("stuck"),
        )

    def _table(self) -> tuple[Array, list[int], list[int]]:
        """The entries; and for a monkey and for a grey, the fields with exits and the doubtful fields."""
        layout, stones = self.layout, bits_of(self.layout.stones)
        table = jump_table(self.rules, self.seats, stones)
        entries = np.full((2, 3, self.width, WAYS, max(map(len, layout.lines))), BARRED, np.uint8)
        exits, doubtful = [0, 0], [0, 0]
        for is_grey, field in product((False, True), layout.monkey_fields):
            place, on_board, out = self.places.of[field], set[Entry](), set[Entry]()
            for way, ray in enumerate(rays(layout.outline)[field.bit]):
                for length, row in enumerate(ray):
                    if row.landing & stones or not (length or self.rules.steps):
                        continue
                    plain = table.entry(row, is_grey, False)
                    landed = table.entry(row, is_grey, True) if self.rules.reads("last_landing") else plain
                    found = [plain, landed, landed]
                    if landed is Entry.ASK and self.rules.reads("last_landing"):
                        found[1:] = [table.entry(row, is_grey, True, back) for back in (False, True)]
                    entries[int(is_grey), :, place, way, length] = [_ENTRIES[entry] for entry in found]
                    (on_board if row.landing else out).add(plain)
                    exits[is_grey] |= (not row.landing and set(found) != {Entry.BARRED}) << place
            if exits[is_grey] >> place & 1:
                on_board |= out
            doubtful[is_grey] |= (not on_board <= {Entry.ALLOWED}) << place
        return entries, exits, doubtful

    def _escapes_to_win(self, counting: list[Clause]) -> Iterator[int]:
        """For 0, 1, … monkeys of a seat. Where no number of escapes will do, one more than can be made."""
        outline, needed = self.layout.outline, 0
        for count in range(len(outline) + 1):
            moment = Moment(outline, self.seats, {self.seats[0]: (1 << count) - 1}, ())
            words = Vocabulary(Referee(self.rules, moment), seat=1)
            needed = 0 if any(clause.value(words) for clause in counting) else needed + 1
            yield needed


def _only_counts_own(clause: Clause) -> bool:
    words = {part.operator for part in clause.term.parts() if not part.operands}
    return clause.only_counts_colours and words <= {"own", "escaped_own", "players", "number"}


@lru_cache(maxsize=16)
def encoding_for(rules: Rules, seats: Seats, stones: tuple[Field, ...] | None = None) -> Encoding:
    return Encoding(rules, seats, rules.layout.stones if stones is None else stones)


def encoding_of(position: Position, rules: Rules) -> Encoding:
    """A position that was typed may have its stones elsewhere than the rules do."""
    stones = tuple(position.board.fields_of(Token.STONE))
    return encoding_for(rules, position.seats, None if stones == rules.layout.stones else stones)
