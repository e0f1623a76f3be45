"""A situation: a position in compiled code, or a moment in the middle of a move. And a set of them."""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper, require_indexable
from malpy.kernel.grid import NOWHERE, Fields
from malpy.kernel.objects import Compiled
from malpy.kernel.wide_words import as_number, as_wide, hashed, rotated, wide_zeros
from malpy.support.budget import require_memory

# Colours are numbered: the seats' in their order, then the others, and last this.
FACE_DOWN = 6
# The stage at which only the grey is left to put down. Any other stage counts the move's jumps so far.
PLACING = 7
WORDS = 6  # of a situation in an array: its pieces, and its numbers with a byte each


class Pieces(NamedTuple):
    """`low`, `middle` and `high` have the monkeys whose colour's number has that bit."""

    monkeys: Fields
    greys: Fields
    low: Fields
    middle: Fields
    high: Fields

    def troop(self, colour: int) -> Fields:
        low, middle, high = _bits_of(colour, self.monkeys)
        return self.monkeys & ~(self.low ^ low | self.middle ^ middle | self.high ^ high)

    def colour_on(self, field: Fields) -> int:
        return bool(self.low & field) + 2 * bool(self.middle & field) + 4 * bool(self.high & field)

    def without(self, fields: Fields) -> "Pieces":
        monkeys, greys, low, middle, high = self
        return Pieces(monkeys & ~fields, greys & ~fields, low & ~fields, middle & ~fields, high & ~fields)

    def with_monkeys(self, free: Fields, colour: int) -> "Pieces":
        low, middle, high = _bits_of(colour, free)
        return Pieces(self.monkeys | free, self.greys, self.low | low, self.middle | middle, self.high | high)

    def after_jump(self, both: Fields) -> "Pieces":
        low, middle, high = moved(self.low, both), moved(self.middle, both), moved(self.high, both)
        return Pieces(moved(self.monkeys, both), moved(self.greys, both), low, middle, high)

    def at_rest(self, turn: int) -> "Situation":
        """Between two moves, and with no last jump."""
        return Situation(self, turn, 0, NOWHERE, NOWHERE, NOWHERE)


class Situation(NamedTuple):
    """Seats count from 0. Each place is NOWHERE if there is none, and also if no clause can read it."""

    pieces: Pieces
    turn: int
    stage: int
    last_origin: int
    last_landing: int
    vacated: int  # by the monkey whose grey is being placed

    def words(self) -> tuple[Fields, ...]:
        (monkeys, greys, low, middle, high), turn, stage, origin, landing, vacated = self
        numbers = turn | stage << 8 | origin << 16 | landing << 24 | vacated << 32
        return monkeys, greys, low, middle, high, as_wide(monkeys, numbers)

    def put(self, array: Array, index: int) -> None:
        for nth, word in enumerate(self.words()):
            array[index, nth] = word

    def hash(self) -> int:
        monkeys, greys, low, middle, high, numbers = self.words()
        board = hashed(monkeys ^ rotated(greys, 29) ^ rotated(middle, 13) ^ rotated(high, 47))
        return hashed(as_wide(low, board) ^ low ^ rotated(numbers, 23))


@helper
def get(array: Array, index: int) -> Situation:
    words = array[index]
    pieces, bits = Pieces(words[0], words[1], words[2], words[3], words[4]), as_number(words[5])
    return Situation(pieces, bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24 & 255, bits >> 32)


@helper
def _bits_of(colour: int, monkeys: Fields) -> tuple[Fields, Fields, Fields]:
    """`low`, `middle` and `high` for monkeys of one colour."""
    nothing = monkeys & ~monkeys
    low, middle = monkeys if colour & 1 else nothing, monkeys if colour & 2 else nothing
    return low, middle, monkeys if colour & 4 else nothing


@helper
def face_down(monkeys: Fields, greys: Fields) -> Pieces:
    low, middle, high = _bits_of(FACE_DOWN, monkeys)
    return Pieces(monkeys, greys, low, middle, high)


@helper
def moved(fields: Fields, both: Fields) -> Fields:
    """The set after a jump between `both` fields, which changes it only if the jumper is in it."""
    return fields ^ both if fields & both else fields


class SituationSet(Compiled):
    """Its members are numbered from 1, in the order in which they came."""

    def __init__(self, width: int, room: int = 0) -> None:
        self.width = width
        self._begin_empty(room)

    def _begin_empty(self, room: int) -> None:
        require_indexable(length := 1 << room.bit_length())
        self.members = wide_zeros(self.width, (length, WORDS))
        self.slots = np.zeros(2 * length, np.int32)  # a hash table of the numbers; 0 is a free slot
        self.size = np.zeros(1, np.int64)

    def make_room(self, more: int) -> None:
        if self.room() < more:
            members = self.members[1 : self.size[0] + 1]
            require_memory(2 * (len(members) + more) * (WORDS * self.width // 8 + 8))
            self._begin_empty(len(members) + more)
            self.add_all(members)

    def room(self) -> int:
        """For this many more."""
        return len(self.members) - 1 - int(self.size[0])

    @entry
    def add_all(self, situations: Array) -> None:
        for index in range(len(situations)):
            self.add(get(situations, index))

    def add(self, now: Situation) -> int:
        """Gives its number. If it is new, there must be room for it."""
        slot = self._slot(now)
        if not self.slots[slot]:
            self.size[0] += 1
            self.slots[slot] = self.size[0]
            now.put(self.members, self.size[0])
        return int(np.int64(self.slots[slot]))

    def number_of(self, now: Situation) -> int:
        """Or 0 if it is no member."""
        return int(np.int64(self.slots[self._slot(now)]))

    def clear(self) -> None:
        """The last member goes first, so that the way to each slot is still unbroken."""
        for number in range(self.size[0], 0, -1):
            self.slots[self._slot(get(self.members, number))] = 0
        self.size[0] = 0

    @large_helper
    def _slot(self, now: Situation) -> int:
        """The slot that has this situation, or is free for it."""
        slot = now.hash() & len(self.slots) - 1
        while self.slots[slot] and get(self.members, self.slots[slot]) != now:
            slot = slot + 1 & len(self.slots) - 1
        return slot
