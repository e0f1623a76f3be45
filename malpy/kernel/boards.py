"""Plain enumeration of face-down boards, a byte each.

A shortest way to a board never jumps straight back, so the exact ban is left out. Under the same-monkey ban a
board's byte says which token must stand still, counted from 1 by their places. It is FREE once there is a way
in with no ban, or two that differ.
"""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.encoding import encoding_for
from malpy.kernel.grid import MOST_ROWS, NOWHERE, SHORT, WordGrid, single
from malpy.kernel.lister import Lister, after, list_parts
from malpy.kernel.ranks import binomials, rank, ranking_of, with_rank
from malpy.kernel.references import by_reference
from malpy.kernel.running import Meter, Tick, spend, ticking
from malpy.kernel.situations import Situation, at_rest, face_down
from malpy.kernel.wide_words import places_in, scratch, size
from malpy.model.position import usual_seats
from malpy.model.rules import Rules
from malpy.support.budget import require_memory

_UNSEEN = 0
_FREE = 0x7F
_WAITING = 0x80


@by_reference
class _Boards(NamedTuple):
    """They are indexed by their stage, the rank of their arrangement, and the rank of the greys in it."""

    ways_in: Array
    first: Array  # [tokens, greys]: where the stage begins, or -1 if it is not counted
    ranking: Array
    start_ranking: Array
    choose: Array
    ban_holds_monkey: bool


def count_by_enumeration(
    rules: Rules, stages: Mapping[Totals, int], tick: Tick
) -> Iterator[tuple[int, int, int]]:
    """For each stage its greys, its possible boards, and the stalemates among them.

    `stages` go by the number of escapes, and each has its number of boards.
    """
    assert rules.has(needs.ENUMERATING_BOARDS)
    require_memory(total := sum(stages.values()))
    encoding, meter = encoding_for(rules, usual_seats(2)), ticking(tick, total)
    boards = _Boards(
        ways_in=np.zeros(total, np.uint8),
        first=np.full((encoding.width, encoding.width), -1),
        ranking=ranking_of([encoding.places.of[field] for field in rules.layout.monkey_fields]),
        start_ranking=ranking_of([encoding.places.of[field] for field in rules.start_fields]),
        choose=binomials(),
        ban_holds_monkey=rules.bans_jumper,
    )
    ends = list(accumulate(stages.values()))
    for (totals, count), end in zip(stages.items(), ends, strict=True):
        boards.first[totals.monkeys + totals.greys, totals.greys] = end - count
    for (totals, count), end in zip(stages.items(), ends, strict=True):
        tokens, ways_in = totals.monkeys + totals.greys, boards.ways_in[end - count : end]
        set_ups = comb(len(rules.start_fields), tokens) if end == count else 0
        stalemates = _visit_stage(encoding.lister, boards, ways_in, tokens, totals.greys, set_ups, meter)
        yield totals.greys, int(np.count_nonzero(ways_in)), stalemates


@entry
def _visit_stage(
    lister: Lister, boards: _Boards, ways_in: Array, tokens: int, greys: int, set_ups: int, meter: Meter
) -> int:
    """Make the moves of each waiting board until there is none. Gives how many had no jump."""
    grid, parts, grey_parts = lister.grid, scratch(SHORT, MOST_ROWS), scratch(SHORT, MOST_ROWS)
    for number in range(set_ups):
        monkeys = with_rank(grid, boards.start_ranking, tokens, number)
        _enter(grid, boards, at_rest(face_down(monkeys, grid.nothing), 0))
    stalemates, is_any_waiting = 0, True
    while is_any_waiting:
        is_any_waiting = False
        for index in range(len(ways_in)):
            if ways_in[index] < _WAITING:
                continue
            spend(meter, 1)
            ways_in[index], is_any_waiting = ways_in[index] - _WAITING, True
            now = _situation(grid, boards, tokens, greys, index, ways_in[index])
            count = list_parts(lister, now, parts)
            stalemates += count == 0 and ways_in[index] == _FREE
            for n in range(count):
                later = after(lister, now, parts[n])
                for grey in range(list_parts(lister, later, grey_parts) if later.stage else 1):
                    _enter(grid, boards, after(lister, later, grey_parts[grey]) if later.stage else later)
    return stalemates


@helper
def _situation(
    grid: WordGrid, boards: _Boards, tokens: int, greys: int, index: int, way_in: int
) -> Situation:
    arrangement, choice = divmod(index, boards.choose[tokens, greys])
    taken, chosen = (
        with_rank(grid, boards.ranking, tokens, arrangement),
        with_rank(grid, boards.choose, greys, choice),
    )
    grey, held = grid.nothing, NOWHERE
    for nth, place in enumerate(places_in(taken)):
        grey |= single(grid, place) if chosen & single(grid, nth) else grid.nothing
        held = place if nth + 1 == way_in else held
    return Situation(face_down(taken ^ grey, grey), 0, 0, NOWHERE, held, NOWHERE)


@helper
def _enter(grid: WordGrid, boards: _Boards, now: Situation) -> None:
    greys, chosen, way_in = now.pieces.greys, grid.nothing, _FREE
    taken = now.pieces.monkeys | greys
    for nth, place in enumerate(places_in(taken)):
        chosen |= single(grid, nth) if greys & single(grid, place) else grid.nothing
        way_in = nth + 1 if boards.ban_holds_monkey and place == now.last_landing else way_in
    first, choices = boards.first[size(taken), size(greys)], boards.choose[size(taken), size(greys)]
    if first >= 0:
        index = first + rank(boards.ranking, taken) * choices + rank(boards.choose, chosen)
        known = boards.ways_in[index] & ~_WAITING
        if known not in (way_in, _FREE):
            boards.ways_in[index] = (way_in if known == _UNSEEN else _FREE) | _WAITING
