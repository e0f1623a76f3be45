"""The shortest game, by A*; or the best found in the time, and a bound that no game beats."""

from dataclasses import replace

from malpy.reach.answer import Answer
from malpy.reach.backwards import Node
from malpy.reach.decision import BOARDS_IN_MEMORY
from malpy.reach.routes import Route, route_for
from malpy.reach.seating import Seating
from malpy.reach.witness import game_from
from malpy.search.best_first import Frontier
from malpy.support.budget import Budget

# A weight above 1 finds good games quickly and proves nothing; the last pass proves.
_PASSES = ((3.0, 100_000), (2.0, 200_000), (1.5, 400_000), (1.0, BOARDS_IN_MEMORY))


def shortened(answer: Answer, seatings: list[Seating], budget: Budget, within: int | None = None) -> Answer:
    """Improve a "possible" answer over every player count that the position leaves open.

    With `within`, it is enough to find a game of that many moves, or to show that there is none.
    """
    assert answer.game is not None
    game, bounds = answer.game, []
    seatings = [seating for seating in seatings if seating.completions()]
    for done, seating in enumerate(seatings):
        share = budget.share(1 / (len(seatings) - done))
        quick = share.share(1 / 3)  # the quick passes may not use up the time of the one that proves
        bound = min(seating.backwards.placed - totals.monkeys for totals, _ in seating.completions())
        route = route_for(seating)
        for weight, boards in _PASSES if route else ():
            to_beat = len(game.moves) if within is None else min(len(game.moves), within + 1)
            if route is None or bound >= to_beat or (within is not None and len(game.moves) <= within):
                break
            arrival, proved = _a_star(route, weight, to_beat, share if weight == 1 else quick, boards)
            bound = max(bound, proved)
            if arrival:
                game = game_from(route.way(arrival), seating)
        bounds.append(bound)
    return replace(answer, game=game, lower_bound=min(len(game.moves), *bounds))


def _a_star(
    route: Route, weight: float, to_beat: int, budget: Budget, boards: int
) -> tuple[Node | None, int]:
    """A game shorter than `to_beat` if one is found, and a length that no game is shorter than."""
    seating = route.seating
    turn = seating.pattern.turn
    period = seating.players if turn else 1
    residue = turn - 1 if turn else 0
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
