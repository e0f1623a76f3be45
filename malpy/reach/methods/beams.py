"""Beam searches forwards, each wider than the last. Their games are short, but they prove nothing."""

import random
from itertools import count

from malpy.reach.future import COST
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.search.beam_search import beam_search
from malpy.search.states import Packed
from malpy.search.tree import Tree

_WIDEST = 1024


@method()
def in_beams(inquiry: Inquiry) -> Work:
    target, space, chance = inquiry.target, inquiry.target.space, random.Random(0)
    effort, longest = target.effort, 4 * len(space.origin.board.monkeys()) + 10 * (len(space.shape.rings) - 1)
    branching = 1

    def following(state: Packed) -> list[Packed]:
        nonlocal branching
        branching = len(found := target.following(state))
        return found

    def rank(state: Packed) -> float:
        return (effort(state) if effort else 0) + chance.random()

    def monkeys_left(state: Packed) -> int:
        return space.monkeys(state).bit_count()

    for attempt in count():
        width = min((8 if effort else 1) << attempt // 2, _WIDEST)
        tree: Tree[Packed] = Tree(space.without_ban)  # one ban for each board, or they would fill the beam
        # Only an escape leads to a board with few jumps, so some beams must keep states with escapes to
        # spare.
        lane = monkeys_left if attempt % 2 else None
        for depth, state in beam_search(
            target.some_roots(width, chance), following, rank, width, tree, lane=lane
        ):
            if depth > min(longest, inquiry.worth_finding):
                break
            tested = target.test(state, False)
            if tested.fits:
                inquiry.offer(target.game(tree.path_to(state), tested))
            yield tested.cost + branching
        yield COST * width
