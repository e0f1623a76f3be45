"""The one lister in compiled code. It reads tables and programs, and knows no clause.

A move is made part by part, so that no list is ever long: a jump, a step or an escape; in a chain, the next
jump; after an escape, the grey. END closes a move that could have gone on, and by itself it is a pass.
The move is over when the situation's stage is 0 again, and only then can somebody have won.
"""

from typing import NamedTuple

from malpy.kernel.bytecode import run
from malpy.kernel.compiling import Array, helper, large_helper
from malpy.kernel.dice import any_one_of, below, nth_of
from malpy.kernel.grid import (
    NOWHERE,
    WAYS,
    Fields,
    WordGrid,
    landing_of,
    origin_of,
    row_from,
    single,
    way_out,
)
from malpy.kernel.references import by_reference
from malpy.kernel.situations import PLACING, Pieces, Situation, colour_on, moved, troop, without
from malpy.kernel.wide_words import places_in, rotated, scratch, size

# A part is one of these kinds, plus `origin << 8 | landing`. A grey has only a landing, and an escape none.
JUMP, STEP, ESCAPE, GREY, END = (kind << 16 for kind in range(1, 6))
KIND = 7 << 16

# What the table says of a row.
BARRED, ALLOWED, ASK = range(3)
NOBODY = -1

# Jumps are sorted into sets of origins: one for each direction, and last those with a way out.
_OUT, _SETS = WAYS, WAYS + 1


@by_reference
class Lister(NamedTuple):
    """The rules, for one draw of the leaders. `encoding` fills it."""

    grid: WordGrid
    # [is it grey, has it just landed (2: and would go straight back), origin, way, length of the row]
    entries: Array
    # The origins from which some way out may be open, and those whose rows must be looked up one by one.
    monkey_exits: Fields
    grey_exits: Fields
    doubtful_monkeys: Fields
    doubtful_greys: Fields
    # These three and `other_wins` are programs of `bytecode`.
    forbid: Array
    forbid_but_the_ban: Array
    grey_on: Array
    # [a seat's monkeys on the board]: by the clauses that only count them. The others are in `other_wins`.
    escapes_to_win: Array
    other_wins: Array
    players: int
    box: int
    chain: int
    steps: bool
    passing: bool
    grey_after_win: bool
    reads_last_origin: bool
    reads_last_landing: bool
    greys_read_the_move: bool
    wins_read_stuck: bool


@helper
def tokens_in(lister: Lister, now: Situation) -> Fields:
    return now.pieces.monkeys | now.pieces.greys | lister.grid.stones


@large_helper
def list_parts(lister: Lister, now: Situation, parts: Array) -> int:
    """Write what may come next into `parts`, escapes first, and count it. Nobody may have won."""
    count = 0
    if now.stage == PLACING:
        for place in places_in(grey_fields(lister, now)):
            parts[count], count = GREY | place, count + 1
    else:
        origins = scratch(lister.grid.nothing, _SETS)
        _sort_legal(lister, now, origins)
        for way in range(_OUT, -1, -1):
            for origin in places_in(origins[way]):
                parts[count], count = _part(lister, now, origin, way), count + 1
    if _may_end(lister, now, count > 0):
        parts[count], count = END, count + 1
    return count


@helper
def random_part(lister: Lister, now: Situation, dice: Array) -> int:
    """Any of `list_parts` with equal chance, or 0 if there is none. Only the jump that is drawn is judged."""
    if now.stage == PLACING:
        fields = grey_fields(lister, now)
        return GREY | any_one_of(dice, fields) if fields else END
    origins = scratch(lister.grid.nothing, _SETS)
    doubtful, count = _sort_offered(lister, now, origins), 0
    for way in range(_SETS):
        count += size(origins[way])
    for left in range(count, 0, -1):
        nth, way = below(dice, left + (now.stage > 0)), 0
        if nth == left:
            return END
        while nth >= size(origins[way]):
            nth, way = nth - size(origins[way]), way + 1
        origin = nth_of(origins[way], nth)
        if not single(lister.grid, origin) & doubtful or _may_go(lister, now, origin, way):
            return _part(lister, now, origin, way)
        origins[way] ^= single(lister.grid, origin)
    return END if _may_end(lister, now, False) else 0


@helper
def count_moves(lister: Lister, now: Situation) -> int:
    """How many whole moves there are, without listing them. Only for rules with no chains."""
    origins, count = scratch(lister.grid.nothing, _SETS), 0
    _sort_legal(lister, now, origins)
    for way in range(WAYS):
        count += size(origins[way])
    for leaver in places_in(origins[_OUT]):
        escaped = _after_escape(lister, now, leaver)
        count += max(1, size(grey_fields(lister, escaped))) if escaped.stage else 1
    return count + _may_end(lister, now, count > 0)


@helper
def jumpers_and_leavers(lister: Lister, now: Situation) -> tuple[Fields, Fields]:
    """Those that may jump or step at all, and those of them that may escape."""
    origins, jumpers = scratch(lister.grid.nothing, _SETS), lister.grid.nothing
    _sort_legal(lister, now, origins)
    for way in range(_SETS):
        jumpers |= origins[way]
    return jumpers, origins[_OUT]


@large_helper
def is_stuck(lister: Lister, now: Situation) -> bool:
    """No move would be legal, even if nobody had won."""
    return not jumpers_and_leavers(lister, now)[0] and not _may_end(lister, now, False)


@helper
def allows(lister: Lister, now: Situation, part: int) -> bool:
    """Whether the clauses allow a jump or an escape that the rows offer, or a pass."""
    if part == END:
        return not jumpers_and_leavers(lister, now)[0] and _may_end(lister, now, False)
    origin = single(lister.grid, origin_of(part))
    if not origin & _doubtful(lister, now):
        return part & KIND != ESCAPE or bool(origin & _may_have_exits(lister, now))
    return _some_row_is_allowed(lister, now, origin_of(part), landing_of(part), 0, WAYS)


@helper
def grey_fields(lister: Lister, now: Situation) -> Fields:
    """At the stage PLACING."""
    grid = lister.grid
    free = grid.fields & ~tokens_in(lister, now)
    if not len(lister.grey_on):
        return free
    row = single(grid, now.vacated), grid.nothing, grid.nothing
    return free & run(lister.grey_on, grid, now, row, now.turn, False)


@helper
def winner(lister: Lister, now: Situation) -> int:
    """A seat, or NOBODY, if all colours are known. Seats are tried from the one that has just moved."""
    grid, seat = lister.grid, now.turn - 1 if now.turn else lister.players - 1
    stuck = lister.wins_read_stuck and is_stuck(lister, now)
    no_row = grid.nothing, grid.nothing, grid.nothing
    for _ in range(lister.players):
        if lister.escapes_to_win[size(troop(now.pieces, seat))] == 0:
            return seat
        if len(lister.other_wins) and run(lister.other_wins, grid, now, no_row, seat, stuck):
            return seat
        seat = seat + 1 if seat + 1 < lister.players else 0
    return NOBODY


@helper
def after(lister: Lister, now: Situation, part: int) -> Situation:
    kind, origin, landing = part & KIND, origin_of(part), landing_of(part)
    if kind == ESCAPE:
        return _after_escape(lister, now, origin)
    monkeys, greys, low, middle, high = now.pieces
    both, pieces = single(lister.grid, origin) | single(lister.grid, landing), now.pieces
    if kind <= STEP:
        low, middle, high = moved(low, both), moved(middle, both), moved(high, both)
        pieces = Pieces(moved(monkeys, both), moved(greys, both), low, middle, high)
        if kind == JUMP and now.stage + 1 < lister.chain:
            return Situation(pieces, now.turn, now.stage + 1, origin, landing, NOWHERE)
    elif kind == GREY:
        pieces, landing = Pieces(monkeys, greys | single(lister.grid, landing), low, middle, high), NOWHERE
    elif 0 < now.stage < PLACING:
        origin, landing = now.last_origin, now.last_landing
    return _handed_on(lister, pieces, now.turn, origin, landing)


@helper
def _after_escape(lister: Lister, now: Situation, origin: int) -> Situation:
    field = single(lister.grid, origin)
    left, colour = without(now.pieces, field), colour_on(now.pieces, field)
    was_last = colour < lister.players and troop(now.pieces, colour) == field
    if size(left.greys) >= lister.box or (was_last and not lister.grey_after_win):
        return _handed_on(lister, left, now.turn, NOWHERE, NOWHERE)
    if lister.greys_read_the_move:
        return Situation(left, now.turn, PLACING, now.last_origin, now.last_landing, origin)
    return Situation(left, now.turn, PLACING, NOWHERE, NOWHERE, NOWHERE)


@helper
def _handed_on(lister: Lister, pieces: Pieces, turn: int, origin: int, landing: int) -> Situation:
    origin = origin if lister.reads_last_origin else NOWHERE
    landing = landing if lister.reads_last_landing else NOWHERE
    return Situation(pieces, turn + 1 if turn + 1 < lister.players else 0, 0, origin, landing, NOWHERE)


@helper
def _may_have_exits(lister: Lister, now: Situation) -> Fields:
    return now.pieces.monkeys & lister.monkey_exits | now.pieces.greys & lister.grey_exits


@helper
def _doubtful(lister: Lister, now: Situation) -> Fields:
    always = now.pieces.monkeys & lister.doubtful_monkeys | now.pieces.greys & lister.doubtful_greys
    return always | single(lister.grid, now.last_landing)


@helper
def _sort_offered(lister: Lister, now: Situation, origins: Array) -> Fields:
    """Fill in the origins of what the rows offer. All of it is legal, but for the origins that are given."""
    grid, monkeys, greys = lister.grid, now.pieces.monkeys, now.pieces.greys
    tokens, leavers = tokens_in(lister, now), grid.nothing
    movers = single(grid, now.last_landing) if now.stage else monkeys | greys
    ahead = grid.fields if lister.steps and not now.stage else tokens
    for way in range(WAYS):
        out = way_out(grid, tokens, way)
        origins[way] = movers & rotated(ahead, -grid.steps[way]) & ~out
        leavers |= out
    origins[_OUT] = movers & leavers & _may_have_exits(lister, now)
    return _doubtful(lister, now)


@large_helper
def _sort_legal(lister: Lister, now: Situation, origins: Array) -> None:
    doubtful = _sort_offered(lister, now, origins)
    for way in range(_SETS):
        for origin in places_in(origins[way] & doubtful):
            if not _may_go(lister, now, origin, way):
                origins[way] ^= single(lister.grid, origin)


@helper
def _part(lister: Lister, now: Situation, origin: int, way: int) -> int:
    if way == _OUT:
        return ESCAPE | origin << 8
    over, landing = row_from(lister.grid, tokens_in(lister, now), origin, way)
    return (JUMP if over else STEP) | origin << 8 | landing


@helper
def _may_go(lister: Lister, now: Situation, origin: int, way: int) -> bool:
    if way == _OUT:
        return _some_row_is_allowed(lister, now, origin, NOWHERE, 0, WAYS)
    return _some_row_is_allowed(lister, now, origin, -1, way, way + 1)


@large_helper
def _some_row_is_allowed(lister: Lister, now: Situation, origin: int, to: int, first: int, end: int) -> bool:
    """Of those in a range of directions that end on the place `to`; or with -1, that end anywhere."""
    grid, field = lister.grid, single(lister.grid, origin)
    for way in range(first, end):
        over, landing = row_from(grid, tokens_in(lister, now), origin, way)
        if to < 0 or (to == landing and (bool(over) or landing != NOWHERE)):
            recency = (origin == now.last_landing) * (1 + (landing == now.last_origin))
            entry = lister.entries[int(bool(field & now.pieces.greys)), recency, origin, way, size(over)]
            row = field, over, single(grid, landing) & grid.fields
            if entry == ALLOWED or (entry == ASK and not run(lister.forbid, grid, now, row, now.turn, False)):
                return True
    return False


@helper
def _may_end(lister: Lister, now: Situation, has_other_parts: bool) -> bool:
    """A chain may always stop. A grey may be left out, or a turn passed, only if nothing else can be done."""
    if has_other_parts:
        return 0 < now.stage < PLACING
    return now.stage > 0 or (lister.passing and has_jump_but_for_the_ban(lister, now))


@large_helper
def has_jump_but_for_the_ban(lister: Lister, now: Situation) -> bool:
    grid = lister.grid
    for origin in places_in(now.pieces.monkeys | now.pieces.greys):
        for way in range(WAYS):
            over, landing = row_from(grid, tokens_in(lister, now), origin, way)
            row = single(grid, origin), over, single(grid, landing) & grid.fields
            is_offered = bool(over) or (lister.steps and landing != NOWHERE)
            if is_offered and not run(lister.forbid_but_the_ban, grid, now, row, now.turn, False):
                return True
    return False
