"""A situation: a position in compiled code, or a moment in the middle of a move. And a set of them."""

from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, helper, large_helper, require_indexable
from malpy.kernel.grid import NOWHERE, Fields
from malpy.kernel.references import by_reference
from malpy.kernel.wide_words import as_number, as_wide, hashed, rotated, wide_zeros
from malpy.support.budget import require_memory

# Colours are numbered: the seats' in their order, then the others, and last this.
FACE_DOWN = 6
# The stage at which only the grey is left to put down. Any other stage counts the move's jumps so far.
PLACING = 7
WORDS = 6  # of a situation in an array


class Pieces(NamedTuple):
    """`low`, `middle` and `high` have the monkeys whose colour's number has that bit."""

    monkeys: Fields
    greys: Fields
    low: Fields
    middle: Fields
    high: Fields


class Situation(NamedTuple):
    """Seats count from 0. Each place is NOWHERE if there is none, and also if no clause can read it."""

    pieces: Pieces
    turn: int
    stage: int
    last_origin: int
    last_landing: int
    vacated: int  # by the monkey whose grey is being placed


@helper
def at_rest(pieces: Pieces, turn: int) -> Situation:
    """Between two moves, and with no last jump."""
    return Situation(pieces, turn, 0, NOWHERE, NOWHERE, NOWHERE)


@helper
def troop(pieces: Pieces, colour: int) -> Fields:
    monkeys, greys, low, middle, high = pieces
    odd_ones = low ^ _if_bit(greys, colour, 0) | middle ^ _if_bit(greys, colour, 1)
    return monkeys & ~(odd_ones | high ^ _if_bit(greys, colour, 2))


@helper
def _if_bit(like: Fields, number: int, bit: int) -> Fields:
    """Every place if the number has that bit, and else none."""
    return as_wide(like, -(number >> bit & 1))


@helper
def colour_on(pieces: Pieces, field: Fields) -> int:
    return bool(pieces.low & field) + 2 * bool(pieces.middle & field) + 4 * bool(pieces.high & field)


@helper
def without(pieces: Pieces, fields: Fields) -> Pieces:
    monkeys, greys, low, middle, high = pieces
    return Pieces(monkeys & ~fields, greys & ~fields, low & ~fields, middle & ~fields, high & ~fields)


@helper
def with_monkeys(pieces: Pieces, free: Fields, colour: int) -> Pieces:
    monkeys, greys, low, middle, high = pieces
    low, middle = low | free & _if_bit(free, colour, 0), middle | free & _if_bit(free, colour, 1)
    return Pieces(monkeys | free, greys, low, middle, high | free & _if_bit(free, colour, 2))


@helper
def face_down(monkeys: Fields, greys: Fields) -> Pieces:
    nothing = as_wide(greys, 0)
    return with_monkeys(Pieces(nothing, greys, nothing, nothing, nothing), monkeys, FACE_DOWN)


@helper
def moved(fields: Fields, both: Fields) -> Fields:
    """The set after a jump between `both` fields, which changes it only if the jumper is in it."""
    return fields ^ both if fields & both else fields


def packed(turn: int, stage: int, last_origin: int, last_landing: int, vacated: int) -> int:
    """The numbers of a situation, a byte each. They are its last word in an array."""
    return turn | stage << 8 | last_origin << 16 | last_landing << 24 | vacated << 32


_packed = helper(packed)


@helper
def words_of(now: Situation) -> tuple[Fields, ...]:
    monkeys, greys, low, middle, high = now.pieces
    numbers = _packed(now.turn, now.stage, now.last_origin, now.last_landing, now.vacated)
    return monkeys, greys, low, middle, high, as_wide(monkeys, numbers)


def room_for(width: int, situations: int) -> Array:
    """An array for `put` and `get`."""
    return wide_zeros(width, (situations, WORDS))


@helper
def put(array: Array, index: int, now: Situation) -> None:
    for nth, word in enumerate(words_of(now)):
        array[index, nth] = word


@helper
def get(array: Array, index: int) -> Situation:
    words = array[index]
    pieces, bits = Pieces(words[0], words[1], words[2], words[3], words[4]), as_number(words[5])
    return Situation(pieces, bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24 & 255, bits >> 32)


@helper
def hash_of(now: Situation) -> int:
    monkeys, greys, low, middle, high, numbers = words_of(now)
    board = hashed(monkeys ^ rotated(greys, 29) ^ rotated(middle, 13) ^ rotated(high, 47))
    return hashed(as_wide(low, board) ^ low ^ rotated(numbers, 23))


@by_reference
class SituationSet(NamedTuple):
    """Its members are numbered from 1, in the order in which they came."""

    members: Array
    slots: Array  # a hash table of their numbers; 0 is a free slot
    size: Array  # just one number

    @property
    def room(self) -> int:
        """For this many more."""
        return len(self.members) - 1 - int(self.size[0])

    def with_room(self, more: int) -> "SituationSet":
        """This set or a larger copy, with room for so many more."""
        if self.room >= more:
            return self
        count = int(self.size[0])
        require_memory(2 * (count + more) * (self.members[0].nbytes + 8))
        grown = situation_set(8 * self.members.itemsize, count + more)
        add_all(grown, self.members[1 : count + 1])
        return grown


def situation_set(width: int, room: int) -> SituationSet:
    length = 1 << room.bit_length()
    require_indexable(length)
    return SituationSet(room_for(width, length), np.zeros(2 * length, np.int32), np.zeros(1, int))


@large_helper
def _slot(among: SituationSet, now: Situation) -> int:
    """The slot that has this situation, or is free for it."""
    slot = hash_of(now) & len(among.slots) - 1
    while among.slots[slot] and get(among.members, among.slots[slot]) != now:
        slot = slot + 1 & len(among.slots) - 1
    return slot


@helper
def number_in(among: SituationSet, now: Situation) -> int:
    """It is added if it is new, and there must be room for that."""
    slot = _slot(among, now)
    if not among.slots[slot]:
        among.size[0] += 1
        among.slots[slot] = among.size[0]
        put(among.members, among.size[0], now)
    return int(np.int64(among.slots[slot]))


@helper
def number_if_in(among: SituationSet, now: Situation) -> int:
    """Or else 0."""
    return int(np.int64(among.slots[_slot(among, now)]))


@helper
def clear(among: SituationSet) -> None:
    """The last member goes first, so that the way to each slot is still unbroken."""
    for number in range(among.size[0], 0, -1):
        among.slots[_slot(among, get(among.members, number))] = 0
    among.size[0] = 0


@entry
def add_all(among: SituationSet, situations: Array) -> None:
    for index in range(len(situations)):
        number_in(among, get(situations, index))
