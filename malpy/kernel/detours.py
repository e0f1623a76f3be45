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

from malpy.kernel.compiling import Array, entry
from malpy.kernel.grid import WAYS, Fields, Grid
from malpy.kernel.objects import Compiled
from malpy.kernel.wide_words import places_in, rotated, size


class Detours(Compiled):
    def __init__(self, grid: Grid, placed: int) -> None:
        self.grid, self.start, self.placed = grid, grid.word(grid.layout.start_fields), placed
        self.spare = len(grid.layout.start_fields) - placed  # how many start fields a set-up leaves free

    def moves_needed(self, monkeys: Fields) -> int:
        """One for each monkey that has escaped, and one for each stray."""
        return self.placed - size(monkeys & self.start)

    def may_be_reached(self, monkeys: Fields, greys: Fields, moves: int) -> bool:
        """False only if no game of so many moves, or fewer, leads to this board."""
        slack = moves - self.moves_needed(monkeys)
        if slack < 0 or size(monkeys | greys) > self.placed:
            return False
        return slack > 0 or self._may_need_none(monkeys, monkeys | greys | self.grid.stones)

    def useful_marks(self, monkeys: Fields, greys: Fields, slack: int) -> Fields:
        """The fields that the next detour may mark, given some slack. None at all if that is too little."""
        grid, strays, vacant = self.grid, monkeys & ~self.start, self.start & ~monkeys
        usable, sources = monkeys | greys | grid.stones | self.start, self._sources(monkeys)
        stranded = strays & ~grid.in_reach(vacant, usable)
        if not self.spare:
            stranded |= vacant & ~grid.in_reach(sources, usable)
        if size(stranded) < slack + (slack > 1):
            return grid.fields
        common, counted, apart = grid.fields, grid.nothing, 0
        for place in places_in(stranded):
            field = grid.single(place)
            # With one mark to spend, a row that it completes must end where the need is met.
            ends = vacant if field & strays else sources
            marks = self._marks_that_help(field, usable, ends if slack == 1 else ends | grid.fields)
            common &= marks
            if not marks & counted:  # it takes a mark of its own
                counted, apart = counted | marks, apart + 1
        if slack == 1:
            return common
        return grid.fields if apart <= slack else grid.nothing

    @entry
    def first_ruled_out(self, boards: Array, moves: Array) -> int:
        """For a claim: the first board (monkeys, greys) that is put beyond its number of moves, or -1."""
        for board in range(len(moves)):
            monkeys, greys = boards[board, 0], boards[board, 1]
            slack = moves[board] - self.moves_needed(monkeys)
            if not self.may_be_reached(monkeys, greys, moves[board]):
                return board
            if slack and not self.useful_marks(monkeys, greys, slack):
                return board
        return -1

    def _may_need_none(self, monkeys: Fields, tokens: Fields) -> bool:
        """False only if every way back has a detour. Start fields are filled, and no token is taken away."""
        strays, vacant, sources = monkeys & ~self.start, self.start & ~monkeys, self._sources(monkeys)
        if strays & ~self.grid.in_reach(vacant, tokens | self.start):
            return False
        while True:
            filled = self.grid.in_reach(sources, tokens) & vacant
            if size(vacant ^ filled) <= self.spare:
                return True
            if not filled & ~tokens:
                return False
            tokens |= filled

    def _sources(self, monkeys: Fields) -> Fields:
        """Where a vacant start field can be filled from: the strays, and the forest if any have escaped."""
        strays = monkeys & ~self.start
        return strays | ~self.grid.fields if size(monkeys) < self.placed else strays

    def _marks_that_help(self, field: Fields, usable: Fields, ends: Fields) -> Fields:
        """The fields that a jump can join to this one, and each gap that alone cuts it off from an end."""
        grid, found = self.grid, self.grid.nothing
        for way in range(WAYS):
            step = grid.steps[way]
            beside = rotated(field, step)
            joined = grid.onwards(beside & usable, step, usable)
            gap = (beside | joined) & grid.fields & ~usable
            found |= joined | gap if grid.onwards(gap, step, usable) & ends else joined
        return found & grid.fields & ~grid.stones
