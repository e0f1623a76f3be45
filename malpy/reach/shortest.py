"""The shortest game, by A*; or the best found in the time, and a bound that no game beats."""

import time
from dataclasses import replace
from heapq import heappop, heappush

from malpy.reach.answer import Answer
from malpy.reach.backwards import Node
from malpy.reach.decision import BOARDS_IN_MEMORY
from malpy.reach.question import Question
from malpy.reach.routes import Route, route_for
from malpy.reach.witness import game_from

# A weight above 1 finds good games quickly and proves nothing; the last pass proves.
_PASSES = ((3.0, 100_000), (2.0, 200_000), (1.5, 400_000), (1.0, BOARDS_IN_MEMORY))


def shortened(answer: Answer, questions: list[Question], deadline: float) -> Answer:
    """Improve a "possible" answer over every player count that the position leaves open."""
    assert answer.game is not None
    game, bounds = answer.game, []
    questions = [question for question in questions if question.completions()]
    for done, question in enumerate(questions):
        now = time.monotonic()
        share = (deadline - now) / (len(questions) - done)
        bound = min(question.backwards.placed - totals.monkeys for totals, _ in question.completions())
        route = route_for(question)
        for weight, boards in _PASSES if route else ():
            if route is None or bound >= len(game.moves):
                break
            # The quick passes may not use up the time of the one that proves.
            until = now + (share if weight == 1 else share / 3)
            arrival, proved = _a_star(route, weight, len(game.moves), until, boards)
            bound = max(bound, proved)
            if arrival:
                game = game_from(route.way(arrival), question)
        bounds.append(bound)
    return replace(answer, game=game, lower_bound=min(len(game.moves), *bounds))


def _a_star(
    route: Route, weight: float, to_beat: int, deadline: float, boards: int
) -> tuple[Node | None, int]:
    """A game shorter than `to_beat` if one is found, and a length that no game is shorter than."""
    question = route.question
    turn = question.pattern.turn
    period = question.players if turn else 1
    residue = turn - 1 if turn else 0
    queue: list[tuple[float, int, int, int, Node]] = []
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
            heappush(queue, (length + (weight - 1) * needed, needed, -pushed, length, node))

    for node in route.first():
        if time.monotonic() > deadline:
            return None, 0
        meet(node)
    while queue:
        if pushed > boards or time.monotonic() > deadline:
            # Some board of a shortest game is always waiting, with its true depth.
            return None, min(entry[3] for entry in queue)
        *_, length, node = heappop(queue)
        if route.has_arrived(node) and node.depth % period == residue:
            return node, min([length, *(entry[3] for entry in queue)])
        for following in route.following(node):
            meet(following)
    return None, to_beat
