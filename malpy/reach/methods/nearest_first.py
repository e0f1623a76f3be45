"""Plays forwards, breadth first. The first game that it finds is a shortest one."""

from functools import partial

from malpy.reach.future import COST, Future, may_ignore_the_ban, tried_in_turn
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


@method()
def length_by_length(inquiry: Inquiry) -> Work:
    """It begins again for each length, and leaves out the states that cannot arrive in time."""
    target = inquiry.target

    def following(tree: Tree[Packed], length: int, state: Packed) -> list[Packed]:
        left, found = length - len(tree.path_to(state)), target.following(state)
        inquiry.budget.spend(len(found))
        return [each for each in found if target.moves_needed(each) <= left]

    while not inquiry.is_finished:
        length = inquiry.at_least
        tree: Tree[Packed] = Tree()
        met = breadth_first(target.roots(), partial(following, tree, length), tree)
        if not (yield from tried_in_turn(inquiry, met, tree, cost=10 * COST)):
            return
        inquiry.raise_bound(length + 1)
