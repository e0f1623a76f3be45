"""A greedy hunt from the set-up towards the position. It can find a game, but never shows that none exists.

On a crowded board few boards lie near the set-up, and a search backwards can miss them for a long time.
"""

import time
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice

from malpy.reach.backwards import Node
from malpy.reach.question import Question
from malpy.reach.routes import FromTheStart
from malpy.reach.search import OutOfBudgetError

_SET_UPS = 1_000
_BOARDS_IN_MEMORY = 300_000
_BOARDS_A_SLICE = 2_000
_MOVE_COST = 0.3


def hunt_forwards(question: Question, deadline: float) -> Iterator[Node | None]:
    """None after each slice of work, until there is a game with the turn that was asked for."""
    route, turn = FromTheStart(question), question.pattern.turn
    period = question.players if turn else 1
    queue: list[tuple[float, int, Node]] = []
    met: set[tuple[int, ...]] = set()
    order = count()
    nodes: Iterator[Node] = islice(route.first(), _SET_UPS)
    while len(met) < _BOARDS_IN_MEMORY:
        for node in nodes:
            if route.has_arrived(node) and node.depth % period == (turn or 1) - 1:
                yield route.way(node)
            if (key := (node.tokens, node.greys, node.won, node.depth % period)) not in met:
                met.add(key)
                heappush(queue, (route.moves_needed(node) + _MOVE_COST * node.depth, -next(order), node))
                if len(met) % _BOARDS_A_SLICE == 0:
                    yield None
        if not queue:
            return
        if time.monotonic() > deadline:
            raise OutOfBudgetError
        nodes = route.following(heappop(queue)[-1])
