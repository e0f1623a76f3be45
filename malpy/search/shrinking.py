"""Makes a game shorter while it still shows what it was found for. The model plays every candidate."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from malpy.search.playouts import Trail
from malpy.support.errors import IllegalMoveError

_RUNS = (16, 8, 4, 3, 2, 1)  # how many moves in a row to leave out


def shrunk(
    trail: Trail, fails: Callable[[Trail], bool], *, go_on: Callable[[], bool] = lambda: True
) -> Trail:
    """Swap the trail for a shorter one that `fails` too, until there is none or `go_on` says no."""
    while shorter := next(filter(fails, takewhile(lambda _: go_on(), _cuts(trail))), None):
        trail = shorter
    return trail


def _cuts(trail: Trail) -> Iterator[Trail]:
    """The trail ended early, or with a run of moves left out. Moves that this makes illegal go too."""
    history = trail.history()
    yield from history[:-1]
    for size in _RUNS:
        for first in range(len(trail.moves) - size):
            shorter = history[first]
            for move in trail.moves[first + size :]:
                try:
                    shorter = shorter.play(move)
                except IllegalMoveError:
                    continue
                yield shorter
