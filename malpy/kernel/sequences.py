"""Counts move sequences depth first. The last move of each is never made: tables of lines count them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, count_bits, entry, helper
from malpy.kernel.layout import FOREST, WAYS, as_word, landing, lines, neighbours, numbers
from malpy.kernel.threads import run_all
from malpy.model.board import COLOURS, Token
from malpy.model.field import Outline
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget

# Kinds of token. The seats' colours follow FIRST_SEAT in order, and the other colours come last.
STONE, GREY, FIRST_SEAT = 1, 2, 3
KINDS = FIRST_SEAT + 6

# A move is `origin | target << 8`, with ESCAPE added for an escape, whose target is the grey's field.
NOWHERE = 0xFF
ESCAPE = 1 << 16
PASS = ESCAPE | NOWHERE << 8 | NOWHERE
NO_BAN = -1

_MOVES_AT_A_TIME = 500_000


class SequenceRules(NamedTuple):
    """What stays the same through a search. A set of fields is two words."""

    steps: Array
    line_of: Array  # [field, axis]
    bit_in_line: Array  # [field, axis]
    line_facts: Array  # [row]: how many jumps land on the board, and the set of exits
    for_greys: Array  # the set of fields on which a grey may enter
    players: int
    greys: int
    repetition: int
    grey_on_vacated: bool
    grey_after_win: bool
    ban_undo: bool
    ban_monkey: bool
    passing: bool


class Path(NamedTuple):
    """The board at the end of the present sequence, and what is left to try along it."""

    board: Array  # [field]: its kind, or 0
    holders: Array  # [kind]: its set of fields
    taken: Array  # [line]: its row of `line_facts`, whose lowest bits are its taken fields
    moves: Array  # [ply, n]
    untried: Array  # [ply]: how many of its moves
    lifted: Array  # [ply]: the kind that moved
    bans: Array  # [ply]
    earlier: Array  # [ply]: `holders` then; kept only under a repetition limit
    ply: Array


def count_sequences(
    position: Position,
    rules: Rules,
    firsts: Sequence[Move],
    length: int,
    *,
    jobs: int,
    budget: Budget,
    expected: int | None = None,
) -> list[int]:
    """How many sequences of `length` (two or more) moves begin with each of the legal moves `firsts`.

    Progress is the number of moves made, of those `expected`.
    """
    setting = _setting(position, rules)
    found, made = [0] * len(firsts), [0] * len(firsts)

    def search(index: int) -> Iterator[None]:
        path = _path(setting, position, firsts[index], length)
        while path.ply[0] >= 0:
            sequences, moves = _advance(setting, path, length, _MOVES_AT_A_TIME)
            found[index] += sequences
            made[index] += moves
            yield

    def meanwhile() -> None:
        budget.report(sum(made), expected)
        budget.check()

    if firsts:  # compile here, where Ctrl-C is heard
        _advance(setting, _path(setting, position, firsts[0], length), length, 0)
    run_all([search(index) for index in range(len(firsts))], jobs, meanwhile)
    return found


def _words(members: Sequence[int]) -> Array:
    bits = sum(1 << field for field in members)
    return np.array([as_word(bits), as_word(bits >> 64)])


def _first_rows(outline: Outline) -> Array:
    """Where each line's facts begin, and where the last one's end.

    The longest lines come first, so each begins at a multiple of its number of fillings.
    """
    return np.cumsum([0, *(1 << len(line) for line in lines(outline))])


def line_facts(outline: Outline, stones: Sequence[int]) -> Array:
    """For each line and each way to fill it: the number of jumps on the board, and the set of exits."""
    first_rows = _first_rows(outline)
    facts = np.zeros((first_rows[-1], 3), np.int64)
    for line, row in zip(lines(outline), np.split(facts, first_rows[1:-1]), strict=True):
        filling = np.arange(len(row))
        for place, origin in enumerate(line):
            for beyond in (range(place + 1, len(line)), range(place - 1, -1, -1)):
                if beyond and origin not in stones:
                    to_the_edge = sum(1 << each for each in beyond)
                    jumps = (filling >> place & filling >> beyond[0] & 1).astype(bool)
                    leaves = filling & to_the_edge == to_the_edge
                    row[jumps & ~leaves, 0] += 1
                    row[jumps & leaves, 1:] |= _words([origin])
    return facts


def _setting(position: Position, rules: Rules) -> SequenceRules:
    outline = position.board.outline
    number = numbers(outline)
    crossing: list[list[tuple[int, int]]] = [[] for _ in number]
    for index, line in enumerate(lines(outline)):
        for place, field in enumerate(line):
            crossing[field].append((index, 1 << place))
    line_of, bit_in_line = np.array(crossing).transpose(2, 0, 1).copy()
    return SequenceRules(
        steps=neighbours(outline),
        line_of=line_of,
        bit_in_line=bit_in_line,
        line_facts=line_facts(outline, [number[f] for f in position.board.fields_of(Token.STONE)]),
        for_greys=_words([number[field] for field in rules.grey_targets]),
        players=position.players,
        greys=min(rules.greys, len(number)),
        repetition=min(rules.repetition, 2**62),
        grey_on_vacated=rules.grey_may_take_vacated,
        grey_after_win=rules.grey_after_win,
        ban_undo=rules.bans_return and not rules.bans_jumper,
        ban_monkey=rules.bans_jumper,
        passing=rules.has_passing,
    )


def _path(setting: SequenceRules, position: Position, first: Move, length: int) -> Path:
    number = numbers(position.board.outline)
    kinds = list(dict.fromkeys([None, Token.STONE, Token.GREY, *position.seats, *COLOURS]))
    board = np.array([kinds.index(position.board.get(field)) for field in number])
    holders = np.array([_words(np.flatnonzero(board == kind).tolist()) for kind in range(KINDS)])
    holders[0] = ~holders[0]  # kind 0 stands for any token at all
    taken = _first_rows(position.board.outline)[:-1]
    np.add.at(taken, setting.line_of[board > 0], setting.bit_in_line[board > 0])
    moves = np.empty((length, len(number) * (WAYS + len(number))), np.int64)
    untried, lifted, bans, ply = np.zeros((4, length), np.int64)
    moves[0, 0], untried[0], bans[0] = _code(first), 1, NO_BAN
    if isinstance(position.last, Jump) and (setting.ban_undo or setting.ban_monkey):
        bans[0] = _code(position.last.reversed()) & (NOWHERE if setting.ban_monkey else -1)
    return Path(board, holders, taken, moves, untried, lifted, bans, np.stack([holders] * length), ply)


def _code(move: Move) -> int:
    if not isinstance(move, Jump | Escape):
        return PASS
    number = numbers(move.origin.outline)
    if isinstance(move, Jump):
        return number[move.origin] | number[move.landing] << 8
    return ESCAPE | number[move.origin] | (number[move.grey] if move.grey else NOWHERE) << 8


@entry
def _advance(setting: SequenceRules, path: Path, length: int, most: int) -> tuple[int, int]:
    """Go on for `most` moves. Gives the sequences found and the moves made."""
    ply, found, made = path.ply[0], 0, 0
    while made < most:
        if path.untried[ply]:
            path.untried[ply] -= 1
            move = path.moves[ply, path.untried[ply]]
            path.lifted[ply] = 0 if move == PASS else path.board[move & NOWHERE]
            _make_or_take_back(setting, path, move, path.lifted[ply])
            made += 1
            ply += 1
            path.bans[ply] = _ban_after(setting, move)
            if _has_won(setting, path, path.lifted[ply - 1]) or _is_repeated(setting, path, ply):
                continue
            if ply + 1 == length:
                found += _count_moves(setting, path, path.bans[ply])
            else:
                path.untried[ply] = _list_moves(setting, path, ply)
        else:
            ply -= 1
            if ply < 0:
                break
            _make_or_take_back(setting, path, path.moves[ply, path.untried[ply]], path.lifted[ply])
    path.ply[0] = ply
    return found, made


@helper
def _make_or_take_back(setting: SequenceRules, path: Path, move: int, lifted: int) -> None:
    for field, kind in ((move & NOWHERE, lifted), (move >> 8 & NOWHERE, GREY if move & ESCAPE else lifted)):
        if field != NOWHERE:
            path.board[field] ^= kind
            path.holders[0, field >> 6] ^= 1 << (field & 63)
            path.holders[kind, field >> 6] ^= 1 << (field & 63)
            for axis in range(3):
                path.taken[setting.line_of[field, axis]] ^= setting.bit_in_line[field, axis]


@helper
def _ban_after(setting: SequenceRules, move: int) -> int:
    """The one move that is banned, or under `ban_monkey` the field that may not move."""
    if move & ESCAPE or not (setting.ban_undo or setting.ban_monkey):
        return NO_BAN
    return move >> 8 if setting.ban_monkey else move >> 8 | (move & NOWHERE) << 8


@helper
def _how_many(path: Path, kind: int) -> int:
    return count_bits(path.holders[kind, 0]) + count_bits(path.holders[kind, 1])


@helper
def _has_won(setting: SequenceRules, path: Path, kind: int) -> bool:
    return FIRST_SEAT <= kind < FIRST_SEAT + setting.players and _how_many(path, kind) == 0


@helper
def _is_repeated(setting: SequenceRules, path: Path, ply: int) -> bool:
    if not setting.repetition:
        return False
    occurrences = 0
    for then in range(ply, -1, -setting.players):
        same = path.bans[then] == path.bans[ply]
        for kind in range(GREY, KINDS):
            for word in range(2):
                path.earlier[ply, kind, word] = path.holders[kind, word]
                same &= path.earlier[then, kind, word] == path.holders[kind, word]
        occurrences += same
    return occurrences >= setting.repetition


@helper
def _brings_grey(setting: SequenceRules, path: Path, kind: int) -> bool:
    wins = kind < FIRST_SEAT + setting.players and _how_many(path, kind) == 1
    return _how_many(path, GREY) < setting.greys and (setting.grey_after_win or not wins)


@helper
def _list_moves(setting: SequenceRules, path: Path, ply: int) -> int:
    ban, listed, offered = path.bans[ply], 0, False
    for origin in range(len(path.board)):
        kind = path.board[origin]
        if kind <= STONE:
            continue
        held, leaves = setting.ban_monkey and origin == ban, False
        for way in range(WAYS):
            target = landing(setting.steps, path.board, origin, way)
            leaves |= target == FOREST and kind != GREY
            offered |= leaves or target >= 0
            if target >= 0 and not held and not (setting.ban_undo and origin | target << 8 == ban):
                path.moves[ply, listed] = origin | target << 8
                listed += 1
        if leaves and not held:
            before = listed
            for grey in range(len(path.board) if _brings_grey(setting, path, kind) else 0):
                free = setting.grey_on_vacated if grey == origin else path.board[grey] == 0
                if free and setting.for_greys[grey >> 6] >> (grey & 63) & 1:
                    path.moves[ply, listed] = ESCAPE | origin | grey << 8
                    listed += 1
            if listed == before:
                path.moves[ply, listed] = ESCAPE | origin | NOWHERE << 8
                listed += 1
    if listed == 0 and offered and setting.passing:
        path.moves[ply, 0] = PASS
        return 1
    return listed


@helper
def _count_moves(setting: SequenceRules, path: Path, ban: int) -> int:
    """As `_list_moves`, after a move that was really made: a banned jump back is then always on offer."""
    moves = low = high = 0
    for line in range(len(path.taken)):
        facts = setting.line_facts[np.uint64(path.taken[line])]
        moves, low, high = moves + facts[0], low | facts[1], high | facts[2]
    if ban != NO_BAN and setting.ban_undo:
        moves -= 1
    elif ban != NO_BAN:
        for way in range(WAYS):
            moves -= landing(setting.steps, path.board, ban, way) >= 0
        low &= ~((ban < 64) << (ban & 63))
        high &= ~((ban >= 64) << (ban & 63))
    free = 0
    for word in range(2):
        free += count_bits(setting.for_greys[word] & ~path.holders[0, word])
    for kind in range(FIRST_SEAT, KINDS):
        leaving = low & path.holders[kind, 0], high & path.holders[kind, 1]
        escapes = count_bits(leaving[0]) + count_bits(leaving[1])
        if escapes and free and _brings_grey(setting, path, kind):
            escapes *= free
            for word in range(2 if setting.grey_on_vacated else 0):
                escapes += count_bits(leaving[word] & setting.for_greys[word])
        moves += escapes
    return 1 if moves == 0 and ban != NO_BAN and setting.passing else moves
