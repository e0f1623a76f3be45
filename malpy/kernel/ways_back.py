"""Searches for a way back from some boards to a set-up, in a given number of moves and blind to colours.

It goes depth first on every core, and leaves a board as soon as `detours` shows that its slack is too little.
The threads share a table of the boards that one of them has taken up, which is also how they share the work.
A move is taken back by proposing the earlier board from the rows, and having the lister confirm the move.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from malpy.board.field import Field
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.detours import SetUps, may_need_no_detour, moves_needed, useful_marks
from malpy.kernel.encoding import encoding_for
from malpy.kernel.grid import NOWHERE, WAYS, Fields, WordGrid, list_rows, single, ways_out
from malpy.kernel.lister import (
    END,
    ESCAPE,
    GREY,
    JUMP,
    KIND,
    Lister,
    after,
    allows,
    grey_fields,
    jumpers_and_leavers,
    landing_of,
    origin_of,
)
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Situation, face_down, moved
from malpy.kernel.threads import run_all
from malpy.kernel.wide_words import (
    exchange,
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
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import usual_seats
from malpy.model.rules import Rules
from malpy.support.budget import Budget, free_memory

MOST_BYTES = 2**30
LONGEST = 250

# A move is its first part, with the grey's place in the bits above.
_GREY_SHIFT = 24
_FIRST_PART = (1 << _GREY_SHIFT) - 1
_NO_MOVE = 0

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


@by_reference
class _RulesBack(NamedTuple):
    lister: Lister
    set_ups: SetUps
    for_greys: Fields
    heeds_ban: bool
    ban_holds_monkey: bool
    period: int  # a game may be shorter than asked only by a multiple of this


@by_reference
class _Boards(NamedTuple):
    monkeys: Array
    greys: Array
    facts: Array  # [board, column]; in the table of boards taken up, one word for each


@by_reference
class _Thread(NamedTuple):
    stack: _Boards
    counters: Array
    path: Array  # [depth]: the move taken back to get there
    rows: Array
    moves: Array  # [n]: a move that can be taken back, and the slack that it costs


class FoundWay(NamedTuple):
    """`moves` lead from the set-up to `ends[end]`."""

    moves: list[Move]
    end: int


class WaysBack:
    """With a `period` the game's length counts only modulo that, as it does for whose turn it is."""

    def __init__(self, rules: Rules, players: int, ends: Sequence[LastBoard], period: int = 1) -> None:
        assert rules.has(needs.SEARCHING_BACK)
        self._encoding = encoding = encoding_for(rules, usual_seats(players))
        self._places = places = encoding.places
        placed = rules.monkeys_placed(players)
        # A shortest game never jumps straight back, unless that makes it fit the turn or the last move.
        heeds_ban = rules.bans_jumper or period > 1 or any(isinstance(end.move, Jump | Pass) for end in ends)
        self._game = _RulesBack(
            lister=encoding.lister,
            set_ups=SetUps(places.compiled(rules.start_fields), placed, len(rules.start_fields) - placed),
            for_greys=places.compiled(rules.grey_targets),
            heeds_ban=rules.bans_return and heeds_ban,
            ban_holds_monkey=rules.bans_jumper,
            period=period,
        )
        self._ends = _Boards(
            wide_array(places.width, [places.bits(end.monkeys) for end in ends]),
            wide_array(places.width, [places.bits(end.greys) for end in ends]),
            np.array([(end.move is not None, self._code(end.move)) for end in ends], np.int64).reshape(-1, 2),
        )
        self._most_moves = placed * (WAYS + len(places.of)) + len(places.of) + 1
        self._visited, self._growth = 0, 1.0  # in the last search, and from the one before to that

    def within(self, length: int, jobs: int, budget: Budget) -> FoundWay | None:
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
            rows=np.zeros((self._most_moves, 2), np.int64),
            moves=np.zeros((self._most_moves, 2), np.int64),
        )

    def _has_work(self, thread: _Thread) -> bool:
        return bool(thread.counters[_WAITING] or thread.counters[_ENDS_BEGUN] < len(self._ends.facts))

    def _way(self, thread: _Thread) -> FoundWay:
        end = int(thread.counters[_ENDS_BEGUN]) - 1
        codes = thread.path[self._ends.facts[end, _DEPTH] + 1 : thread.counters[_ARRIVAL] + 1]
        return FoundWay([self._move(code) for code in reversed(codes.tolist())], end)

    def _code(self, move: Move | None) -> int:
        place = self._places.of
        if isinstance(move, Jump):
            return JUMP | place[move.origin] << 8 | place[move.landing]
        if isinstance(move, Escape):
            return (
                ESCAPE | place[move.origin] << 8 | (place[move.grey] if move.grey else NOWHERE) << _GREY_SHIFT
            )
        return _NO_MOVE if move is None else END

    def _move(self, code: int) -> Move:
        return self._encoding.move([code & _FIRST_PART, GREY | code >> _GREY_SHIFT])


@entry
def _advance(game: _RulesBack, ends: _Boards, seen: _Boards, thread: _Thread, length: int, most: int) -> None:
    """Take up to `most` boards off the stack, and stop at a set-up."""
    grid, stack, counters = game.lister.grid, thread.stack, thread.counters
    for _ in range(most):
        is_proposed = counters[_WAITING] > 0
        if is_proposed:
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
        if slack == 0 and not may_need_no_detour(grid, game.set_ups, monkeys, tokens):
            continue
        if is_proposed and later != END and not _is_legal(game.lister, monkeys, greys, later):
            continue
        if needed == 0 and later != END and slack % game.period == 0:
            counters[_ARRIVAL] = depth
            return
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
def _is_legal(lister: Lister, monkeys: Fields, greys: Fields, move: int) -> bool:
    """But for the ban, which is judged when the move before it is proposed."""
    now, part = Situation(face_down(monkeys, greys), 0, 0, NOWHERE, NOWHERE, NOWHERE), move & _FIRST_PART
    if not allows(lister, now, part):
        return False
    if part & KIND != ESCAPE:
        return True
    escaped, grey = after(lister, now, part), move >> _GREY_SHIFT
    fields = grey_fields(lister, escaped) if escaped.stage else lister.grid.nothing
    return not fields if grey == NOWHERE else bool(fields & single(lister.grid, grey))


@helper
def _demand(game: _RulesBack, later: int) -> int:
    """As much of the later move as decides which moves may come before it."""
    if not game.heeds_ban or later in (_NO_MOVE, END):
        return int(game.heeds_ban and later == END)
    if game.ban_holds_monkey:
        return origin_of(later) << 8
    return 0 if later & KIND == ESCAPE else origin_of(later) << 8 | landing_of(later)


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
    """Each move that may have led here, with its cost. A detour is listed only if it marks one of `marks`."""
    lister, start, moves, listed = game.lister, game.set_ups.start, thread.moves, 0
    grid, pieces = lister.grid, face_down(monkeys, greys)
    tokens = monkeys | greys | grid.stones
    for number in range(list_rows(grid, monkeys | greys if marks else monkeys & ~start, tokens, thread.rows)):
        landing, origin = thread.rows[number, 0], thread.rows[number, 1]
        here, there = single(grid, landing), single(grid, origin)
        cost = 1 if here & greys else bool(here & start) + (not there & start)
        if cost and not marks & (here if here & start & monkeys else there):
            continue
        # The ban bears only on the monkey that has just landed, and on a pass.
        may_be_banned = game.heeds_ban and (later == END or origin_of(later) == landing)
        if not may_be_banned or allows(
            lister, Situation(pieces, 0, 0, origin, landing, NOWHERE), later & _FIRST_PART
        ):
            moves[listed, 0], moves[listed, 1] = JUMP | origin << 8 | landing, cost
            listed += 1
    if later == END:
        return listed
    if lister.passing and game.heeds_ban and marks:
        jumpers = jumpers_and_leavers(lister, Situation(pieces, 0, 0, NOWHERE, NOWHERE, NOWHERE))[0]
        moves[listed, 0], moves[listed, 1] = END, 1
        listed += size(jumpers) == 1
    # Each grey in turn is taken to have come with an escape; and at last none, if one is missing.
    newcomers = greys & game.for_greys
    for _ in range(size(newcomers) + (size(monkeys | greys) < game.set_ups.placed)):
        grey = lowest(newcomers)
        newcomers ^= grey
        origins = ways_out(grid, tokens ^ grey) & ~(tokens ^ grey) & (start | marks)
        while origins:
            moves[listed, 0] = (
                ESCAPE | first_bit(origins) << 8 | (first_bit(grey) if grey else 0) << _GREY_SHIFT
            )
            moves[listed, 1] = not lowest(origins) & start
            listed += 1
            origins ^= lowest(origins)
    return listed


@helper
def _push(grid: WordGrid, thread: _Thread, monkeys: Fields, greys: Fields, depth: int, move: int) -> None:
    """Put the board from before the move on the stack."""
    origin = single(grid, origin_of(move))
    if move & KIND == JUMP:
        both = origin | single(grid, landing_of(move))
        monkeys, greys = moved(monkeys, both), moved(greys, both)
    elif move & KIND == ESCAPE:
        monkeys, greys = monkeys | origin, greys & ~single(grid, move >> _GREY_SHIFT)
    stack, at = thread.stack, thread.counters[_WAITING]
    store(stack.monkeys, at, monkeys)
    store(stack.greys, at, greys)
    stack.facts[at, _DEPTH], stack.facts[at, _MOVE] = depth, move
    thread.counters[_WAITING] += 1
