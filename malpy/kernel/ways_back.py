"""Searches for a way back from some boards to a set-up, in a given number of moves and blind to colours.

It goes depth first on every core, and leaves a board as soon as `detours` shows that its slack is too little.
The threads share a table of the boards that one of them has taken up, which is also how they share the work.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry, exchange, helper
from malpy.kernel.detours import SetUps, may_need_no_detour, moves_needed, useful_marks
from malpy.kernel.grid import Fields, Places, WordGrid, list_jumps, single, ways_out
from malpy.kernel.layout import WAYS
from malpy.kernel.threads import run_all
from malpy.kernel.wide_words import (
    first_bit,
    hashed,
    load,
    lowest,
    rotated,
    size,
    store,
    wide_array,
    wide_zeros,
)
from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.rules import Rules
from malpy.support.budget import Budget, free_memory

MOST_BYTES = 2**30
LONGEST = 250

# A move is `origin | landing << 9 | grey << 18`, with NOWHERE for what it does not have.
_NOWHERE = 511
_PASS = _NOWHERE | _NOWHERE << 9 | _NOWHERE << 18
_NO_MOVE = 0  # reads as a jump that ends where it began, which bans nothing

# The columns of a board that waits on a stack, and the items of a thread's counters.
_DEPTH, _MOVE = range(2)
_WAITING, _ENDS_BEGUN, _VISITED, _ARRIVAL, _THREAD = range(5)

# Every thread walks the first few moves by itself, and beyond them takes up what no other has.
_MOVES_WALKED_BY_ALL = 4
_SLOTS_TRIED = 4
_LOCKED = -1
_BOARDS_AT_A_TIME = 20_000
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


class _RulesBack(NamedTuple):
    grid: WordGrid
    set_ups: SetUps
    for_greys: Fields
    grey_on_vacated: bool
    box: int
    ban_return: bool
    ban_monkey: bool
    passing: bool
    period: int  # a game may be shorter than asked only by a multiple of this


class _Boards(NamedTuple):
    monkeys: Array
    greys: Array
    facts: Array  # [board, column]; in the table of boards taken up, one word for each


class _Thread(NamedTuple):
    stack: _Boards
    counters: Array
    path: Array  # [depth]: the move taken back to get there
    jumps: Array
    moves: Array  # [n]: a move that can be taken back, and the slack that it costs


class WayBack(NamedTuple):
    """`moves` lead from the set-up to `ends[end]`."""

    moves: list[Move]
    end: int


class WaysBack:
    """With a `period` the game's length counts only modulo that, as it does for whose turn it is."""

    def __init__(self, rules: Rules, placed: int, ends: Sequence[LastBoard], period: int = 1) -> None:
        self._places = places = Places(rules.layout)
        # A shortest game never jumps straight back, unless that makes it fit the turn or the last move.
        heeds_ban = rules.bans_jumper or period > 1 or any(isinstance(end.move, Jump | Pass) for end in ends)
        self._game = _RulesBack(
            grid=places.grid,
            set_ups=SetUps(places.compiled(rules.start_fields), placed, len(rules.start_fields) - placed),
            for_greys=places.compiled(rules.grey_targets),
            grey_on_vacated=rules.grey_may_take_vacated,
            box=rules.greys,
            ban_return=rules.bans_return and heeds_ban,
            ban_monkey=rules.bans_jumper,
            passing=rules.has_passing and rules.bans_return and heeds_ban,
            period=period,
        )
        self._ends = _Boards(
            wide_array(places.width, [places.bits(end.monkeys) for end in ends]),
            wide_array(places.width, [places.bits(end.greys) for end in ends]),
            np.array([(end.move is not None, self._code(end.move)) for end in ends], np.int64).reshape(-1, 2),
        )
        self._most_moves = placed * (WAYS + len(places.of)) + len(places.of) + 1
        self._visited, self._growth = 0, 1.0  # in the last search, and from the one before to that

    def within(self, length: int, jobs: int, budget: Budget) -> WayBack | None:
        """A game of at most that many moves, if there is one. None may be shorter, or the ban may be broken.

        Each board visited is a step of the budget.
        """
        bytes_a_slot = 8 + self._places.width // 4
        most_slots = max(_FEWEST_SLOTS, min(MOST_BYTES, free_memory()) // bytes_a_slot)
        before, expected = self._visited, self._visited * self._growth
        while True:
            slots = min(most_slots, max(_FEWEST_SLOTS, int(_SLOTS_A_BOARD * expected)))
            threads = self._search(length, jobs if expected > _FEW_BOARDS else 1, slots, most_slots, budget)
            if arrived := [thread for thread in threads if thread.counters[_ARRIVAL] >= 0]:
                return self._way(arrived[0])
            if not any(map(self._has_work, threads)):
                self._growth = min(_MOST_GROWTH, max(1, self._visited / max(1, before)))
                return None
            expected = 4 * self._visited

    def _search(self, length: int, jobs: int, slots: int, most_slots: int, budget: Budget) -> list[_Thread]:
        """Stops early when a thread arrives, or when the table is filling up and could be larger."""
        width = self._places.width
        seen = _Boards(wide_zeros(width, slots), wide_zeros(width, slots), np.zeros(slots, np.int64))
        threads, paid = [self._thread(length, number) for number in range(jobs)], 0

        def visited() -> int:
            return sum(int(thread.counters[_VISITED]) for thread in threads)

        def work(thread: _Thread) -> Iterator[None]:
            while self._has_work(thread) and all(other.counters[_ARRIVAL] < 0 for other in threads):
                if slots < most_slots and 4 * visited() > 3 * slots:
                    return
                _advance(self._game, self._ends, seen, thread, length, _BOARDS_AT_A_TIME)
                yield

        def pay() -> None:
            nonlocal paid
            self._visited = visited()
            due, paid = self._visited - paid, self._visited
            budget.check(due)

        _advance(self._game, self._ends, seen, threads[0], length, 0)  # compile here, where Ctrl-C is heard
        run_all([work(thread) for thread in threads], jobs, pay)
        self._visited = visited()
        budget.spend(self._visited - paid)
        return threads

    def _thread(self, length: int, number: int) -> _Thread:
        width, room = self._places.width, (length + 1) * self._most_moves
        return _Thread(
            stack=_Boards(wide_zeros(width, room), wide_zeros(width, room), np.zeros((room, 2), np.int64)),
            counters=np.array([0, 0, 0, -1, number]),
            path=np.zeros(length + 2, np.int64),
            jumps=np.zeros((self._most_moves, 2), np.int64),
            moves=np.zeros((self._most_moves, 2), np.int64),
        )

    def _has_work(self, thread: _Thread) -> bool:
        return bool(thread.counters[_WAITING] or thread.counters[_ENDS_BEGUN] < len(self._ends.facts))

    def _way(self, thread: _Thread) -> WayBack:
        end = int(thread.counters[_ENDS_BEGUN]) - 1
        codes = thread.path[self._ends.facts[end, _DEPTH] + 1 : thread.counters[_ARRIVAL] + 1]
        return WayBack([self._move(code) for code in reversed(codes.tolist())], end)

    def _code(self, move: Move | None) -> int:
        place = self._places.of
        if isinstance(move, Jump):
            return place[move.origin] | place[move.landing] << 9 | _NOWHERE << 18
        if isinstance(move, Escape):
            return place[move.origin] | _NOWHERE << 9 | (place[move.grey] if move.grey else _NOWHERE) << 18
        return _NO_MOVE if move is None else _PASS

    def _move(self, code: int) -> Move:
        origin, landing, grey = (self._places.field.get(code >> shift & _NOWHERE) for shift in (0, 9, 18))
        if origin is None:
            return Pass()
        return Escape(origin, grey) if landing is None else Jump(origin, landing)


@entry
def _advance(game: _RulesBack, ends: _Boards, seen: _Boards, thread: _Thread, length: int, most: int) -> None:
    """Take up to `most` boards off the stack, and stop at a set-up."""
    grid, stack, counters = game.grid, thread.stack, thread.counters
    for _ in range(most):
        if counters[_WAITING]:
            counters[_WAITING] -= 1
            source, at = stack, counters[_WAITING]
        elif counters[_ENDS_BEGUN] < len(ends.facts):
            source, at = ends, counters[_ENDS_BEGUN]
            counters[_ENDS_BEGUN] += 1
        else:
            return
        monkeys, greys = load(source.monkeys, at), load(source.greys, at)
        depth, later = source.facts[at, _DEPTH], source.facts[at, _MOVE]
        needed, tokens = moves_needed(game.set_ups, monkeys), monkeys | greys | grid.stones
        slack = length - depth - needed
        thread.path[depth] = later
        if slack < 0 or size(greys) + size(monkeys) > game.set_ups.placed:
            continue
        if needed == 0 and later != _PASS and slack % game.period == 0:
            counters[_ARRIVAL] = depth
            return
        if slack == 0 and not may_need_no_detour(grid, game.set_ups, monkeys, tokens):
            continue
        owner = counters[_THREAD] + 1 if depth < _MOVES_WALKED_BY_ALL else 0
        if not _take_up(
            seen, monkeys, greys, (_demand(game, later) << 9 | owner) << 3 | slack % game.period, slack
        ):
            continue
        counters[_VISITED] += 1
        marks = useful_marks(grid, game.set_ups, monkeys, tokens, slack) if slack else grid.nothing
        if marks or not slack:
            listed = _list_moves_before(game, thread, monkeys, greys, later, marks)
            for cost in range(min(slack, 2), -1, -1):  # the cheapest last, so that they are tried first
                for number in range(listed):
                    if thread.moves[number, 1] == cost:
                        _push(grid, thread, monkeys, greys, depth + 1, thread.moves[number, 0])


@helper
def _demand(game: _RulesBack, later: int) -> int:
    """As much of the later move as decides which moves may come before it."""
    if not game.ban_return or later == _NO_MOVE:
        return 0
    if game.ban_monkey:
        return 1 + (later & _NOWHERE)
    is_escape = later != _PASS and later >> 9 & _NOWHERE == _NOWHERE
    return 0 if is_escape else later & (1 << 18) - 1


@helper
def _take_up(seen: _Boards, monkeys: Fields, greys: Fields, kind: int, slack: int) -> bool:
    """False if this board has been taken up before, in the same way and with as much slack.

    A slot's word is its lock too. To miss or to lose an entry only costs time.
    """
    word = (kind + 1) << 8 | slack
    first = (hashed(monkeys ^ rotated(greys, 29)) + kind * 7919 & (1 << 62) - 1) % (
        len(seen.facts) - _SLOTS_TRIED
    )
    for slot in range(first, first + _SLOTS_TRIED):
        held = exchange(seen.facts, slot, _LOCKED)
        if held == _LOCKED:
            continue
        same = (
            held >> 8 == word >> 8 and load(seen.monkeys, slot) == monkeys and load(seen.greys, slot) == greys
        )
        if same and held >= word:
            exchange(seen.facts, slot, held)
            return False
        if same or held & 255 < slack or not held or slot == first + _SLOTS_TRIED - 1:
            store(seen.monkeys, slot, monkeys)
            store(seen.greys, slot, greys)
            exchange(seen.facts, slot, word)
            break
        exchange(seen.facts, slot, held)
    return True


@helper
def _list_moves_before(
    game: _RulesBack, thread: _Thread, monkeys: Fields, greys: Fields, later: int, marks: Fields
) -> int:
    """Each move that can have led here, with its cost. A detour is listed only if it marks one of `marks`."""
    grid, start, moves, listed = game.grid, game.set_ups.start, thread.moves, 0
    tokens = monkeys | greys | grid.stones
    # A jump is taken back by the reverse jump.
    jumps = list_jumps(grid, monkeys | greys if marks else monkeys & ~start, tokens, thread.jumps)
    for number in range(jumps):
        landing, origin = thread.jumps[number, 0], thread.jumps[number, 1]
        moves_on = game.ban_return and later != _NO_MOVE and later & _NOWHERE == landing
        if moves_on and (game.ban_monkey or later >> 9 & _NOWHERE == origin):
            continue
        here, there = single(grid, landing), single(grid, origin)
        cost = 1 if here & greys else bool(here & start) + (not there & start)
        if cost == 0 or marks & (here if here & start & monkeys else there):
            moves[listed, 0], moves[listed, 1] = origin | landing << 9 | _NOWHERE << 18, cost
            listed += 1
    if later == _PASS:
        return listed
    if game.passing and marks and _ban_can_bar_everything(game, thread.jumps, jumps, monkeys, tokens):
        moves[listed, 0], moves[listed, 1] = _PASS, 1
        listed += 1
    if size(monkeys) == game.set_ups.placed:
        return listed
    # Each grey in turn is taken to have come with the escape, and at last none.
    newcomers = greys & game.for_greys
    while True:
        grey = lowest(newcomers)
        newcomers ^= grey
        origins = ways_out(grid, tokens ^ grey) & ~(tokens ^ grey) & (start | marks)
        if not grey:
            origins &= _origins_without_a_grey(game, greys, tokens)
        elif not game.grey_on_vacated:
            origins &= ~grey
        while origins:
            moves[listed, 0] = (
                first_bit(origins) | _NOWHERE << 9 | (first_bit(grey) if grey else _NOWHERE) << 18
            )
            moves[listed, 1] = not lowest(origins) & start
            listed += 1
            origins ^= lowest(origins)
        if not grey:
            return listed


@helper
def _origins_without_a_grey(game: _RulesBack, greys: Fields, tokens: Fields) -> Fields:
    """From where an escape brings no grey: the box is empty, or none of the greys' fields is free."""
    free = game.for_greys & ~tokens
    if size(greys) >= game.box or not free:
        return game.grid.fields
    return free if size(free) == 1 and not game.grey_on_vacated else game.grid.nothing


@helper
def _ban_can_bar_everything(
    game: _RulesBack, jumps: Array, count: int, monkeys: Fields, tokens: Fields
) -> bool:
    if count == 0 or (count > 1 and not game.ban_monkey):
        return False
    for number in range(count):
        if jumps[number, 0] != jumps[0, 0]:
            return False
    leavers = ways_out(game.grid, tokens) & monkeys
    return not (leavers & ~single(game.grid, jumps[0, 0]) if game.ban_monkey else leavers)


@helper
def _push(grid: WordGrid, thread: _Thread, monkeys: Fields, greys: Fields, depth: int, move: int) -> None:
    """Put the board from before the move on the stack."""
    origin, landing, grey = move & _NOWHERE, move >> 9 & _NOWHERE, move >> 18
    if landing != _NOWHERE and single(grid, landing) & greys:
        greys ^= single(grid, origin) | single(grid, landing)
    elif landing != _NOWHERE:
        monkeys ^= single(grid, origin) | single(grid, landing)
    elif origin != _NOWHERE:
        monkeys |= single(grid, origin)
        greys ^= grid.nothing if grey == _NOWHERE else single(grid, grey)
    stack, at = thread.stack, thread.counters[_WAITING]
    store(stack.monkeys, at, monkeys)
    store(stack.greys, at, greys)
    stack.facts[at, _DEPTH], stack.facts[at, _MOVE] = depth, move
    thread.counters[_WAITING] += 1
