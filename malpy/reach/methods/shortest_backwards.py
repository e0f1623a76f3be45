"""A* from the pattern back to the set-ups, with a bound on the moves left that never overestimates."""

from collections.abc import Callable
from math import inf

from malpy.board.tokens import Token
from malpy.model.traits import Trait
from malpy.reach.inquiry import Inquiry, Work
from malpy.reach.way_back.past import Node, Past, WayBack, way_back
from malpy.reach.way_back.search import BOARDS_IN_MEMORY
from malpy.search.states import Packed
from malpy.search.tree import Frontier

Bound = Callable[[Packed], int]


def moves_needed(back: WayBack) -> Bound:
    """Each escape is a move, and each monkey off the start fields has jumped there, once or twice."""
    rows = back.space.shape.rows.values()
    one_jump_away = sum({row.landing for row in rows if row.over and row.origin & back.start_fields})
    far = back.off_start & ~one_jump_away if back.rules.has(Trait.NO_STEPS | Trait.NO_CHAINS) else 0

    def bound(state: Packed) -> int:
        monkeys = back.space.monkeys(state)
        jumps = (monkeys & back.off_start).bit_count() + (monkeys & far).bit_count()
        return back.first.monkeys - monkeys.bit_count() + jumps

    return bound


def shortest_backwards(
    inquiry: Inquiry, weight: float = 1, boards: int = BOARDS_IN_MEMORY, bound: Bound | None = None
) -> Work:
    """For any rules. With a `weight` above 1 it finds a good game sooner, and proves nothing."""
    case, back = inquiry.case, way_back(inquiry.case, turns=bool(inquiry.case.pattern.turn))
    space, past, bound, pushed = back.space, Past(back), bound or moves_needed(back), 0
    queue = Frontier[tuple[int, Node]](newest_first=True)

    def meet(node: Node) -> None:
        nonlocal pushed
        needed, greys = bound(node.state), space.of(Token.GREY, node.state).bit_count()
        if turn := space.turn(node.state):
            needed += (turn - 1 - needed) % case.players  # seat 1 began, so the turn tells of the moves made
        length = node.depth + needed
        if length <= inquiry.worth_finding and greys in back.grey_counts[back.escapes(node.state)]:
            pushed += 1
            queue.push((length + (weight - 1) * needed, needed), (length, node))

    for node in back.all_ends(case):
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
    if weight == 1 and not queue and inquiry.worth_finding < inf:
        inquiry.raise_bound(int(inquiry.worth_finding) + 1)
