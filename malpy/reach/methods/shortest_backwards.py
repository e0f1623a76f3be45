"""A* from the pattern back to the set-ups, with a bound on the moves left that never overestimates."""

from collections.abc import Callable
from functools import lru_cache

from malpy.board.field import bits_of
from malpy.board.layout import Layout
from malpy.checker.completions import completions
from malpy.checker.question import Case
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry, Work
from malpy.reach.way_back.past import Node, Past, WayBack, way_back
from malpy.reach.way_back.search import BOARDS_IN_MEMORY
from malpy.search.best_first import Frontier
from malpy.search.states import Packed

Bound = Callable[[Packed], int]


def timed_way_back(case: Case) -> WayBack:
    return way_back(case, turns=case.pattern.turn is not None)


def last_nodes(case: Case) -> list[Node]:
    back = timed_way_back(case)
    return [node for each in completions(case) for nodes in back.ends(case, *each) for node in nodes]


def moves_needed(back: WayBack) -> Bound:
    """Each escape is a move, and each monkey off the start fields has jumped there, once or twice."""
    is_one_jump = back.rules.has(Trait.NO_STEPS | Trait.NO_CHAINS)
    far = back.off_start & ~_in_line_with_the_start(back.rules.layout) if is_one_jump else 0

    def bound(state: Packed) -> int:
        monkeys = back.space.monkeys(state)
        jumps = (monkeys & back.off_start).bit_count() + (monkeys & far).bit_count()
        return back.first.monkeys - monkeys.bit_count() + jumps

    return bound


@lru_cache(maxsize=64)
def _in_line_with_the_start(layout: Layout) -> int:
    """The fields that a jump may join to a start field: in one line with it, and not beside it."""
    return bits_of(
        field
        for line in layout.lines
        for place, field in enumerate(line)
        if any(start in layout.start_fields for start in (*line[: max(0, place - 1)], *line[place + 2 :]))
    )


def shortest_backwards(
    inquiry: Inquiry, weight: float = 1, boards: int = BOARDS_IN_MEMORY, bound: Bound | None = None
) -> Work:
    """For any rules. With a `weight` above 1 it finds a good game sooner, and proves nothing."""
    case, back = inquiry.case, timed_way_back(inquiry.case)
    space, past, needs, pushed = back.space, Past(back), bound or moves_needed(back), 0
    queue: Frontier[tuple[int, Node]] = Frontier(newest_first=True)

    def meet(node: Node) -> None:
        nonlocal pushed
        needed = needs(node.state)
        if turn := space.turn(
            node.state
        ):  # seat 1 began, so the turn tells the moves made, modulo the players
            needed += (turn - 1 - needed) % case.players
        length = node.depth + needed
        greys = (node.state & space.everything & ~space.stones).bit_count() - space.monkeys(
            node.state
        ).bit_count()
        if length <= inquiry.worth_finding and greys in back.grey_counts[back.escapes(node.state)]:
            pushed += 1
            queue.push((length + (weight - 1) * needed, needed), (length, node))

    for each in completions(case):
        for nodes in back.ends(case, *each):
            for node in nodes:
                meet(node)
            yield 1
            if pushed > boards:
                return
    while queue and pushed <= boards:
        length, node = queue.pop()
        if weight == 1:
            inquiry.raise_bound(length)
        if back.begins(node):
            inquiry.offer(back.game(case, node))
            return
        if node.state not in past.done:
            for link in past.take_back(node):
                meet(node.before(*link))
            yield 1
    if weight == 1 and not queue and inquiry.worth_finding < float("inf"):
        inquiry.raise_bound(int(inquiry.worth_finding) + 1)
