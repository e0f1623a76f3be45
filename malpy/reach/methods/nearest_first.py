"""Plays forwards, breadth first. The first game that it finds is a shortest one."""

from malpy.reach.future import Future, may_ignore_the_ban, tried_in_turn
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.search.breadth_first import breadth_first
from malpy.search.orbits import Orbits
from malpy.search.states import Packed
from malpy.search.tree import Tree


@method()
def nearest_first(inquiry: Inquiry) -> Work:
    """It settles any question about a small game, since it lists all of it."""
    target, space, start = inquiry.target, inquiry.target.space, inquiry.case.start
    ignores_ban = may_ignore_the_ban(target) and not any(space.last_ends(space.root))
    orbits = Orbits(space) if target.is_symmetric and not start else None

    def key(state: Packed) -> Packed:
        state = space.without_ban(state) if ignores_ban else state
        return orbits.least(state) if orbits else state

    tree: Tree[Packed] = Tree(key)
    met = breadth_first(target.roots(), target.following, tree)
    if (yield from tried_in_turn(inquiry, met, tree, inquiry.raise_bound)):
        inquiry.rule_out(Future(target, tree, ignores_ban, orbits).proof)
