"""Searches that play forwards from the start, for a state that fits."""

import random
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from itertools import count

from malpy.model.board import Token
from malpy.reach.goals.fit import Fit
from malpy.reach.goals.future import Future
from malpy.reach.standing import Search, Standing
from malpy.search.beam_search import beam_search
from malpy.search.breadth_first import breadth_first
from malpy.search.orbits import Orbits
from malpy.search.states import Packed
from malpy.search.tree import Tree
from malpy.search.winning import greedily

MOST_STATES = 2_000_000  # about 500 MB
_WIDEST_BEAM = 1024
_COST = 5  # of a new state: most successors have been met before

# A walk ends with True if it has met every state that it was let through to, and none of them fits.
Walk = Generator[int, None, bool]


def nearest_first(fit: Fit, standing: Standing) -> Search:
    """Breadth first, so each depth that is passed raises the bound on a game's length."""
    space = fit.space
    is_blind = _may_ignore_ban(fit) and space.ban(space.root) is None
    orbits = Orbits(space) if fit.is_symmetric and not fit.seating.start else None

    def key(state: Packed) -> Packed:
        state = space.without_ban(state) if is_blind else state
        return orbits.least(state) if orbits else state

    tree: Tree[Packed] = Tree(key)
    met = breadth_first(fit.roots(), fit.following, tree)
    if (yield from _walk(fit, standing, met, tree, standing.raise_bound)):
        standing.rule_out(Future(fit, tree, is_blind, orbits).proof)


def length_by_length(fit: Fit, standing: Standing) -> Search:
    """Breadth first too, but again for each length, without the states that cannot arrive in time."""

    def following(tree: Tree[Packed], length: int, state: Packed) -> list[Packed]:
        left = length - len(tree.path_to(state))
        found = fit.following(state)
        standing.budget.spend(len(found))
        return [each for each in found if fit.moves_needed(each) <= left]

    while standing.at_least <= standing.worth_finding:
        length = standing.at_least
        tree: Tree[Packed] = Tree()
        met = breadth_first(fit.roots(), partial(following, tree, length), tree)
        if not (yield from _walk(fit, standing, met, tree, cost=10 * _COST)):
            return
        standing.raise_bound(length + 1)


def likeliest_first(fit: Fit, standing: Standing) -> Search:
    """Best first. It finds a game quickly where `effort` is a good guide, or lists a small future whole."""
    space = fit.space
    for is_blind in (True, False) if _may_ignore_ban(fit) else (False,):
        tree: Tree[Packed] = Tree(space.without_ban if is_blind else None)
        met = greedily(space, fit.roots(), fit.following, fit.effort, tree)
        if not (yield from _walk(fit, standing, met, tree)):
            return
        # The start's own ban is the one that may have kept a board out of sight.
        unbanned = (each for root in fit.roots() for each in fit.following(space.without_ban(root)))
        if not is_blind or all(each in tree for each in unbanned):
            standing.rule_out(Future(fit, tree, is_blind).proof)
            return


def with_fewer_colours(fit: Fit, standing: Standing) -> Search:
    """The same, with the colours that the question does not name turned face down.

    That can only add moves, so a no holds; and the boards are far fewer. A yes means nothing.
    """
    seating, start = fit.seating, fit.space.origin
    named = {*seating.pattern.board.values(), *(seating.condition.colours if seating.condition else ())}
    others = [field for field in start.board.monkeys() if start.board[field] not in named]
    colours = {start.board[field] for field in others}
    if len(colours) < 2 or start.board.count(Token.FACE_DOWN) or fit.space.root >= fit.space.won:
        return
    hidden = replace(start, board=start.board.put_all(dict.fromkeys(others, Token.FACE_DOWN)))
    told_apart = [colour for colour in fit.space.colours if colour in named]
    blurred, trial = Fit(replace(seating, start=hidden), told_apart), Standing()
    for cost in likeliest_first(blurred, trial):
        blurred.least |= {k: n for k, n in fit.least.items() if k is Token.FACE_DOWN or k in told_apart}
        yield cost
    if trial.none_exists:
        standing.rule_out(trial.proof)


def _may_ignore_ban(fit: Fit) -> bool:
    """The usual ban only bars the way back to a board that the search has just left."""
    return not (fit.reads_ban or fit.reads_turn or fit.space.rules.bans_jumper)


def _walk(
    fit: Fit,
    standing: Standing,
    met: Iterable[tuple[int, Packed]],
    tree: Tree[Packed],
    passed: Callable[[int], None] | None = None,
    cost: int = _COST,
) -> Walk:
    """`passed` is told each depth before which no state fits."""
    in_doubt = False
    for depth, state in met:
        if passed and not in_doubt:
            passed(depth)
        tested = fit.test(state, True)
        if tested.reached:
            standing.offer(fit.game(tree.path_to(state), tested))
        if tested.reached or len(tree) > MOST_STATES:
            return False
        in_doubt |= tested.reached is None
        yield tested.cost + cost
    return not in_doubt


def in_beams(fit: Fit, standing: Standing) -> Search:
    """Beam searches, each wider than the last. Their games are short, but they prove nothing."""
    space, chance = fit.space, random.Random(0)
    placed = len(space.origin.board.monkeys())
    longest = 4 * placed + 10 * (len(space.shape.rings) - 1)
    branching = 1

    def following(state: Packed) -> list[Packed]:
        nonlocal branching
        branching = len(found := fit.following(state))
        return found

    def rank(state: Packed) -> float:
        return fit.effort(state) + chance.random()

    def monkeys_left(state: Packed) -> int:
        return space.monkeys(state).bit_count()

    for attempt in count():
        width = min((8 if fit.is_guided else 1) << attempt // 2, _WIDEST_BEAM)
        tree: Tree[Packed] = Tree(space.without_ban)  # one ban for each board, or they would fill the beam
        # Only an escape leads into a small region, so some beams must have escapes to spare.
        lane = monkeys_left if attempt % 2 else None
        for depth, state in beam_search(
            fit.some_roots(width, chance), following, rank, width, tree, lane=lane
        ):
            if depth > min(longest, standing.worth_finding):
                break
            tested = fit.test(state, False)
            if tested.reached:
                standing.offer(fit.game(tree.path_to(state), tested))
            yield tested.cost + branching
        yield _COST * width
