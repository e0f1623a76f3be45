"""Counts face-down boards by visiting every situation of every round. It is slow, and serves any rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from malpy.kernel.compiling import Array, entry
from malpy.kernel.encoding import encoding_of
from malpy.kernel.grid import MOST_ROWS, SHORT
from malpy.kernel.lister import NOBODY, Lister, after, has_jump_but_for_the_ban, list_parts, winner
from malpy.kernel.situations import SituationSet, add_all, at_rest, face_down, get, number_in, situation_set
from malpy.kernel.wide_words import scratch, size
from malpy.model.position import Position
from malpy.model.rules import Rules

_AT_A_TIME = 100_000


def count_by_playing(
    rules: Rules, draws: Iterable[Sequence[Position]], held: Callable[[int], None]
) -> Iterator[tuple[int, int, int]]:
    """Each number of greys, its boards on which nobody has won, and the stalemates among them.

    `draws` has the set-ups for each draw of the leaders. `held` is told how many situations are in memory.
    """
    counts, counted = np.zeros((len(rules.layout.fields) + 1, 2), np.int64), None
    for set_ups in draws:
        encoding, visited = encoding_of(set_ups[0], rules), 0
        met, counted = (
            situation_set(encoding.width, len(set_ups)),
            counted or situation_set(encoding.width, 0),
        )
        add_all(met, encoding.situations(set_ups))
        while visited < met.size[0]:
            held(int(met.size[0]))
            met, counted = met.with_room(2 * MOST_ROWS), counted.with_room(2 * _AT_A_TIME)
            visited = _visit(encoding.lister, met, visited, counted, counts)
    return ((greys, boards, stuck) for greys, (boards, stuck) in enumerate(counts.tolist()) if boards)


@entry
def _visit(lister: Lister, met: SituationSet, visited: int, counted: SituationSet, counts: Array) -> int:
    """Go on for a while after the first `visited` situations, and give how many are visited then.

    `counted` has each board, with its column of `counts` as its turn.
    """
    parts, last = scratch(SHORT, MOST_ROWS), visited + _AT_A_TIME
    while visited < min(last, met.size[0]) and met.size[0] + MOST_ROWS < len(met.members):
        visited += 1
        now = get(met.members, visited)
        if not now.stage:
            if winner(lister, now) != NOBODY:
                continue
            board = face_down(now.pieces.monkeys, now.pieces.greys)
            for column in range(1 if has_jump_but_for_the_ban(lister, now) else 2):
                known = counted.size[0]
                counts[size(board.greys), column] += number_in(counted, at_rest(board, column)) > known
        for n in range(list_parts(lister, now, parts)):
            number_in(met, after(lister, now, parts[n]))
    return visited
