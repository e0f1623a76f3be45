"""The shortest game; or the best found in the time, and a bound that no game beats.

The methods are tried from the cheapest to start: the table of distances if there is one, A* in plain Python,
the compiled search, and building the table. Each raises the bound by what it has proved.
"""

import math
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from malpy.checker.completions import COMPLETIONS_LIMIT
from malpy.reach.answer import Answer
from malpy.reach.backwards import Node
from malpy.reach.decision import BOARDS_IN_MEMORY
from malpy.reach.routes import FromTheEnd, Route, route_for
from malpy.reach.seating import Seating
from malpy.reach.witness import game_from
from malpy.records.game import Game
from malpy.search.best_first import Frontier
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.cores import cores

if TYPE_CHECKING:
    from malpy.kernel.distances import DistanceTable, Numbering

# A weight above 1 finds good games quickly and proves little; the last pass proves.
_PASSES = ((3.0, 100_000), (2.0, 200_000), (1.5, 400_000), (1.0, BOARDS_IN_MEMORY))

# Each method gets about as long as the next would take to start.
_STEPS_IN_PYTHON = 600
_STEPS_WITH_THE_TABLE = 20_000
_STEPS_BEFORE_BUILDING = 200_000
_SECONDS_TO_LOAD_THE_KERNEL = 1.0
# The rest is for finding a good game, if the shortest has not been found.
_SHARE_FOR_PROVING = 0.92
# The rest is for searching without the table, if it has not been finished.
_SHARE_FOR_BUILDING = 0.8
_BEYOND_ANY_TABLE = 255


def shortened(answer: Answer, seatings: list[Seating], budget: Budget, within: int | None = None) -> Answer:
    """Improve a "possible" answer over every player count that the position leaves open.

    With `within`, it is enough to find a game of that many moves, or to show that there is none. A budget of
    steps keeps to plain Python, where the result depends on neither the cache nor the cores.
    """
    assert answer.game is not None
    work = _Shortening(answer.game, seatings, within)
    _use_saved_tables(work, budget)
    # Once the kernel is loaded, as it soon is in a batch, it starts at once.
    is_loaded = budget.steps_left == math.inf and "malpy.kernel.ways_back" in sys.modules
    for seating in work.unsettled():
        steps = _STEPS_IN_PYTHON // (20 if is_loaded else 1) + min(_final_boards(seating), COMPLETIONS_LIMIT)
        work.search(route_for(seating), budget.share(1 / 3).at_most(steps=steps))
    if budget.steps_left == math.inf and _for_the_kernel(work) and budget.left > _SECONDS_TO_LOAD_THE_KERNEL:
        with suppress(OutOfBudgetError):
            _use_the_kernel(work, budget.share(_SHARE_FOR_PROVING))
    left = work.unsettled()
    for done, seating in enumerate(left):
        share, route = budget.share(1 / (len(left) - done)), route_for(seating)
        quick = share.share(1 / 3)  # the quick passes may not use up the time of the one that proves
        for weight, boards in _PASSES:
            work.search(route, share if weight == 1 else quick, weight, boards)
    return replace(answer, game=work.game, lower_bound=min(work.length, *work.bounds.values()))


def looked_up(seatings: list[Seating], budget: Budget) -> Game | None:
    """A shortest game, if a table of distances that has been built gives one. That takes no other search."""
    work = _Shortening(None, seatings, None)
    _use_saved_tables(work, budget)
    return None if work.unsettled() else work.game


class _Shortening:
    """The best game found so far, and for each seating a length that none of its games is shorter than."""

    def __init__(self, game: Game | None, seatings: list[Seating], within: int | None) -> None:
        self.game, self.within = game, within
        # Seatings that ask for the same face-down boards and the same turn have games of the same lengths.
        unlike: dict[object, Seating] = {}
        for seating in seatings:
            if totals := [totals for totals, _ in seating.completions()]:
                unlike.setdefault((seating.backwards.placed, _period(seating), *totals), seating)
        self.bounds = {seating: min(_escapes(seating)) for seating in unlike.values()}

    @property
    def length(self) -> int:
        return len(self.game.moves) if self.game else _BEYOND_ANY_TABLE

    @property
    def to_beat(self) -> int:
        """Only a game shorter than this is of use."""
        if self.within is None:
            return self.length
        return 0 if self.length <= self.within else self.within + 1

    def unsettled(self) -> list[Seating]:
        return [seating for seating, bound in self.bounds.items() if bound < self.to_beat]

    def search(
        self, route: Route | None, budget: Budget, weight: float = 1, boards: int = BOARDS_IN_MEMORY
    ) -> None:
        if route and route.seating in self.unsettled():
            arrival, proved = _a_star(route, weight, self.to_beat, budget, boards)
            self.bounds[route.seating] = max(self.bounds[route.seating], proved)
            if arrival:
                self.game = game_from(route.way(arrival), route.seating)

    def look_up(self, seating: Seating, table: "DistanceTable", budget: Budget) -> None:
        """The table leads A* straight to a game, unless the ban or the turn forces a detour."""
        self.search(FromTheEnd(seating, table), budget.at_most(steps=_STEPS_WITH_THE_TABLE))


def _period(seating: Seating) -> int:
    """A given turn fixes the number of moves modulo this."""
    return seating.players if seating.pattern.turn else 1


def _residue(seating: Seating) -> int:
    return (seating.pattern.turn or 1) - 1


def _escapes(seating: Seating) -> list[int]:
    return [seating.backwards.placed - totals.monkeys for totals, _ in seating.completions()]


def _final_boards(seating: Seating) -> int:
    return sum(boards.count for _, boards in seating.completions())


def _use_saved_tables(work: _Shortening, budget: Budget) -> None:
    for seating in work.unsettled() if budget.steps_left == math.inf else ():
        if (numbers := _numbering(seating)) and (table := numbers.saved_table()):
            work.look_up(seating, table, budget)


def _use_the_kernel(work: _Shortening, budget: Budget) -> None:
    from malpy.kernel.compiling import compiling_within
    from malpy.kernel.distance_building import built_table

    tables = {seating: _numbering(seating) for seating in work.unsettled()}
    missing = {
        seating: numbers for seating, numbers in tables.items() if numbers and not numbers.saved_table()
    }
    with compiling_within(budget):
        if missing:
            with suppress(OutOfBudgetError):
                _deepen(work, budget.at_most(steps=_STEPS_BEFORE_BUILDING))
        for seating, numbers in missing.items():
            with suppress(OutOfBudgetError):
                if seating in work.unsettled() and not budget.is_over:
                    table = numbers.saved_table() or built_table(numbers, budget.share(_SHARE_FOR_BUILDING))
                    work.look_up(seating, table, budget)
        _deepen(work, budget)


def _for_the_kernel(work: _Shortening) -> list[Seating]:
    """The kernel searches back from each final board, so they must be few enough to list."""
    return [seating for seating in work.unsettled() if _final_boards(seating) <= COMPLETIONS_LIMIT]


def _numbering(seating: Seating) -> "Numbering | None":
    """The table that would settle this seating, if there can be one."""
    if any(_escapes(seating)) or _final_boards(seating) > COMPLETIONS_LIMIT:
        return None

    from malpy.kernel.distances import numbering

    return numbering(seating.rules.layout, seating.backwards.placed)


def _deepen(work: _Shortening, budget: Budget) -> None:
    """Rule out one length after another, for all seatings in step, until a game has that length."""
    from malpy.kernel.ways_back import LONGEST, LastBoard, WaysBack

    ends: dict[Seating, list[Node]] = {}
    searches: dict[Seating, WaysBack] = {}
    for seating in (seatings := _for_the_kernel(work)):
        shape, ends[seating], boards = seating.backwards.geometry, [], []
        for node in FromTheEnd(seating).first():
            budget.check(0)
            monkeys = shape.unpack(node.tokens & ~node.greys & ~shape.stones)
            boards.append(LastBoard(monkeys, shape.unpack(node.greys), node.move and shape.move(node.move)))
            ends[seating].append(node)
        searches[seating] = WaysBack(seating.rules, seating.players, boards, _period(seating))
    while seatings := [seating for seating in work.unsettled() if seating in seatings]:
        seating = min(seatings, key=work.bounds.__getitem__)
        if (length := work.bounds[seating]) > LONGEST:
            return
        budget.check(0)
        if length % _period(seating) == _residue(seating) and (
            way := searches[seating].within(length, cores(), budget)
        ):
            node = ends[seating][way.end]
            for move in reversed(way.moves):
                node = node.before(seating.backwards.geometry.bit_move(move))
            work.game = game_from(node, seating)
        else:
            work.bounds[seating] += 1


def _a_star(
    route: Route, weight: float, to_beat: int, budget: Budget, boards: int
) -> tuple[Node | None, int]:
    """A game shorter than `to_beat` if one is found, and a length that no game is shorter than."""
    period, residue = _period(route.seating), _residue(route.seating)
    queue: Frontier[tuple[int, Node]] = Frontier(newest_first=True)
    met: dict[tuple[int, ...], list[Node]] = {}
    pushed = 0

    def meet(node: Node) -> None:
        nonlocal pushed
        needed = route.moves_needed(node)
        length = node.depth + needed
        length += (residue - length) % period
        if length >= to_beat:
            return
        same = met.setdefault((node.tokens, node.greys, node.won, node.depth % period), [])
        if not same or not route.adds_nothing(node, [rival for rival in same if rival.depth <= node.depth]):
            same.append(node)
            pushed += 1
            queue.push((length + (weight - 1) * needed, needed), (length, node))

    for node in route.first():
        if budget.is_over:
            return None, 0
        meet(node)
    while queue:
        budget.spend()
        if pushed > boards or budget.is_over:
            # Some board of a shortest game is always waiting, with its true depth.
            return None, min(entry[0] for entry in queue)
        length, node = queue.pop()
        if route.has_arrived(node) and node.depth % period == residue:
            return node, min([length, *(entry[0] for entry in queue)])
        for following in route.following(node):
            meet(following)
    return None, to_beat
