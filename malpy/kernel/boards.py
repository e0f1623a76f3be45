"""Plain enumeration of face-down boards, a byte each. It needs no argument, and so holds under any ban.

A board's byte says how it can be entered. Under the same-monkey ban that is the field of the monkey that
must then stand still, or FREE once there is a way in with no ban, or two ways with different ones.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel.compiling import Array, entry, helper, widened
from malpy.kernel.components import Tick
from malpy.kernel.layout import FOREST, WAYS, binomials, field_flags, grey_field_flags, landing, neighbours
from malpy.kernel.memory import require_room
from malpy.model.field import fields
from malpy.model.rules import Rules

_UNSEEN = 0
_WAITING = 0x80
_MONKEY, _GREY = 1, 2
_NOWHERE = -1
_BOARDS_AT_A_TIME = 100_000


class _Stage(NamedTuple):
    tokens: int  # monkeys and greys
    greys: int
    ways_in: Array  # [rank of the arrangement, rank of the greys in it]


class _Search(NamedTuple):
    steps: Array
    choose: Array
    for_greys: Array
    grey_on_vacated: bool
    ban_monkey: bool
    passing: bool
    board: Array
    places: Array


def boards_in(radius: int, stage: Totals) -> int:
    tokens = stage.monkeys + stage.greys
    return comb(len(fields(radius)) - 1, tokens) * comb(tokens, stage.greys)


def count_by_enumeration(rules: Rules, stages: Sequence[Totals], tick: Tick) -> Iterator[tuple[int, int]]:
    """The possible boards of each stage, and the stalemates among them."""
    steps = neighbours(rules.radius)
    search = _Search(
        steps=steps,
        choose=binomials(),
        for_greys=grey_field_flags(rules),
        grey_on_vacated=rules.grey_fields != "not-vacated",
        ban_monkey=rules.undo_ban == "same-monkey",
        passing=rules.stuck == "pass",
        board=np.zeros(len(steps), np.int8),
        places=np.empty(len(steps), np.int64),
    )
    sizes = [boards_in(rules.radius, stage) for stage in stages]
    require_room(2 * max(sizes))

    def empty(number: int) -> _Stage:
        if number == len(stages):
            return _Stage(0, 0, np.zeros(0, np.uint8))
        stage = stages[number]
        return _Stage(stage.monkeys + stage.greys, stage.greys, np.zeros(sizes[number], np.uint8))

    following, start = empty(0), field_flags(rules.radius, rules.start_fields)
    for begin in range(0, sizes[0], _BOARDS_AT_A_TIME):
        _set_up(search, following, start, begin, min(sizes[0], begin + _BOARDS_AT_A_TIME))
    for number, size in enumerate(sizes):
        stage, following = following, empty(number + 1)
        stalemates = visits = 0
        while stage.ways_in.max() >= _WAITING:
            for begin in range(0, size, _BOARDS_AT_A_TIME):
                visited, stuck = _sweep(search, stage, following, begin, min(size, begin + _BOARDS_AT_A_TIME))
                visits, stalemates = visits + visited, stalemates + stuck
                tick((sum(sizes[:number]) + min(size, visits)) / sum(sizes))
        yield int(np.count_nonzero(stage.ways_in)), stalemates


@entry
def _set_up(search: _Search, stage: _Stage, start: Array, begin: int, end: int) -> None:
    for index in range(begin, end):
        _lay_out(search, stage, index)
        on_start = True
        for token in range(stage.tokens):
            on_start &= start[search.places[token]]
        if on_start:
            stage.ways_in[index] = _free(search) | _WAITING


@helper
def _free(search: _Search) -> int:
    """A banned field is stored as its number plus one. The stone's is never banned, so it means FREE."""
    return len(search.board) // 2 + 1


@helper
def _lay_out(search: _Search, stage: _Stage, index: int) -> None:
    """Fill `board` and, in reading order, `places`."""
    arrangement, choice = divmod(index, search.choose[stage.tokens, stage.greys])
    stone, token, greys = len(search.board) // 2, stage.tokens, stage.greys
    for field in range(len(search.board) - 1, -1, -1):
        search.board[field] = field == stone
        smaller = search.choose[field - (field > stone), token]
        if token and field != stone and arrangement >= smaller:
            arrangement, token = arrangement - smaller, token - 1
            search.places[token], search.board[field] = field, _MONKEY
            if greys and choice >= search.choose[token, greys]:
                choice, greys = choice - search.choose[token, greys], greys - 1
                search.board[field] = _GREY


@helper
def _index_after(search: _Search, tokens: int, origin: int, target: int, kind: int) -> int:
    """The index of the board with the token on `origin` lifted, and one of this kind on `target`."""
    stone = len(search.board) // 2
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
        arrangement += search.choose[field - (field > stone), counted]
    index: int = arrangement * search.choose[counted, greys] + choice
    return index


@helper
def _enter(search: _Search, stage: _Stage, index: int, way_in: int) -> None:
    known = stage.ways_in[index] & ~_WAITING
    if known == _UNSEEN:
        stage.ways_in[index] = way_in | _WAITING
    elif known != way_in and known != _free(search):
        stage.ways_in[index] = _free(search) | _WAITING


@entry
def _sweep(search: _Search, stage: _Stage, following: _Stage, begin: int, end: int) -> tuple[int, int]:
    """Make the moves of each waiting board. Gives how many there were, and how many had no jump."""
    visited = stalemates = 0
    for index in range(begin, end):
        if stage.ways_in[index] < _WAITING:
            continue
        stage.ways_in[index] -= _WAITING
        banned, may_jump = stage.ways_in[index] - 1, False
        _lay_out(search, stage, index)
        for token in range(stage.tokens):
            if search.places[token] != banned:
                may_jump |= _move(search, stage, following, search.places[token])
        visited += 1
        if not may_jump and banned + 1 == _free(search):
            stalemates += 1
        elif not may_jump and search.passing:  # the banned monkey could jump back
            _enter(search, stage, index, _free(search))
    return visited, stalemates


@helper
def _move(search: _Search, stage: _Stage, following: _Stage, origin: int) -> bool:
    """Make each move of one token. False if it has none."""
    kind, jumps, leaves = widened(search.board[origin]), False, False
    for way in range(WAYS):
        target = landing(search.steps, search.board, origin, way)
        leaves |= target == FOREST and kind != _GREY
        if target >= 0:
            jumps = True
            index = _index_after(search, stage.tokens, origin, target, kind)
            _enter(search, stage, index, target + 1 if search.ban_monkey else _free(search))
    if leaves and following.tokens:
        grey_comes = following.greys > stage.greys
        for grey in range(len(search.board)) if grey_comes else range(_NOWHERE, 0):
            free = search.grey_on_vacated if grey == origin else not search.board[grey]
            if not grey_comes or (free and search.for_greys[grey]):
                index = _index_after(search, stage.tokens, origin, grey, widened(_GREY))
                _enter(search, following, index, _free(search))
    return jumps or leaves
