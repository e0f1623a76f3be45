"""Plain enumeration of face-down boards, a byte each. It needs no argument, and so holds under any ban.

A board's byte says how it can be entered. Under the same-monkey ban that is the token that must then stand
still, counted from 1 in reading order; or FREE once there is a way in with no ban, or two that differ.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel.compiling import Array, entry, helper, widened
from malpy.kernel.components import Tick
from malpy.kernel.layout import FOREST, WAYS, binomials, field_flags, landing, neighbours
from malpy.model.layout import Layout
from malpy.model.rules import Rules
from malpy.support.budget import require_memory

_UNSEEN = 0
_FREE = 0x7F
_WAITING = 0x80
_MONKEY, _GREY = 1, 2
_NOWHERE = -1
_BOARDS_AT_A_TIME = 100_000


class _Stage(NamedTuple):
    tokens: int  # monkeys and greys
    greys: int
    ways_in: Array  # [rank of the arrangement, rank of the greys in it]


# The stages that an escape leads to: without a grey, and with one. One that is not counted has no boards.
_Following = tuple[_Stage, ...]


class _Search(NamedTuple):
    steps: Array
    stones: Array  # [field]
    ordinal: Array  # [field]: how many fields without a stone come before it
    choose: Array
    box: int
    for_greys: Array
    grey_on_vacated: bool
    ban_monkey: bool
    passing: bool
    board: Array
    places: Array


def boards_in(layout: Layout, stage: Totals) -> int:
    tokens = stage.monkeys + stage.greys
    return comb(len(layout.monkey_fields), tokens) * comb(tokens, stage.greys)


def count_by_enumeration(rules: Rules, stages: Sequence[Totals], tick: Tick) -> Iterator[tuple[int, int]]:
    """The possible boards of each stage, and the stalemates among them. `stages` go by their escapes."""
    layout = rules.layout
    stones = field_flags(layout.outline, layout.stones)
    search = _Search(
        steps=neighbours(layout.outline),
        stones=stones,
        ordinal=np.cumsum(~stones) - 1,
        choose=binomials(),
        box=rules.greys,
        for_greys=field_flags(layout.outline, rules.grey_targets),
        grey_on_vacated=rules.grey_may_take_vacated,
        ban_monkey=rules.bans_jumper,
        passing=rules.has_passing,
        board=np.zeros(len(stones), np.int8),
        places=np.empty(len(stones), np.int64),
    )
    sizes = [boards_in(layout, stage) for stage in stages]
    require_memory(sum(sizes))
    begun: dict[Totals, _Stage] = {}

    def stage_with(monkeys: int, greys: int) -> _Stage:
        totals = Totals(monkeys, greys, won=False)
        if totals not in begun:
            size = boards_in(layout, totals) if totals in stages else 0
            begun[totals] = _Stage(monkeys + greys, greys, np.zeros(size, np.uint8))
        return begun[totals]

    first, start = stage_with(stages[0].monkeys, 0), field_flags(layout.outline, rules.start_fields)
    for begin in range(0, sizes[0], _BOARDS_AT_A_TIME):
        _set_up(search, first, start, begin, min(sizes[0], begin + _BOARDS_AT_A_TIME))
    for number, (totals, size) in enumerate(zip(stages, sizes, strict=True)):
        stage = stage_with(totals.monkeys, totals.greys)
        following = tuple(stage_with(totals.monkeys - 1, totals.greys + more) for more in (0, 1))
        stalemates = visits = 0
        while stage.ways_in.max() >= _WAITING:
            for begin in range(0, size, _BOARDS_AT_A_TIME):
                visited, stuck = _sweep(search, stage, following, begin, min(size, begin + _BOARDS_AT_A_TIME))
                visits, stalemates = visits + visited, stalemates + stuck
                tick((sum(sizes[:number]) + min(size, visits)) / sum(sizes))
        del begun[totals]
        yield int(np.count_nonzero(stage.ways_in)), stalemates


@entry
def _set_up(search: _Search, stage: _Stage, start: Array, begin: int, end: int) -> None:
    for index in range(begin, end):
        _lay_out(search, stage, index)
        on_start = True
        for token in range(stage.tokens):
            on_start &= start[search.places[token]]
        if on_start:
            stage.ways_in[index] = _FREE | _WAITING


@helper
def _lay_out(search: _Search, stage: _Stage, index: int) -> None:
    """Fill `board` and, in reading order, `places`."""
    arrangement, choice = divmod(index, search.choose[stage.tokens, stage.greys])
    token, greys = stage.tokens, stage.greys
    for field in range(len(search.board) - 1, -1, -1):
        search.board[field] = search.stones[field]
        smaller = search.choose[search.ordinal[field], token]
        if token and not search.stones[field] and arrangement >= smaller:
            arrangement, token = arrangement - smaller, token - 1
            search.places[token], search.board[field] = field, _MONKEY
            if greys and choice >= search.choose[token, greys]:
                choice, greys = choice - search.choose[token, greys], greys - 1
                search.board[field] = _GREY


@helper
def _index_after(search: _Search, tokens: int, origin: int, target: int, kind: int) -> int:
    """The index of the board with the token on `origin` lifted, and one of this kind on `target`."""
    arrangement = choice = counted = greys = token = 0
    while token < tokens or target != _NOWHERE:
        if target != _NOWHERE and (token == tokens or target <= search.places[token]):
            field, is_grey, target = target, kind == _GREY, _NOWHERE
        else:
            field, token = search.places[token], token + 1
            if field == origin:
                continue
            is_grey = search.board[field] == _GREY
        greys += is_grey
        choice += search.choose[counted, greys] * is_grey
        counted += 1
        arrangement += search.choose[search.ordinal[field], counted]
    index: int = arrangement * search.choose[counted, greys] + choice
    return index


@helper
def _enter(stage: _Stage, index: int, way_in: int) -> None:
    known = stage.ways_in[index] & ~_WAITING
    if known == _UNSEEN:
        stage.ways_in[index] = way_in | _WAITING
    elif known != way_in and known != _FREE:
        stage.ways_in[index] = _FREE | _WAITING


@entry
def _sweep(search: _Search, stage: _Stage, following: _Following, begin: int, end: int) -> tuple[int, int]:
    """Make the moves of each waiting board. Gives how many there were, and how many had no jump."""
    visited = stalemates = 0
    for index in range(begin, end):
        if stage.ways_in[index] < _WAITING:
            continue
        stage.ways_in[index] -= _WAITING
        way_in, may_jump = stage.ways_in[index], False
        _lay_out(search, stage, index)
        for token in range(stage.tokens):
            if token + 1 != way_in:
                may_jump |= _move(search, stage, following, search.places[token])
        visited += 1
        if not may_jump and way_in == _FREE:
            stalemates += 1
        elif not may_jump and search.passing:  # the banned monkey could jump back
            _enter(stage, index, widened(_FREE))
    return visited, stalemates


@helper
def _move(search: _Search, stage: _Stage, following: _Following, origin: int) -> bool:
    """Make each move of one token. False if it has none."""
    kind, jumps, leaves = widened(search.board[origin]), False, False
    for way in range(WAYS):
        target = landing(search.steps, search.board, origin, way)
        leaves |= target == FOREST and kind != _GREY
        if target >= 0:
            jumps = True
            index = _index_after(search, stage.tokens, origin, target, kind)
            way_in = _FREE
            if search.ban_monkey:
                way_in = 1 - (origin < target)
                for token in range(stage.tokens):
                    way_in += search.places[token] < target
            _enter(stage, index, way_in)
    if leaves:
        turned_away = True
        for grey in range(len(search.board) if stage.greys < search.box else 0):
            if search.for_greys[grey] and (
                search.grey_on_vacated if grey == origin else not search.board[grey]
            ):
                turned_away = False
                _escape(search, stage, following[1], origin, grey)
        if turned_away:
            _escape(search, stage, following[0], origin, widened(_NOWHERE))
    return jumps or leaves


@helper
def _escape(search: _Search, stage: _Stage, following: _Stage, origin: int, grey: int) -> None:
    if len(following.ways_in):
        _enter(following, _index_after(search, stage.tokens, origin, grey, widened(_GREY)), widened(_FREE))
