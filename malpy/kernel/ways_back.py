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
from malpy.kernel.detours import SetUps, may_be_reached, moves_needed, useful_marks
from malpy.kernel.encoding import encoding_for
from malpy.kernel.grid import (
    MOST_ROWS,
    NOWHERE,
    SHORT,
    WAYS,
    Fields,
    WordGrid,
    landing_of,
    list_rows,
    origin_of,
    single,
    ways_out,
)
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
)
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, run_all, spend
from malpy.kernel.situations import Situation, at_rest, face_down, moved
from malpy.kernel.wide_words import (
    as_number,
    exchange,
    hashed,
    places_in,
    rotated,
    scratch,
    size,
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


@by_reference
class _RulesBack(NamedTuple):
    lister: Lister
    set_ups: SetUps
    for_greys: Fields
    heeds_ban: bool
    ban_holds_monkey: bool
    period: int  # a game may be shorter than asked only by a multiple of this


@by_reference
class _Thread(NamedTuple):
    number: int
    length: int
    path: Array  # [moves left before it]: the move that was taken back
    moves: Array  # [moves left, n]: a move that can be taken back, and the slack that it costs
    visits: Array  # just one number
    most_visits: int  # past which the table is too full
    # These are shared with the other threads.
    seen_boards: Array  # [slot]: the monkeys and the greys
    seen_as: Array  # [slot]: in which way, and with what slack
    must_stop: Array  # just one truth


class WaysBack:
    """With a `period` the game's length counts only modulo that, as it does for whose turn it is."""

    def __init__(self, rules: Rules, players: int, ends: Sequence[LastBoard], period: int = 1) -> None:
        assert rules.has(needs.SEARCHING_BACK)
        self._encoding = encoding = encoding_for(rules, usual_seats(players))
        places, placed = encoding.places, rules.monkeys_placed(players)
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
        words = [(places.bits(end.monkeys), places.bits(end.greys), self._code(end.move)) for end in ends]
        self._ends = wide_array(places.width, words, columns=3)
        self._most_moves = placed * (WAYS + len(places.of)) + len(places.of) + 1
        self._visited, self._growth = 0, 1.0  # in the last search, and from the one before to that

    def within(self, length: int, jobs: int, budget: Budget) -> FoundWay | None:
        """A game of at most that many moves, if there is one. None may be shorter, or the ban may be broken.

        Each board visited is a step of the budget.
        """
        before, expected = self._visited, self._visited * self._growth
        while True:
            threads = self._threads(length, jobs if expected > _FEW_BOARDS else 1, expected)
            calls = [(self._game, thread, self._ends) for thread in threads]
            for thread, end in zip(threads, run_all(_first_end_reached, calls, jobs, budget), strict=True):
                if end >= 0:
                    return FoundWay([self._move(code) for code in thread.path.tolist() if code], end)
            self._visited = sum(int(thread.visits[0]) for thread in threads)
            if not threads[0].must_stop[0]:
                self._growth = min(_MOST_GROWTH, max(1, self._visited / max(1, before)))
                return None
            expected = max(2 * expected, 4 * self._visited)

    def _threads(self, length: int, jobs: int, expected: float) -> list[_Thread]:
        width = self._encoding.width
        most_slots = min(MOST_BYTES, free_memory()) // (8 + width // 4)
        slots = max(_FEWEST_SLOTS, min(most_slots, int(_SLOTS_A_BOARD * expected)))
        most_visits = 3 * slots // (4 * jobs) if slots < most_slots else 2**62
        shared = wide_zeros(width, (slots, 2)), np.zeros(slots, np.int64), np.zeros(64, bool)
        paths, visits = np.zeros((2, jobs, length + 16), np.int64)  # so long that they share no cache line
        moves = np.empty((jobs, length + 1, self._most_moves, 2), np.int64)
        return [_Thread(n, length, paths[n], moves[n], visits[n], most_visits, *shared) for n in range(jobs)]

    def _code(self, move: Move | None) -> int:
        place = self._encoding.places.of
        if isinstance(move, Jump):
            return JUMP | place[move.origin] << 8 | place[move.landing]
        if isinstance(move, Escape):
            grey = place[move.grey] if move.grey else NOWHERE
            return ESCAPE | place[move.origin] << 8 | grey << _GREY_SHIFT
        return _NO_MOVE if move is None else END

    def _move(self, code: int) -> Move:
        return self._encoding.move([code & _FIRST_PART, GREY | code >> _GREY_SHIFT])


@entry
def _first_end_reached(game: _RulesBack, thread: _Thread, ends: Array, meter: Meter) -> int:
    """Or -1."""
    for end in range(len(ends)):
        monkeys, greys, move = ends[end, 0], ends[end, 1], as_number(ends[end, 2])
        left = thread.length - (move != _NO_MOVE)
        is_hopeful = may_be_reached(game.lister.grid, game.set_ups, monkeys, greys, left)
        if is_hopeful and _is_reached(game, thread, monkeys, greys, move, left, meter):
            thread.must_stop[0] = True
            return end
    return -1


@large_helper
def _is_reached(
    game: _RulesBack, thread: _Thread, monkeys: Fields, greys: Fields, later: int, left: int, meter: Meter
) -> bool:
    """In the moves that are left, and so that the move `later` may follow."""
    grid, needed = game.lister.grid, moves_needed(game.set_ups, monkeys)
    slack = left - needed
    if needed == 0 and later != END and slack % game.period == 0:
        return True
    owner = thread.number + 1 if thread.length - left < _MOVES_WALKED_BY_ALL else 0
    way = _way_of_taking_up(_demand(game, later), owner, slack % game.period)
    if thread.must_stop[0] or not _take_up(thread, monkeys, greys, way, slack):
        return False
    spend(meter, 1)
    thread.visits[0] += 1
    if thread.visits[0] > thread.most_visits:
        thread.must_stop[0] = True
    marks = useful_marks(grid, game.set_ups, monkeys, greys, slack) if slack else grid.nothing
    if slack and not marks:
        return False
    moves = thread.moves[left]
    listed = _list_moves_before(game, monkeys, greys, later, marks, moves)
    for cost in range(min(slack, 2) + 1):
        for n in range(listed - 1, -1, -1):
            if moves[n, 1] != cost:
                continue
            move = moves[n, 0]
            old_monkeys, old_greys = _before(grid, monkeys, greys, move)
            if (
                may_be_reached(grid, game.set_ups, old_monkeys, old_greys, left - 1)
                and (move == END or _is_legal(game.lister, old_monkeys, old_greys, move))
                and _is_reached(game, thread, old_monkeys, old_greys, move, left - 1, meter)
            ):
                thread.path[left - 1] = move
                return True
    return False


@helper
def _before(grid: WordGrid, monkeys: Fields, greys: Fields, move: int) -> tuple[Fields, Fields]:
    origin = single(grid, origin_of(move))
    if move & KIND == ESCAPE:
        return monkeys | origin, greys & ~single(grid, move >> _GREY_SHIFT)
    both = origin | single(grid, landing_of(move))
    return moved(monkeys, both), moved(greys, both)


@helper
def _is_legal(lister: Lister, monkeys: Fields, greys: Fields, move: int) -> bool:
    """But for the ban, which is judged when the move before it is proposed."""
    now, part = at_rest(face_down(monkeys, greys), 0), move & _FIRST_PART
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
def _way_of_taking_up(demand: int, owner: int, remainder: int) -> int:
    """All that must be alike for one visit of a board to stand for another, as one number that is not 0."""
    return ((demand << 9 | owner) << 3 | remainder) + 1


@helper
def _take_up(thread: _Thread, monkeys: Fields, greys: Fields, way: int, slack: int) -> bool:
    """False if this board has been taken up before, in the same way and with as much slack.

    A slot's word in `seen_as` is its lock too. To miss or to lose an entry only costs time.
    """
    boards, words, word = thread.seen_boards, thread.seen_as, way << 8 | slack
    first = (hashed(monkeys ^ rotated(greys, 29)) + way * 7919 & (1 << 62) - 1) % (len(words) - _SLOTS_TRIED)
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


@helper
def _list_moves_before(
    game: _RulesBack, monkeys: Fields, greys: Fields, later: int, marks: Fields, moves: Array
) -> int:
    """Each move that may have led here, with its cost. A detour is listed only if it marks one of `marks`."""
    lister, start, rows, listed = game.lister, game.set_ups.start, scratch(SHORT, MOST_ROWS), 0
    grid, pieces = lister.grid, face_down(monkeys, greys)
    tokens = monkeys | greys | grid.stones
    for n in range(list_rows(grid, monkeys | greys if marks else monkeys & ~start, tokens, rows)):
        landing, origin = origin_of(rows[n]), landing_of(rows[n])
        here, there = single(grid, landing), single(grid, origin)
        cost = 1 if here & greys else bool(here & start) + (not there & start)
        if cost and not marks & (here if here & start & monkeys else there):
            continue
        # The ban bears only on the monkey that has just landed, and on a pass.
        may_be_banned = game.heeds_ban and (later == END or origin_of(later) == landing)
        landed = Situation(pieces, 0, 0, origin, landing, NOWHERE)
        if not may_be_banned or allows(lister, landed, later & _FIRST_PART):
            moves[listed, 0], moves[listed, 1] = JUMP | origin << 8 | landing, cost
            listed += 1
    if later == END:
        return listed
    if lister.passing and game.heeds_ban and marks:
        moves[listed, 0], moves[listed, 1] = END, 1
        listed += size(jumpers_and_leavers(lister, at_rest(pieces, 0))[0]) == 1
    # Each grey in turn is taken to have come with an escape; and none, if one is missing.
    newcomers = greys & game.for_greys
    if size(monkeys | greys) < game.set_ups.placed:
        newcomers |= single(grid, NOWHERE)
    for grey in places_in(newcomers):
        others = tokens & ~single(grid, grey)
        for origin in places_in(ways_out(grid, others) & ~others & (start | marks)):
            moves[listed, 0] = ESCAPE | origin << 8 | grey << _GREY_SHIFT
            moves[listed, 1] = not single(grid, origin) & start
            listed += 1
    return listed
