"""Counts move sequences depth first, under any rules. Without chains, the last move of each is never made."""

from collections.abc import Sequence

from malpy.kernel.compiling import Array, entry, large_helper
from malpy.kernel.lister import NOBODY, Lister, lister_of
from malpy.kernel.needs import DEEPEST
from malpy.kernel.running import Meter, run_all
from malpy.kernel.situations import Situation, get
from malpy.kernel.wide_words import room_for_a_list, scratch
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.budget import Budget

_PATH = DEEPEST + 1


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
    """How many sequences of `length` moves begin with each of the legal moves `firsts`.

    Progress is the number of situations visited, of those `expected`.
    """
    assert length <= DEEPEST
    lister, repetition = lister_of(position, rules), min(rules.repetition, length + 1)
    openings = (lister.situations([position, moving.after(position, first)]) for first in firsts)
    calls = ((lister, opening, length, repetition) for opening in openings)
    return list(run_all(_count_after, calls, jobs, budget, expected))


@entry
def _count_after(lister: Lister, opening: Array, length: int, repetition: int, meter: Meter) -> int:
    path = scratch(get(opening, 0), _PATH)
    path[0] = get(opening, 0)
    return _count(lister, get(opening, 1), path, 1, length, repetition, meter)


@large_helper
def _count(
    lister: Lister, now: Situation, path: Array, made: int, length: int, repetition: int, meter: Meter
) -> int:
    """`made` moves lead here. `path` has the position before each of them."""
    meter.spend(1)
    if made == length:
        return 1
    if not now.stage:
        path[made], occurrences = now, 0
        for earlier in range(made + 1 if repetition else 0):
            occurrences += path[earlier] == now
        if 0 < repetition <= occurrences or lister.winner(now) != NOBODY:
            return 0
        if made + 1 == length and lister.chain == 1:
            return lister.count_moves(now)
    parts, found = room_for_a_list(), 0
    for n in range(lister.list_parts(now, parts)):
        later = lister.after(now, parts[n])
        found += _count(lister, later, path, made + (later.stage == 0), length, repetition, meter)
    return found
