"""Searches from the set-ups for a kind of state. They take turns, and share what they have learnt."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import nsmallest
from itertools import count

from malpy.search.colouring import FaceDownGame
from malpy.search.orbits import breadth_first
from malpy.search.states import Packed, StateSpace, path_to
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
    effort: Callable[[Packed], int]
    ending: Ending | None = None
    cramped: bool = False


def exhaustively(space: StateSpace, target: Target, standing: Standing) -> Search:
    parents: dict[Packed, Packed | None] = {}
    in_doubt = False
    for depth, state in breadth_first(space, space.set_ups(), parents):
        if not in_doubt:
            standing.at_least = max(standing.at_least, depth)
        tested = target.test(state, True)
        if tested.reached:
            standing.offer(FaceDownGame.along(space, path_to(state, parents), tested.painted))
        if tested.reached or len(parents) > MOST_STATES:
            return
        in_doubt |= tested.reached is None
        yield tested.cost + 4  # most successors are seen before, and each costs a look at its images
    standing.none_exists = not in_doubt and standing.best is None


def greedily(space: StateSpace, target: Target, standing: Standing) -> Search:
    """Beam searches, each wider than the last. They prove nothing."""
    chance = random.Random(0)
    starts, placed = space.rules.start_fields, len(space.origin.board.monkeys())
    for attempt in count():
        width = min(8 << attempt // 2, _WIDEST_BEAM)
        layer = list(dict.fromkeys(space.set_up(chance.sample(starts, placed)) for _ in range(width)))
        parents: dict[Packed, Packed | None] = dict.fromkeys(layer)
        for depth in range(10 * space.rules.radius + 4 * placed):
            if standing.best and depth >= len(standing.best.moves):
                break
            beams: defaultdict[int, dict[Packed, tuple[float, Packed, Packed]]] = defaultdict(dict)
            for state in layer:
                tested = target.test(state, False)
                if tested.reached:
                    standing.offer(FaceDownGame.along(space, path_to(state, parents), tested.painted))
                following = [each for each in space.successors(state) if each not in parents]
                for each in following:
                    # Only an escape leads into a small region, so some beams must have escapes to spare.
                    beam = beams[space.monkeys(each).bit_count() if attempt % 2 else 0]
                    # One ban for each board, or the beam would fill up with them.
                    board = space.without_ban(each) | each & space.won
                    beam[board] = (target.effort(each) + chance.random(), each, state)
                yield tested.cost + len(following)
            kept = {s: parent for beam in beams.values() for _, s, parent in nsmallest(width, beam.values())}
            parents |= kept
            layer = list(kept)
