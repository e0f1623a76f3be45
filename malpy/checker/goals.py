"""What a set closed forwards shows about whole games: that none loops, or that none comes to be dead."""

from collections import defaultdict
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter

from malpy.board.tokens import Board
from malpy.checker.certificate import invalid
from malpy.checker.entries import ANY_TURN, Ends, ends_of
from malpy.checker.forwards import Enclosure

# A board, with the turn and the last move as far as the clauses read them.
Situation = tuple[int, int, Ends]


class Situations:
    """Everything that the set lists, joined by the moves. The set must have been found closed."""

    def __init__(self, enclosure: Enclosure, tick: Callable[[], None]) -> None:
        self._judge = judge = enclosure.judge
        if judge.rules != judge.links.rules:  # a way to a win must be a real one
            raise invalid("hides_colours")
        self._earlier: defaultdict[Situation, list[Situation]] = defaultdict(list)
        self._playable: set[Situation] = set()
        self._winning: set[Situation] = set()
        for turn, boards in enclosure.boards.items():
            for board, lasts in boards.items():
                tick()
                for seat in judge.turns(turn if judge.reads_turn else ANY_TURN):
                    for last in lasts or judge.every_last(board):
                        self._follow((board, seat, last))

    def _follow(self, situation: Situation) -> None:
        judge, (board, turn, _) = self._judge, situation
        referee, following = judge.referee(*situation), judge.next_turn(turn) if judge.reads_turn else turn
        for _, rows in judge.links.departures(board):
            results, last = (
                set(judge.results_by(referee, rows)),
                judge.as_read(ends_of(judge.links.last(rows))),
            )
            going_on = {after for after, won in results if not won and judge.palette.may_go_on(after)}
            for after in going_on:
                self._earlier[after, following, last].append(situation)
            # A move wins under every colouring if it lets the round go on under none.
            if going_on:
                self._playable.add(situation)
            if any(won for _, won in results) and (not going_on or judge.palette.shows_all):
                self._winning.add(situation)

    def board_on_a_loop(self) -> Board | None:
        try:
            TopologicalSorter(self._earlier).prepare()
        except CycleError as error:
            return self._judge.packing.board(error.args[1][0][0])
        return None

    def require_none_dead(self) -> None:
        winnable, waiting = set(self._winning), list(self._winning)
        while waiting:
            newly = set(self._earlier.get(waiting.pop(), ())) - winnable
            winnable |= newly
            waiting += newly
        if doubtful := self._playable - winnable:
            raise invalid("may_be_dead", board=self._judge.packing.board(min(doubtful)[0]))
