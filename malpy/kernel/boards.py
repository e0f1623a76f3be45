"""Plain enumeration of face-down boards, a byte each.

A shortest way to a board never jumps straight back, so the exact ban is left out. Under the same-monkey ban a
board's byte says which token must stand still, counted from 1 by their places. It is FREE once there is a way
in with no ban, or two that differ.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.board.layout import Layout
from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry, helper
from malpy.kernel.components import Tick
from malpy.kernel.encoding import encoding_for
from malpy.kernel.grid import NOWHERE, Fields, single
from malpy.kernel.lister import Lister, after, list_parts
from malpy.kernel.ranks import binomials
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Situation, face_down
from malpy.kernel.wide_words import first_bit, lowest, size
from malpy.model.position import usual_seats
from malpy.model.rules import Rules
from malpy.support.budget import require_memory

_UNSEEN = 0
_FREE = 0x7F
_WAITING = 0x80
_BOARDS_AT_A_TIME = 100_000


@by_reference
class _Search(NamedTuple):
    places: Array  # [ordinal]: the fields without a stone, by their places
    ordinal: Array  # [place]
    choose: Array
    start: Fields
    ban_holds_monkey: bool
    parts: Array  # [first part or the grey, n]


@by_reference
class _Stage(NamedTuple):
    """Each array is indexed by the rank of the arrangement, and then by the rank of the greys in it."""

    tokens: int  # monkeys and greys
    greys: int
    ways_in: Array
    # The stages that an escape leads to. One that is not counted has no boards.
    without_a_grey: Array
    with_a_grey: Array


def boards_in(layout: Layout, stage: Totals) -> int:
    tokens = stage.monkeys + stage.greys
    return comb(len(layout.monkey_fields), tokens) * comb(tokens, stage.greys)


def count_by_enumeration(rules: Rules, stages: Sequence[Totals], tick: Tick) -> Iterator[tuple[int, int]]:
    """The possible boards of each stage, and the stalemates among them. `stages` go by their escapes."""
    assert rules.has(needs.ENUMERATING_BOARDS)
    encoding = encoding_for(rules, usual_seats(2))
    places = np.array(sorted(encoding.places.of[field] for field in rules.layout.monkey_fields))
    search = _Search(
        places=places,
        ordinal=np.searchsorted(places, np.arange(encoding.width)),
        choose=binomials(),
        start=encoding.places.compiled(rules.start_fields),
        ban_holds_monkey=rules.bans_jumper,
        parts=np.empty((2, encoding.most_parts), np.int64),
    )
    sizes = [boards_in(rules.layout, stage) for stage in stages]
    require_memory(sum(sizes))
    begun: dict[Totals, Array] = {}

    def ways_in(monkeys: int, greys: int) -> Array:
        totals = Totals(monkeys, greys, won=False)
        if totals not in begun:
            begun[totals] = np.zeros(boards_in(rules.layout, totals) if totals in stages else 0, np.uint8)
        return begun[totals]

    for number, (totals, boards) in enumerate(zip(stages, sizes, strict=True)):
        monkeys, greys = totals.monkeys, totals.greys
        following = ways_in(monkeys - 1, greys), ways_in(monkeys - 1, greys + 1)
        stage = _Stage(monkeys + greys, greys, ways_in(monkeys, greys), *following)
        stalemates = visits = 0
        sets_up = number == 0
        while sets_up or stage.ways_in.max(initial=0) >= _WAITING:
            for begin in range(0, boards, _BOARDS_AT_A_TIME):
                end = min(boards, begin + _BOARDS_AT_A_TIME)
                visited, stuck = _sweep(encoding.lister, search, stage, begin, end, sets_up)
                visits, stalemates = visits + visited, stalemates + stuck
                tick((sum(sizes[:number]) + min(boards, visits)) / sum(sizes))
            sets_up = False
        del begun[totals]
        yield int(np.count_nonzero(stage.ways_in)), stalemates


@entry
def _sweep(
    lister: Lister, search: _Search, stage: _Stage, begin: int, end: int, sets_up: bool
) -> tuple[int, int]:
    """Make the moves of each waiting board, and say how many there were and how many had no jump.

    With `sets_up`, only let the set-ups wait.
    """
    visited = stalemates = 0
    for index in range(begin, end):
        if not sets_up and stage.ways_in[index] < _WAITING:
            continue
        now = _situation(lister, search, stage, index)
        if sets_up:
            stage.ways_in[index] = _UNSEEN if now.pieces.monkeys & ~search.start else _FREE | _WAITING
            continue
        stage.ways_in[index] -= _WAITING
        count = list_parts(lister, now, search.parts[0])
        visited, stalemates = visited + 1, stalemates + (count == 0 and stage.ways_in[index] == _FREE)
        for n in range(count):
            later = after(lister, now, search.parts[0, n])
            for grey in range(list_parts(lister, later, search.parts[1]) if later.stage else 1):
                _enter(search, stage, after(lister, later, search.parts[1, grey]) if later.stage else later)
    return visited, stalemates


@helper
def _situation(lister: Lister, search: _Search, stage: _Stage, index: int) -> Situation:
    arrangement, choice = divmod(index, search.choose[stage.tokens, stage.greys])
    monkeys, greys, held, ordinal = lister.grid.nothing, lister.grid.nothing, NOWHERE, len(search.places) - 1
    for token in range(stage.tokens, 0, -1):
        while arrangement < search.choose[ordinal, token]:
            ordinal -= 1
        arrangement -= search.choose[ordinal, token]
        place, greys_left = search.places[ordinal], stage.greys - size(greys)
        if greys_left and choice >= search.choose[token - 1, greys_left]:
            choice, greys = choice - search.choose[token - 1, greys_left], greys | single(lister.grid, place)
        else:
            monkeys |= single(lister.grid, place)
        held = place if token == stage.ways_in[index] & ~_WAITING else held
    return Situation(face_down(monkeys, greys), 0, 0, NOWHERE, held, NOWHERE)


@helper
def _enter(search: _Search, stage: _Stage, now: Situation) -> None:
    tokens, way_in = now.pieces.monkeys | now.pieces.greys, _FREE
    arrangement = choice = counted = greys = 0
    while tokens:
        is_grey = bool(lowest(tokens) & now.pieces.greys)
        greys += is_grey
        choice += search.choose[counted, greys] * is_grey
        counted += 1
        arrangement += search.choose[search.ordinal[first_bit(tokens)], counted]
        way_in = counted if search.ban_holds_monkey and first_bit(tokens) == now.last_landing else way_in
        tokens ^= lowest(tokens)
    ways_in = stage.ways_in if counted == stage.tokens else stage.without_a_grey
    ways_in = stage.with_a_grey if greys > stage.greys else ways_in
    index = arrangement * search.choose[counted, greys] + choice
    if index < len(ways_in):
        known = ways_in[index] & ~_WAITING
        if known not in (way_in, _FREE):
            ways_in[index] = (way_in if known == _UNSEEN else _FREE) | _WAITING
