"""Counts face-down boards by visiting every situation of every round. It is slow, and serves any rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from malpy.kernel.compiling import Array, entry
from malpy.kernel.grid import Grid
from malpy.kernel.lister import NOBODY, Lister, lister_of
from malpy.kernel.situations import SituationSet, face_down, get
from malpy.kernel.wide_words import LONGEST_LIST, room_for_a_list, size
from malpy.model.position import Position
from malpy.model.rules import Rules

_AT_A_TIME = 100_000


def count_by_playing(
    rules: Rules, draws: Iterable[Sequence[Position]], held: Callable[[int], None]
) -> Iterator[tuple[int, int, int]]:
    """Each number of greys, its boards on which nobody has won, and the stalemates among them.

    `draws` has the set-ups for each draw of the leaders. `held` is told how many situations are in memory.
    """
    width = Grid(rules.layout).width
    counts, counted = np.zeros((width, 2), np.int64), SituationSet(width)
    for set_ups in draws:
        lister, met, visited = lister_of(set_ups[0], rules), SituationSet(width, len(set_ups)), 0
        met.add_all(lister.situations(set_ups))
        while visited < met.size[0]:
            held(int(met.size[0]))
            met.make_room(LONGEST_LIST)
            counted.make_room(2 * _AT_A_TIME)
            visited = _visit(lister, met, visited, counted, counts)
    return ((greys, boards, stuck) for greys, (boards, stuck) in enumerate(counts.tolist()) if boards)


@entry
def _visit(lister: Lister, met: SituationSet, visited: int, counted: SituationSet, counts: Array) -> int:
    """Go on for a while after the first `visited` situations, and give how many are visited then.

    `counted` has each board, with its column of `counts` as its turn.
    """
    parts, last = room_for_a_list(), visited + _AT_A_TIME
    while visited < min(last, met.size[0]) and met.room() >= LONGEST_LIST:
        visited += 1
        now = get(met.members, visited)
        if not now.stage:
            if lister.winner(now) != NOBODY:
                continue
            board = face_down(now.pieces.monkeys, now.pieces.greys)
            for column in range(1 if lister.has_jump_but_for_the_ban(now) else 2):
                known = counted.size[0]
                counts[size(board.greys), column] += counted.add(board.at_rest(column)) > known
        for n in range(lister.list_parts(now, parts)):
            met.add(lister.after(now, parts[n]))
    return visited
