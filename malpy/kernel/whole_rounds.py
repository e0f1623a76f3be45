"""Counts face-down boards by visiting every situation of every round. It is slow, and serves any rules."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from malpy.kernel.compiling import Array, entry
from malpy.kernel.encoding import encoding_of
from malpy.kernel.grid import NOWHERE
from malpy.kernel.lister import NOBODY, Lister, after, has_jump_but_for_the_ban, list_parts, winner
from malpy.kernel.references import by_reference
from malpy.kernel.situations import Situation, SituationSet, face_down, get, number_in, situation_set
from malpy.kernel.wide_words import size
from malpy.model.position import Position
from malpy.model.rules import Rules

_SITUATIONS_AT_A_TIME = 100_000


@by_reference
class _Visit(NamedTuple):
    situations: SituationSet
    counted: SituationSet  # each board, with its column of `counts` as its turn
    counts: Array
    parts: Array


def count_by_playing(rules: Rules, draws: Sequence[Sequence[Position]], held: Callable[[int], None]) -> Array:
    """`[greys]` is the number of boards on which nobody has won, and of the stalemates among them.

    `draws` has the set-ups for each draw of the leaders. `held` is told how many situations are in memory.
    """
    counts = np.zeros((len(rules.layout.fields) + 1, 2), np.int64)
    counted = situation_set(encoding_of(draws[0][0], rules).width, 0)
    for set_ups in draws:
        encoding, visited = encoding_of(set_ups[0], rules), 0
        situations, parts = situation_set(encoding.width, 0), np.empty(encoding.most_parts, np.int64)
        situations = situations.with_room(len(set_ups), encoding.situations(set_ups))
        while visited < situations.size[0]:
            held(int(situations.size[0]))
            situations, counted = (
                situations.with_room(len(parts)),
                counted.with_room(2 * _SITUATIONS_AT_A_TIME),
            )
            visit = _Visit(situations, counted, counts, parts)
            visited = _visit(encoding.lister, visit, visited, situations.room - len(parts))
    return counts


@entry
def _visit(lister: Lister, visit: _Visit, visited: int, room: int) -> int:
    """Go on after the first `visited` situations, while few enough are new. Gives how many are visited."""
    situations, last = visit.situations, visited + _SITUATIONS_AT_A_TIME
    full = situations.size[0] + room
    while visited < min(last, situations.size[0]) and situations.size[0] <= full:
        visited += 1
        now = get(situations.members, visited)
        if not now.stage:
            if winner(lister, now) != NOBODY:
                continue
            board = face_down(now.pieces.monkeys, now.pieces.greys)
            for column in range(1 if has_jump_but_for_the_ban(lister, now) else 2):
                known = visit.counted.size[0]
                number = number_in(visit.counted, Situation(board, column, 0, NOWHERE, NOWHERE, NOWHERE))
                visit.counts[size(board.greys), column] += number > known
        for n in range(list_parts(lister, now, visit.parts)):
            number_in(situations, after(lister, now, visit.parts[n]))
    return visited
