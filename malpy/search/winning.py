"""A greedy search for a win. It drops no state, so running out of them proves that there is none."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Following, Tree, best_first
from malpy.support.budget import Budget, OutOfBudgetError

# A guess at how far off a state is. It steers a search, and never affects a verdict.
Effort = Callable[[Packed], int]

HOPELESS = 1 << 30
_ESCAPE, _NO_WAY_OUT = 16, 3  # as many steps towards the rim


class Prospect(NamedTuple):
    """`path` wins. `exhausted` says that the whole future has no such path, and `hopeless` that it has no win
    at all, whatever the face-down colours are.
    """

    path: Path | None = None
    exhausted: bool = False
    hopeless: bool = False


def seek_win(
    space: StateSpace,
    root: Packed,
    budget: Budget,
    *,
    sure: bool = True,
    following: Following[Packed] | None = None,
) -> Prospect:
    """With `sure`, only a path counts on which somebody wins whatever the face-down colours are.

    Each state that is looked at costs the budget a step. `following` may allow fewer moves than the space.
    """

    def counted(state: Packed) -> Iterable[Packed]:
        budget.check(0)
        found = list((following or space.successors)(state))
        budget.spend(len(found))
        return found

    tree, is_hopeless = Tree[Packed](), True
    try:
        for _, state in greedily(space, [root], counted, effort_to_win(space), tree):
            if state >= space.won:
                is_hopeless = False
                if not (sure and space.can_go_on(state)):
                    return Prospect(tree.path_to(state))
    except OutOfBudgetError:
        return Prospect()
    return Prospect(exhausted=True, hopeless=is_hopeless)


def greedily(
    space: StateSpace,
    roots: Iterable[Packed],
    following: Following[Packed],
    effort: Effort,
    tree: Tree[Packed],
) -> Iterable[tuple[int, Packed]]:
    """Least effort first. Of the states that the ban makes of one board, all but the first wait."""
    boards: set[Packed] = set()

    def rank(state: Packed, depth: int) -> tuple[int, int, Packed]:
        if state >= space.won or (board := space.without_ban(state)) in boards:
            return HOPELESS, depth, state
        boards.add(board)
        return effort(state), depth, state

    return best_first(roots, following, rank, tree)


def effort_to_win(space: StateSpace, winners: Sequence[Token] = ()) -> Effort:
    """By the monkeys that the best-placed of the winners has left, and how far inside they stand.

    With no `winners` named, any seat will do.
    """
    everything, hidden = space.everything, space.shifts[Token.FACE_DOWN]
    shifts = [space.shifts[colour] for colour in winners or space.seats]

    @cache
    def to_get_out(troop: int) -> int:
        return sum(
            (_ESCAPE + steps) * (troop & ring).bit_count() for steps, ring in enumerate(space.shape.rings)
        )

    def effort(state: Packed) -> int:
        ways_out = space.offers.ways_out(state & everything)
        is_face_down = state >> hidden & everything
        troops = [space.monkeys(state)] if is_face_down else [state >> s & everything for s in shifts]
        return min([to_get_out(t) + (0 if t & ways_out else _NO_WAY_OUT) for t in troops], default=HOPELESS)

    return effort
