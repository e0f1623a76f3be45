"""A quick guess at the memory of a census, so that a hopeless one is not begun. No count depends on it."""

import random
from math import comb

from malpy.kernel.halves import BYTES_A_WORD, shares_of
from malpy.kernel.memory import available, require_room
from malpy.kernel.shuffles import bytes_a_row
from malpy.search.bitboard import Geometry, bits, geometry

_SMALL = 12
_BYTES_A_CELL = 4
_BYTES_A_COMPONENT = 64


def refuse_what_cannot_fit(radius: int, monkeys: int) -> None:
    board = geometry(radius)
    width = len(board.field) // 2
    shares = shares_of(width, monkeys)
    for_halves = BYTES_A_WORD * sum(comb(width, share) for share in shares)
    at_worst = comb(2 * width, monkeys) * (_BYTES_A_CELL + _BYTES_A_COMPONENT + bytes_a_row(monkeys))
    if for_halves + at_worst < available() and comb(2 * width, monkeys) < 2**30:
        return
    groups = {share: small_components(board, board.stone - 1, share)[0] for share in shares}
    cells = sum(groups[share] * groups[monkeys - share] for share in shares)
    components, rows = small_components(board, board.everything ^ board.stone, monkeys)
    needed = (
        for_halves + cells * _BYTES_A_CELL + components * _BYTES_A_COMPONENT + rows * bytes_a_row(monkeys)
    )
    require_room(needed, entries=max(cells, 2 * rows))


def small_components(board: Geometry, part: int, monkeys: int, samples: int = 150) -> tuple[int, int]:
    """About how many small components there are on this part of the board, and arrangements in them."""
    chance, places = random.Random(0), list(bits(part))
    sizes = [_size(board, part, sum(chance.sample(places, monkeys))) for _ in range(samples)]
    small, each = [size for size in sizes if size <= _SMALL], comb(len(places), monkeys) / samples
    return round(each * sum(1 / size for size in small)), round(each * len(small))


def _size(board: Geometry, part: int, arrangement: int) -> int:
    """Of its component, or anything above _SMALL."""
    seen, waiting = {arrangement}, [arrangement]
    while waiting and len(seen) <= _SMALL:
        now = waiting.pop()
        new = {now ^ origin ^ landing for origin, landing in board.jumps(now | board.stone) if landing & part}
        waiting += new - seen
        seen |= new
    return len(seen)
