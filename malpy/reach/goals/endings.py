"""A search from the other end: build a cramped board that meets the target, then look for a way to it."""

import random
from collections.abc import Generator
from itertools import accumulate
from math import exp, inf

from malpy.deduction.counting import grey_counts
from malpy.model.board import Token
from malpy.model.moving import after
from malpy.model.position import Position
from malpy.reach import search as way_back
from malpy.reach.backwards import backwards
from malpy.reach.estimate import TUNINGS
from malpy.reach.goals.forward_searches import Search, Standing, Target
from malpy.search.bitboard import bits
from malpy.search.colouring import FaceDownGame
from malpy.search.states import Packed, Path, StateSpace
from malpy.support.budget import Budget

_ATTEMPTS, _NUDGES = 300, 3000
_FEW_JUMPS = 4
_TEMPERATURE = 0.6
_SLICES, _BOARDS_A_SLICE = 15, 100


def from_the_end(space: StateSpace, target: Target, standing: Standing) -> Search:
    """For a target whose effort is a number of jumps. It proves nothing, and ends once there is a game."""
    chance, placed = random.Random(0), len(space.origin.board.monkeys())
    for _ in range(_ATTEMPTS):
        if standing.best:
            return
        end = yield from _cramped(space, target, chance.randint(len(space.seats), placed), chance)
        path = end and (yield from _way_to(space, end))
        # The way may bring a ban with it, and must not give the repetition rule a hold.
        if path and len(set(path)) == len(path) and (tested := target.test(path[-1], True)).reached:
            standing.offer(FaceDownGame.along(space, path, tested.painted))


def _cramped(
    space: StateSpace, target: Target, monkeys: int, chance: random.Random
) -> Generator[int, None, Packed | None]:
    """Put one token after another elsewhere, mostly where that leaves no more jumps than before."""
    greys = grey_counts(len(space.origin.board.monkeys()) - monkeys, False, len(space.seats), space.rules)[-1]
    kinds = [1 | 1 << space.shifts[kind] for kind in [Token.FACE_DOWN] * monkeys + [Token.GREY] * greys]
    places = list(bits(space.everything & ~space.stones))
    chance.shuffle(places)  # the tokens stand on the first of them
    effort, tried = inf, set()
    for _ in range(_NUDGES):
        one, other = chance.randrange(len(kinds)), chance.randrange(len(places))
        places[one], places[other] = places[other], places[one]
        state = space.stones + sum(kind * place for kind, place in zip(kinds, places, strict=False))
        yield 1
        if (new := target.effort(state)) > effort and chance.random() >= exp((effort - new) / _TEMPERATURE):
            places[one], places[other] = places[other], places[one]
            continue
        effort = new
        if effort <= _FEW_JUMPS and state not in tried:
            tried.add(state)
            tested = target.test(state, False)
            yield tested.cost
            if tested.reached:
                return state
    return None


def _way_to(space: StateSpace, end: Packed) -> Generator[int, None, Path | None]:
    back = backwards(space.rules, len(space.seats))
    search = way_back.BackwardSearch(back, TUNINGS[0], turn=1, players=1)
    search.add([back.node(space.board(end))])
    for _ in range(_SLICES):
        met = len(search.met)
        if set_up := search.run(Budget(), _BOARDS_A_SLICE):
            board = space.board(space.set_up(back.geometry.unpack(set_up.tokens & ~space.stones)))
            moves = map(back.geometry.move, set_up.moves())
            return list(map(space.pack, accumulate(moves, after, initial=Position(board, space.seats))))
        yield len(search.met) - met
    return None
