"""Searches for a way back from some boards to a set-up, in a given number of moves and blind to colours.

It goes depth first on every core, and leaves a board as soon as `detours` shows that its slack is too little.
The threads share a table of the boards that one of them has taken up, which is also how they share the work.
A move is taken back by proposing the earlier board from the rows, and having the lister confirm the move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry, helper, large_helper
from malpy.kernel.detours import Detours
from malpy.kernel.encoding import END, ESCAPE, GREY, JUMP, KIND
from malpy.kernel.grid import NOWHERE, WAYS, Fields, landing_of, origin_of
from malpy.kernel.lister import lister_for
from malpy.kernel.objects import Compiled
from malpy.kernel.running import Meter, run_all
from malpy.kernel.situations import Situation, face_down, moved
from malpy.kernel.wide_words import (
    exchange,
    hashed,
    places_in,
    room_for_a_list,
    rotated,
    size,
    wide_array,
    wide_zeros,
)
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.rules import Rules
from malpy.support.budget import Budget, free_memory

MOST_BYTES = 2**30
LONGEST = 250

# A move is its first part, with the grey's place in the bits above.
_GREY_SHIFT = 24
_FIRST_PART = (1 << _GREY_SHIFT) - 1
_NO_MOVE = 0

# Every thread walks the last few moves by itself, and beyond them takes up what no other has.
_MOVES_WALKED_BY_ALL = 4
_SLOTS_TRIED = 4
_LOCKED = -1
# A search this small stays on one thread, and so always finds the same game.
_FEW_BOARDS = 100_000
# The table is sized for the boards expected, which may be this many times those of the last search.
_MOST_GROWTH = 16
_SLOTS_A_BOARD = 4
_FEWEST_SLOTS = 30_000


class LastBoard(NamedTuple):
    """A board to search back from: the last of the game, or the one before the `move` that must end it."""

    monkeys: Sequence[Field]
    greys: Sequence[Field]
    move: Move | None


class FoundWay(NamedTuple):
    """`moves` lead from the set-up to `ends[end]`."""

    moves: list[Move]
    end: int


class WaysBack(Compiled):
    """With a `period` the game's length counts only modulo that, as it does for whose turn it is."""

    def __init__(self, rules: Rules, players: int, ends: Sequence[LastBoard], period: int = 1) -> None:
        assert rules.has(needs.SEARCHING_BACK)
        self.lister, self.period = lister_for(rules, players), period
        self.grid = grid = self.lister.grid
        self.detours = Detours(grid, rules.monkeys_placed(players))
        self.for_greys = grid.word(rules.grey_targets)
        # A shortest game never jumps straight back, unless that makes it fit the turn or the last move.
        heeds_ban = rules.bans_jumper or period > 1 or any(isinstance(end.move, Jump | Pass) for end in ends)
        self.heeds_ban, self.ban_holds_monkey = rules.bans_return and heeds_ban, rules.bans_jumper
        boards = [(grid.bits(end.monkeys), grid.bits(end.greys)) for end in ends]
        self.ends = wide_array(grid.width, boards, 2)
        self.last_moves = np.array([self._code(end.move) for end in ends], np.int64)
        self._visited, self._growth = 0, 1.0  # in the last search, and from the one before to that

    def within(self, length: int, jobs: int, budget: Budget) -> FoundWay | None:
        """A game of at most that many moves, if there is one. None may be shorter, or the ban may be broken.

        Each board visited is a step of the budget.
        """
        before, expected = self._visited, self._visited * self._growth
        while True:
            count = jobs if expected > _FEW_BOARDS else 1
            seen = _SeenBoards(self.grid.width, expected, count)
            threads = [_Thread(self, seen, number, length) for number in range(count)]
            calls = [(thread,) for thread in threads]
            for thread, end in zip(threads, run_all(_Thread.search, calls, jobs, budget), strict=True):
                if end >= 0:
                    return FoundWay([self._move(code) for code in thread.path.tolist() if code], end)
            self._visited = sum(int(thread.visits[0]) for thread in threads)
            if not seen.must_stop[0]:
                self._growth = min(_MOST_GROWTH, max(1, self._visited / max(1, before)))
                return None
            expected = max(2 * expected, 4 * self._visited)

    def _code(self, move: Move | None) -> int:
        place = self.grid.place_of
        if isinstance(move, Jump):
            return JUMP | place[move.origin] << 8 | place[move.landing]
        if isinstance(move, Escape):
            grey = place[move.grey] if move.grey else NOWHERE
            return ESCAPE | place[move.origin] << 8 | grey << _GREY_SHIFT
        return _NO_MOVE if move is None else END

    def _move(self, code: int) -> Move:
        return self.lister.move([code & _FIRST_PART, GREY | code >> _GREY_SHIFT])

    # The rest is for compiled code.

    def list_moves_before(
        self, monkeys: Fields, greys: Fields, later: int, marks: Fields, moves: Array
    ) -> int:
        """Each move that may have led here, and its cost. A detour must mark one of `marks`."""
        lister, grid, start, rows, listed = self.lister, self.grid, self.detours.start, room_for_a_list(), 0
        pieces, tokens = face_down(monkeys, greys), monkeys | greys | grid.stones
        for n in range(grid.list_rows(monkeys | greys if marks else monkeys & ~start, tokens, rows)):
            landing, origin = origin_of(rows[n]), landing_of(rows[n])
            here, there = grid.single(landing), grid.single(origin)
            cost = 1 if here & greys else bool(here & start) + (not there & start)
            if cost and not marks & (here if here & start & monkeys else there):
                continue
            # The ban bears only on the monkey that has just landed, and on a pass.
            may_be_banned = self.heeds_ban and (later == END or origin_of(later) == landing)
            landed = Situation(pieces, 0, 0, origin, landing, NOWHERE)
            if not may_be_banned or lister.allows(landed, later & _FIRST_PART):
                moves[listed, 0], moves[listed, 1] = JUMP | origin << 8 | landing, cost
                listed += 1
        if later == END:
            return listed
        if lister.passing and self.heeds_ban and marks:
            moves[listed, 0], moves[listed, 1] = END, 1
            listed += size(lister.jumpers_and_leavers(pieces.at_rest(0))[0]) == 1
        # Each grey in turn is taken to have come with an escape; and none, if one is missing.
        newcomers = greys & self.for_greys
        if size(monkeys | greys) < self.detours.placed:
            newcomers |= grid.single(NOWHERE)
        for grey in places_in(newcomers):
            others = tokens & ~grid.single(grey)
            for origin in places_in(grid.ways_out(others) & ~others & (start | marks)):
                moves[listed, 0] = ESCAPE | origin << 8 | grey << _GREY_SHIFT
                moves[listed, 1] = not grid.single(origin) & start
                listed += 1
        return listed

    def board_before(self, monkeys: Fields, greys: Fields, move: int) -> tuple[Fields, Fields]:
        if move & KIND == ESCAPE:
            return monkeys | self.grid.both(move), greys & ~self.grid.single(move >> _GREY_SHIFT)
        return moved(monkeys, self.grid.both(move)), moved(greys, self.grid.both(move))

    def is_legal(self, monkeys: Fields, greys: Fields, move: int) -> bool:
        """But for the ban, which is judged when the move before it is proposed. So is a pass."""
        lister, now, part = self.lister, face_down(monkeys, greys).at_rest(0), move & _FIRST_PART
        if part != END and not lister.allows(now, part):
            return False
        if part & KIND != ESCAPE:
            return True
        escaped, grey = lister.after(now, part), move >> _GREY_SHIFT
        fields = lister.grey_fields(escaped) if escaped.stage else self.grid.nothing
        return not fields if grey == NOWHERE else bool(fields & self.grid.single(grey))

    def demand(self, later: int) -> int:
        """As much of the later move as decides which moves may come before it."""
        if not self.heeds_ban or later in (_NO_MOVE, END):
            return int(self.heeds_ban and later == END)
        if self.ban_holds_monkey:
            return origin_of(later) << 8
        return 0 if later & KIND == ESCAPE else origin_of(later) << 8 | landing_of(later)


class _SeenBoards(Compiled):
    """What the threads share. To miss or to lose one of its boards only costs time."""

    def __init__(self, width: int, expected: float, threads: int) -> None:
        most_slots = min(MOST_BYTES, free_memory()) // (8 + width // 4)
        slots = max(_FEWEST_SLOTS, min(most_slots, int(_SLOTS_A_BOARD * expected)))
        self.boards = wide_zeros(width, (slots, 2))
        self.words = np.zeros(slots, np.int64)  # in which way, and with what slack; and the slot's lock
        # If a thread makes more visits, the search begins again with a larger table.
        self.most_visits = 3 * slots // (4 * threads) if slots < most_slots else 2**62
        self.must_stop = np.zeros(1, bool)

    def take_up(self, monkeys: Fields, greys: Fields, way: int, slack: int) -> bool:
        """False if this board has been taken up before, in the same way and with as much slack."""
        boards, words, word = self.boards, self.words, way << 8 | slack
        first = (hashed(monkeys ^ rotated(greys, 29)) + way * 7919 & (1 << 62) - 1) % (
            len(words) - _SLOTS_TRIED
        )
        for slot in range(first, first + _SLOTS_TRIED):
            held = exchange(words, slot, _LOCKED)
            if held == _LOCKED:
                continue
            same = held >> 8 == way and boards[slot, 0] == monkeys and boards[slot, 1] == greys
            if same and held >= word:
                exchange(words, slot, held)
                return False
            if same or held & 255 < slack or not held or slot == first + _SLOTS_TRIED - 1:
                boards[slot, 0], boards[slot, 1] = monkeys, greys
                exchange(words, slot, word)
                break
            exchange(words, slot, held)
        return True


class _Thread(Compiled):
    def __init__(self, game: WaysBack, seen: _SeenBoards, number: int, length: int) -> None:
        self.game, self.seen, self.number, self.length = game, seen, number, length
        self.visits = np.zeros(16, np.int64)  # one number, in a cache line that no other thread shares
        self.path = np.zeros(length, np.int64)  # the moves of the game that was found, after any zeros
        fields = len(game.grid.place_of)
        self.moves = np.empty((length + 1, game.detours.placed * (WAYS + fields) + fields + 1, 2), np.int64)

    @entry
    def search(self, meter: Meter) -> int:
        """Gives the number of an end that is reached, or -1."""
        for end, move in enumerate(self.game.last_moves):
            monkeys = self.game.ends[end, 0]
            greys = self.game.ends[end, 1]
            left = self.length - (move != _NO_MOVE)
            is_hopeful = self.game.detours.may_be_reached(monkeys, greys, left)
            if is_hopeful and _is_reached(self, monkeys, greys, move, left, meter):
                self.seen.must_stop[0] = True
                return end
        return -1


@large_helper
def _is_reached(thread: _Thread, monkeys: Fields, greys: Fields, later: int, left: int, meter: Meter) -> bool:
    """In the moves that are left, and so that the move `later` may follow."""
    game, seen, detours, moves = thread.game, thread.seen, thread.game.detours, thread.moves[left]
    slack = left - detours.moves_needed(monkeys)
    if slack == left and later != END and slack % game.period == 0:
        return True
    owner = thread.number + 1 if thread.length - left < _MOVES_WALKED_BY_ALL else 0
    way = _way_of_taking_up(game.demand(later), owner, slack % game.period)
    if seen.must_stop[0] or not seen.take_up(monkeys, greys, way, slack):
        return False
    meter.spend(1)
    thread.visits[0] += 1
    if thread.visits[0] > seen.most_visits:
        seen.must_stop[0] = True
    marks = detours.useful_marks(monkeys, greys, slack) if slack else game.grid.nothing
    listed = 0 if slack and not marks else game.list_moves_before(monkeys, greys, later, marks, moves)
    for cost in range(min(slack, 2) + 1):
        for n in range(listed - 1, -1, -1):
            if moves[n, 1] != cost:
                continue
            move = moves[n, 0]
            old_monkeys, old_greys = game.board_before(monkeys, greys, move)
            if (
                detours.may_be_reached(old_monkeys, old_greys, left - 1)
                and game.is_legal(old_monkeys, old_greys, move)
                and _is_reached(thread, old_monkeys, old_greys, move, left - 1, meter)
            ):
                thread.path[left - 1] = move
                return True
    return False


@helper
def _way_of_taking_up(demand: int, owner: int, remainder: int) -> int:
    """All that must be alike for one visit of a board to stand for another, as one number that is not 0."""
    return ((demand << 9 | owner) << 3 | remainder) + 1
