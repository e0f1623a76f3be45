"""Searches from the set-ups for a kind of state. They take turns, and share what they have learnt."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from malpy.search.beam_search import beam_search
from malpy.search.breadth_first import breadth_first
from malpy.search.colouring import FaceDownGame
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.smt.bounded import Ending

# A search hands back control often, each time with the number of states that it has looked at.
Search = Iterator[int]

MOST_STATES = 2_000_000  # about 500 MB
_WIDEST_BEAM = 1024


@dataclass
class Standing:
    """No game is shorter than `at_least`, and with `none_exists` there is none at all."""

    best: FaceDownGame | None = None
    at_least: int = 0
    none_exists: bool = False
    by_solver: bool = False
    states: int = 0

    def offer(self, line: FaceDownGame) -> None:
        if self.best is None or len(line.moves) < len(self.best.moves):
            self.best = line

    @property
    def is_shortest(self) -> bool:
        return self.best is not None and len(self.best.moves) <= self.at_least


@dataclass(frozen=True)
class Tested:
    """What a test says of one state: `reached` is None if it cannot tell."""

    reached: bool | None
    painted: Packed | None = None
    cost: int = 1


@dataclass(frozen=True)
class Target:
    """`test` may give up early unless told to be thorough. `effort` is a guess at how far off a state is.

    A `cramped` target is a board with few jumps, whatever its ban, and its effort counts them.
    """

    test: Callable[[Packed, bool], Tested]
    effort: Callable[[Packed], float]
    ending: Ending | None = None
    cramped: bool = False
    heeds_history: bool = False


def exhaustively(space: StateSpace, target: Target, standing: Standing) -> Search:
    tree = Tree(Orbits(space).least)
    in_doubt = False
    for depth, state in breadth_first(space.set_ups(), space.successors, tree):
        if not in_doubt:
            standing.at_least = max(standing.at_least, depth)
        tested = target.test(state, True)
        if tested.reached:
            standing.offer(FaceDownGame.along(space, tree.path_to(state), tested.painted))
        if tested.reached or len(tree) > MOST_STATES:
            return
        in_doubt |= tested.reached is None
        yield tested.cost + 4  # most successors are seen before, and each costs a look at its images
    standing.none_exists = not in_doubt and standing.best is None


def greedily(space: StateSpace, target: Target, standing: Standing) -> Search:
    """Beam searches, each wider than the last. They prove nothing."""
    chance = random.Random(0)
    starts, placed = space.rules.start_fields, len(space.origin.board.monkeys())
    longest = 4 * placed + 10 * (len(space.shape.rings) - 1)
    branching = 1

    def following(state: Packed) -> list[Packed]:
        nonlocal branching
        branching = len(found := space.successors(state))
        return found

    def rank(state: Packed) -> float:
        return target.effort(state) + chance.random()

    def monkeys_left(state: Packed) -> int:
        return space.monkeys(state).bit_count()

    for attempt in count():
        width = min(8 << attempt // 2, _WIDEST_BEAM)
        roots = [space.set_up(chance.sample(starts, placed)) for _ in range(width)]
        tree: Tree[Packed] = Tree(space.without_ban)  # one ban for each board, or they would fill the beam
        # Only an escape leads into a small region, so some beams must have escapes to spare.
        lane = monkeys_left if attempt % 2 else None
        for depth, state in beam_search(roots, following, rank, width, tree, lane=lane):
            if depth >= (len(standing.best.moves) if standing.best else longest):
                break
            tested = target.test(state, False)
            if tested.reached:
                standing.offer(FaceDownGame.along(space, tree.path_to(state), tested.painted))
            yield tested.cost + branching
        yield 1
