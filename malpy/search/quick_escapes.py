"""Short games with many escapes, by beam search without colours. The model replays what is found."""

import random
from collections.abc import Callable

from malpy.model.rules import Rules
from malpy.search.beam_search import beam_search
from malpy.search.colouring import FaceDownGame
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.support.errors import UndecidedError

_WIDTHS = (20, 150)
_SET_UPS = 300
_PATIENCE = 40  # moves without an escape


def race(
    rules: Rules, players: int, escapes: int, *, enough: int, check_time: Callable[[], None]
) -> FaceDownGame | None:
    """A game that ends with its `escapes`th escape. One of `enough` moves is not improved on."""
    space, best = StateSpace.of_set_ups(rules, players), None
    for width in _WIDTHS:
        try:
            found = _beam(space, escapes, width, check_time)
        except UndecidedError:
            if best is None:
                raise
            break  # out of time, but a longer game is as good a refutation
        if found and (best is None or len(found.moves) < len(best.moves)):
            best = found
        if best and len(best.moves) <= enough:
            break
    return best


def _beam(space: StateSpace, escapes: int, width: int, check_time: Callable[[], None]) -> FaceDownGame | None:
    shape, chance, placed = space.shape, random.Random(0), len(space.origin.board.monkeys())

    def rank(state: Packed) -> float:
        """Best are escapes made, then escapes on offer, then monkeys near the rim."""
        monkeys = space.monkeys(state)
        if monkeys.bit_count() == placed - escapes:
            return -1000
        ready = (shape.exits(state & space.everything) & monkeys).bit_count()
        inside = sum(steps * (ring & monkeys).bit_count() for steps, ring in enumerate(shape.rings))
        return 10 * monkeys.bit_count() + inside - 4 * bool(ready) - ready - chance.random()

    def following(state: Packed) -> list[Packed]:
        """Only the last escape may win."""
        is_last = space.monkeys(state).bit_count() == placed - escapes + 1
        return [each for each in space.successors(state) if is_last or each < space.won]

    roots = (space.set_up(chance.sample(space.rules.start_fields, placed)) for _ in range(_SET_UPS))
    tree: Tree[Packed] = Tree(space.without_ban)
    fewest, last_escape = placed, 0
    for depth, state in beam_search(roots, following, rank, width, tree):
        check_time()
        if (left := space.monkeys(state).bit_count()) == placed - escapes:
            return FaceDownGame.along(space, tree.path_to(state))
        if left < fewest:
            fewest, last_escape = left, depth
        if depth > last_escape + _PATIENCE:
            break
    return None
