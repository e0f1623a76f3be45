"""Lower bounds on the way back from a board to a set-up, for the compiled search.

Each escape must be taken back, and each stray (a monkey off the start fields) must jump onto one. Every other
move is a detour. The moves allowed beyond those that must be made are the slack, and detours use it up:

    move taken back                                       slack   marks
    a stray jumps onto a start field                      0
    a monkey comes back from the forest to a start field  0
    a grey jumps; a stray jumps, and is still one         1       its landing
    a monkey comes back off the start fields              1       its field
    a monkey jumps from one start field to another        1       its origin
    a monkey jumps off the start fields                   2       its origin and its landing
    a pass                                                1

So no more fields are marked than there is slack, and a token only ever stands where one stands now, on a
start field, or on a marked field. If even all the fields of the first two kinds offer a stray no row to a
vacant start field, one of a few fields near it must be marked. The same goes for a start field to be filled.
"""

from typing import NamedTuple

from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.grid import WAYS, Fields, WordGrid, in_reach, onwards, single
from malpy.kernel.wide_words import places_in, rotated, size


class SetUps(NamedTuple):
    start: Fields
    placed: int
    spare: int  # how many start fields a set-up leaves free


@helper
def moves_needed(set_ups: SetUps, monkeys: Fields) -> int:
    """One for each monkey that has escaped, and one for each stray."""
    return set_ups.placed - size(monkeys & set_ups.start)


@helper
def may_be_reached(grid: WordGrid, set_ups: SetUps, monkeys: Fields, greys: Fields, moves: int) -> bool:
    """False only if no game of so many moves, or fewer, leads to this board."""
    slack = moves - moves_needed(set_ups, monkeys)
    if slack < 0 or size(monkeys | greys) > set_ups.placed:
        return False
    return slack > 0 or _may_need_no_detour(grid, set_ups, monkeys, monkeys | greys | grid.stones)


@helper
def _may_need_no_detour(grid: WordGrid, set_ups: SetUps, monkeys: Fields, tokens: Fields) -> bool:
    """False only if every way back has a detour. Start fields are filled, and no token is ever taken away."""
    strays, vacant = monkeys & ~set_ups.start, set_ups.start & ~monkeys
    if strays & ~in_reach(grid, vacant, tokens | set_ups.start):
        return False
    sources = _sources(grid, set_ups, monkeys)
    while True:
        filled = in_reach(grid, sources, tokens) & vacant
        if size(vacant ^ filled) <= set_ups.spare:
            return True
        if not filled & ~tokens:
            return False
        tokens |= filled


@helper
def useful_marks(grid: WordGrid, set_ups: SetUps, monkeys: Fields, greys: Fields, slack: int) -> Fields:
    """The fields that the next detour may mark, given some slack. None at all if that is too little."""
    strays, vacant = monkeys & ~set_ups.start, set_ups.start & ~monkeys
    usable, sources = monkeys | greys | grid.stones | set_ups.start, _sources(grid, set_ups, monkeys)
    stranded = strays & ~in_reach(grid, vacant, usable)
    if not set_ups.spare:
        stranded |= vacant & ~in_reach(grid, sources, usable)
    if size(stranded) < slack + (slack > 1):
        return grid.fields
    common, counted, apart = grid.fields, grid.nothing, 0
    for place in places_in(stranded):
        field = single(grid, place)
        # With one mark to spend, a row that it completes must end where the need is met.
        ends = vacant if field & strays else sources
        marks = _marks_that_help(grid, field, usable, ends if slack == 1 else ends | grid.fields)
        common &= marks
        if not marks & counted:  # it takes a mark of its own
            counted, apart = counted | marks, apart + 1
    if slack == 1:
        return common
    return grid.fields if apart <= slack else grid.nothing


@entry
def first_ruled_out(grid: WordGrid, set_ups: SetUps, boards: Array, moves: Array) -> int:
    """For a claim: the first board (monkeys, greys) that the bounds put beyond its number of moves, or -1."""
    for board in range(len(moves)):
        monkeys, greys = boards[board, 0], boards[board, 1]
        slack = moves[board] - moves_needed(set_ups, monkeys)
        if not may_be_reached(grid, set_ups, monkeys, greys, moves[board]):
            return board
        if slack and not useful_marks(grid, set_ups, monkeys, greys, slack):
            return board
    return -1


@helper
def _sources(grid: WordGrid, set_ups: SetUps, monkeys: Fields) -> Fields:
    """Where a vacant start field can be filled from: the strays, and the forest if any have escaped."""
    strays = monkeys & ~set_ups.start
    return strays | ~grid.fields if size(monkeys) < set_ups.placed else strays


@helper
def _marks_that_help(grid: WordGrid, field: Fields, usable: Fields, ends: Fields) -> Fields:
    """The fields that a jump can join to this one, and each gap that alone cuts it off from an end."""
    found = grid.nothing
    for way in range(WAYS):
        step = grid.steps[way]
        beside = rotated(field, step)
        joined = onwards(grid, beside & usable, step, usable)
        gap = (beside | joined) & grid.fields & ~usable
        found |= joined | gap if onwards(grid, gap, step, usable) & ends else joined
    return found & grid.fields & ~grid.stones
