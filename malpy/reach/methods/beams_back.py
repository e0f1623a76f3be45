"""Beam searches backwards from the pattern, each wider than the last. They prove nothing.

A best-first search that has stranded a monkey may go on with that board for ever. A beam drops it.
"""

import random
from itertools import islice

from malpy.checker.completions import completions
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.reach.way_back.guide import TUNINGS, guide_for, loneliness
from malpy.reach.way_back.past import Node, Past, way_back
from malpy.reach.way_back.search import COST, CutOffs
from malpy.search.beam_search import beam_search
from malpy.search.tree import Tree

_NARROWEST, _ATTEMPTS = 16, 18  # every other one is twice as wide
_PATIENCE = 12  # moves taken back since the beam last came any nearer


@method()
def in_beams_backwards(inquiry: Inquiry) -> Work:
    case, chance = inquiry.case, random.Random(0)
    back = way_back(case, coloured=case.start is not None, turns=case.pattern.turn is not None)
    space, guide, cut_offs = back.space, guide_for(back), CutOffs(back)
    start = space.only_board(space.pack(case.start)) & ~space.everything if case.start else 0

    def following(node: Node) -> list[Node]:
        links = Past(back).take_back(node)
        return [node.before(move, state) for move, state in links if move[1] or not cut_offs.has(state)]

    def distance(node: Node) -> float:
        state, escapes = node.state, back.escapes(node.state)
        far = guide.distance(state) + (guide.to_an_escape(state, escapes, tuning) if escapes else 0)
        return (
            far
            + loneliness(back.shape, state & space.everything, tuning.company) / 3
            + (start & ~state).bit_count()
        )

    for attempt in range(_ATTEMPTS):
        width, tuning = _NARROWEST << attempt // 2, TUNINGS[attempt % len(TUNINGS)]
        sources = (islice(back.ends(case, *each), width) for each in completions(case))
        ends = [
            node for source in sources for nodes in source for node in nodes if not cut_offs.has(node.state)
        ]
        tree: Tree[Node] = Tree(lambda node: node.state)
        nearest, since = float("inf"), 0
        for depth, node in beam_search(ends, following, lambda n: distance(n) + chance.random(), width, tree):
            if back.begins(node):
                inquiry.offer(back.game(case, node))
                return
            if (far := distance(node)) < nearest:
                nearest, since = far, depth
            if depth > since + _PATIENCE * (1 + attempt // 4):
                break
            yield 6 * COST
        if len(tree) < width:  # nothing was dropped, so a wider beam would do no better
            return
