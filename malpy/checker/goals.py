"""What a set closed forwards shows about whole games: that none loops, or that none comes to be dead."""

from collections import defaultdict
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter

from malpy.checker.certificate import invalid
from malpy.checker.forwards import Enclosure
from malpy.model.board import Board

# A board, and the ban on it.
Situation = tuple[int, int]


class Situations:
    """Everything that the set lists, joined by the moves. The set must have been found closed."""

    def __init__(self, enclosure: Enclosure, tick: Callable[[], None]) -> None:
        self._grid, mover = enclosure.grid, enclosure.mover
        self._earlier: defaultdict[Situation, list[Situation]] = defaultdict(list)
        self._playable: set[Situation] = set()
        self._winning: set[Situation] = set()
        for board, bans in (entry for boards in enclosure.boards.values() for entry in boards.items()):
            tick()
            for ban in bans or enclosure.every_ban(board):
                moves = list(enclosure.moves(board, frozenset([ban])))
                for after, origin, landing, _ in moves:
                    self._earlier[after, mover.ban_after(origin, landing)].append((board, ban))
                # An escape wins under every colouring if it lets the round go on under none.
                winners = {origin for _, origin, _, _ in enclosure.wins(board, frozenset([ban]))}
                if winners - {origin for _, origin, landing, _ in moves if not landing}:
                    self._winning.add((board, ban))
                if moves:
                    self._playable.add((board, ban))

    def board_on_a_loop(self) -> Board | None:
        try:
            TopologicalSorter(self._earlier).prepare()
        except CycleError as error:
            return self._grid.board(error.args[1][0][0])
        return None

    def require_none_dead(self) -> None:
        winnable, waiting = set(self._winning), list(self._winning)
        while waiting:
            newly = set(self._earlier.get(waiting.pop(), ())) - winnable
            winnable |= newly
            waiting += newly
        if doubtful := self._playable - winnable:
            raise invalid("may_be_dead", board=self._grid.board(min(doubtful)[0]))
