"""A greedy search for a win. It drops no state, so running out of them proves that there is none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from malpy.board.tokens import Token
from malpy.search.best_first import best_first
from malpy.search.bitboard import Geometry
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Following, Tree
from malpy.support.budget import Budget, OutOfBudgetError

Effort = Callable[[Packed], int]

# Efforts, in steps towards the rim.
_ESCAPE, _NO_EXIT = 16, 3
HOPELESS = 1 << 30
_DEPTH_BITS = 24


@dataclass(frozen=True)
class Prospect:
    """What a search for a win found.

    `path` wins. `exhausted` says that it saw the whole future without finding such a path, and `some_win`
    that it met a win, if only under some of the colourings.
    """

    path: Path | None = None
    exhausted: bool = False
    some_win: bool = False

    @property
    def hopeless(self) -> bool:
        return self.exhausted and not self.some_win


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

    tree: Tree[Packed] = Tree()
    some_win, won = False, space.won
    try:
        for _, state in greedily(space, [root], counted, effort_to_win(space), tree):
            if state >= won:
                some_win = True
                if not (sure and space.can_go_on(state)):
                    return Prospect(tree.path_to(state), some_win=True)
    except OutOfBudgetError:
        return Prospect(some_win=some_win)
    return Prospect(exhausted=True, some_win=some_win)


def greedily(
    space: StateSpace,
    roots: Iterable[Packed],
    following: Following[Packed],
    effort: Effort,
    tree: Tree[Packed],
) -> Iterable[tuple[int, Packed]]:
    """Best first. The ban makes many states of one board, and all but the first wait until the end."""
    boards: set[Packed] = set()
    won, without_ban, size = space.won, space.without_ban, space.won.bit_length()

    def rank(state: Packed, depth: int) -> int:
        """By effort, then depth, then the state itself: as one number, which is quick to compare."""
        if state >= won or (board := without_ban(state)) in boards:
            return (HOPELESS << _DEPTH_BITS | depth) << size | state
        boards.add(board)
        return (effort(state) << _DEPTH_BITS | depth) << size | state

    return best_first(roots, following, rank, tree)


def effort_to_win(space: StateSpace, winners: Sequence[Token] = ()) -> Effort:
    """A guess, from the monkeys that the best-placed of the winners has left and how far inside they stand.

    With no `winners` named, any seat will do.
    """
    shape, everything = space.shape, space.everything
    copies, depths = _depth_counter(shape, space.width)
    shifts = [space.shifts[colour] for colour in winners or space.seats]
    hidden = space.shifts[Token.FACE_DOWN]

    def effort(state: Packed) -> int:
        exits = shape.exits(state & everything)
        least = HOPELESS
        for troop in (
            (space.monkeys(state),)
            if state >> hidden & everything
            else [state >> s & everything for s in shifts]
        ):
            cost = troop.bit_count() * _ESCAPE + (troop * copies & depths).bit_count()
            cost += 0 if troop & exits else _NO_EXIT
            least = min(least, cost)
        return least

    return effort


@lru_cache(maxsize=64)
def _depth_counter(shape: Geometry, width: int) -> tuple[int, int]:
    """Two constants for adding up the monkeys' distances from the rim with one multiplication.

    The first lays copies of a set of fields side by side. The second keeps, of the nth copy, the fields
    that are at least n steps inside. So each monkey leaves as many bits as it has steps to go.
    """
    inside = [sum(shape.rings[steps:]) for steps in range(1, len(shape.rings))]
    copies = sum(1 << n * width for n in range(len(inside)))
    return copies, sum(each << n * width for n, each in enumerate(inside))
