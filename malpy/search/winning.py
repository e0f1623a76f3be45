"""A greedy search for a win. It drops no state, so running out of them proves that there is none."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush

from malpy.model.board import Token
from malpy.search.bitboard import geometry
from malpy.search.states import Packed, Path, StateSpace, path_to

# Efforts, in steps towards the rim.
_ESCAPE, _NO_EXIT, _LAST = 16, 3, 1 << 30


@dataclass
class Allowance:
    """How many more states may be looked at. A count and not a clock, so that answers repeat."""

    states: int


@dataclass(frozen=True)
class Prospect:
    """`path` wins. `exhausted`: the whole future was seen without one. `some_win`: under some colouring."""

    path: Path | None = None
    exhausted: bool = False
    some_win: bool = False

    @property
    def hopeless(self) -> bool:
        return self.exhausted and not self.some_win


def seek_win(space: StateSpace, root: Packed, allowance: Allowance, *, sure: bool = True) -> Prospect:
    """With `sure`, only a path counts on which somebody wins whatever the face-down colours are."""

    def wins(state: Packed) -> bool:
        return state >= space.won and not (sure and space.can_go_on(state))

    return seek(space, root, allowance, wins, effort_to_win(space, root))


def seek(
    space: StateSpace,
    root: Packed,
    allowance: Allowance,
    is_goal: Callable[[Packed], bool],
    effort: Callable[[Packed], int],
) -> Prospect:
    parents: dict[Packed, Packed | None] = {root: None}
    waiting = [(0, 0, root)]
    # The ban makes many states of one board. Those after the first wait until all else is tried.
    boards = set()
    some_win = False
    while waiting and allowance.states > 0:
        _, depth, state = heappop(waiting)
        for following in space.successors(state):
            allowance.states -= 1
            if following in parents:
                continue
            parents[following] = state
            if is_goal(following):
                return Prospect(path_to(following, parents), some_win=following >= space.won)
            if following >= space.won:
                some_win = True
            elif (board := space.without_ban(following)) in boards:
                heappush(waiting, (_LAST, depth + 1, following))
            else:
                boards.add(board)
                heappush(waiting, (effort(following), depth + 1, following))
    return Prospect(exhausted=not waiting, some_win=some_win)


def effort_to_win(space: StateSpace, root: Packed) -> Callable[[Packed], int]:
    """A guess, from the monkeys that the best-placed player has left and how far inside they stand."""
    shape, everything = space.shape, space.everything
    copies, depths = _depth_counter(space.rules.radius, space.width)
    shifts = [space.shifts[colour] for colour in space.seats]
    face_down = bool(space.of(Token.FACE_DOWN, root))

    def effort(state: Packed) -> int:
        exits = shape.exits(state & everything)
        least = _LAST
        for troop in [space.monkeys(state)] if face_down else [state >> s & everything for s in shifts]:
            cost = troop.bit_count() * _ESCAPE + (troop * copies & depths).bit_count()
            least = min(least, cost if troop & exits else cost + _NO_EXIT)
        return least

    return effort


@cache
def _depth_counter(radius: int, width: int) -> tuple[int, int]:
    """A set of fields times the first, masked by the second, has a bit for each step of each from the rim."""
    shape = geometry(radius)
    inside = [shape.pack(field for field in shape.bit if field.distance <= n) for n in range(radius)]
    return sum(1 << n * width for n in range(radius)), sum(each << n * width for n, each in enumerate(inside))
