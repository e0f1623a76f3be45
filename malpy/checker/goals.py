"""What a set closed forwards shows about whole games: that none loops, or that none comes to be dead."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from malpy.checker.entries import ANY_TURN, Ends, ends_of
from malpy.checker.forwards import ClosedForwards
from malpy.checker.judge import Judge
from malpy.checker.objections import invalid, unconfirmed

# A board, with the turn and the last move as far as the clauses read them.
Situation = tuple[int, int, Ends]


def check_goal(closed: ClosedForwards, tick: Callable[[], None]) -> None:
    judge, case = closed.judge, closed.judge.case
    if closed.least:
        raise invalid("bad_part", part="least")
    closed.check(None, tick)
    if judge.rules != case.rules:  # a way to a win must be a real one
        raise invalid("hides_colours")
    earlier: defaultdict[Situation | None, list[Situation]] = defaultdict(list)  # None stands for a win
    for situation in _situations(closed, tick):
        for following in _following(judge, situation):
            earlier[following].append(situation)
    if case.goal == "dead":
        winnable, waiting = set[Situation](), earlier[None].copy()
        while waiting:
            if (situation := waiting.pop()) not in winnable:
                winnable.add(situation)
                waiting += earlier.get(situation, ())
        if doubtful := set().union(*earlier.values()) - winnable:
            raise invalid("may_be_dead", board=judge.palette.board(min(doubtful)[0]))
    try:
        TopologicalSorter(earlier if case.goal == "loop" or case.rules.repetition else {}).prepare()
    except CycleError as error:
        if case.goal == "dead":
            raise unconfirmed("history_matters") from None
        raise invalid("has_loop", board=judge.palette.board(error.args[1][0][0])) from None


def _situations(closed: ClosedForwards, tick: Callable[[], None]) -> Iterator[Situation]:
    judge = closed.judge
    for turn, boards in closed.boards.items():
        for board, lasts in boards.items():
            tick()
            for seat in judge.turns(turn if judge.reads_turn else ANY_TURN):
                yield from ((board, seat, last) for last in lasts or judge.every_last(board))


def _following(judge: Judge, situation: Situation) -> Iterator[Situation | None]:
    """Where a move may lead while the round goes on, and None for a move that surely wins."""
    board, turn, _ = situation
    referee, next_turn = judge.referee(*situation), judge.next_turn(turn) if judge.reads_turn else turn
    for _, rows in judge.links.departures(board):
        results, last = set(judge.results_by(referee, rows)), ends_of(judge.links.last(rows))
        going_on = {after for after, won in results if not won and judge.palette.may_go_on(after)}
        yield from ((after, next_turn, judge.as_read(last)) for after in going_on)
        # A move wins under every colouring if it lets the round go on under none.
        if any(won for _, won in results) and (not going_on or judge.palette.shows_all):
            yield None
