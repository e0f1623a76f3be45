"""A quick guess at the memory of a census, so that a hopeless one is not begun. No count depends on it."""

import random
from collections.abc import Sequence
from math import comb

from malpy.board.field import Field, bits, bits_of
from malpy.board.layout import Layout
from malpy.kernel.compiling import require_indexable
from malpy.kernel.components import BYTES_A_CELL, BYTES_A_FILLING, count_fillings, cut_in_two
from malpy.kernel.shuffles import BYTES_A_ROW
from malpy.model.rows import open_rows
from malpy.support.budget import free_memory, require_memory

_SAMPLES = 150
_SMALL = 12
_BYTES_A_COMPONENT = 64


def refuse_what_cannot_fit(layout: Layout, monkeys: int) -> None:
    (first, second), arrangements = cut_in_two(layout), comb(len(layout.monkey_fields), monkeys)
    fillings, bytes_a_row = count_fillings(layout, first, monkeys), BYTES_A_ROW + monkeys
    for_halves = BYTES_A_FILLING * sum(fillings + count_fillings(layout, second, monkeys))
    at_worst = arrangements * (BYTES_A_CELL + _BYTES_A_COMPONENT + bytes_a_row)
    if for_halves + at_worst < free_memory() and arrangements < 2**30:
        return
    cells = sum(
        _small_components(layout, first, share)[0] * _small_components(layout, second, monkeys - share)[0]
        for share, count in enumerate(fillings)
        if count
    )
    components, rows = _small_components(layout, layout.monkey_fields, monkeys)
    require_memory(for_halves + cells * BYTES_A_CELL + components * _BYTES_A_COMPONENT + rows * bytes_a_row)
    require_indexable(max(cells, 2 * rows))


def _small_components(layout: Layout, fields: Sequence[Field], monkeys: int) -> tuple[int, int]:
    """About how many small components there are on these fields, and how many arrangements are in them."""
    part = bits_of(fields)
    chance, places = random.Random(0), list(bits(part))
    sizes = [_size(layout, part, sum(chance.sample(places, monkeys))) for _ in range(_SAMPLES)]
    small, each = [size for size in sizes if size <= _SMALL], comb(len(places), monkeys) / _SAMPLES
    return round(each * sum(1 / size for size in small)), round(each * len(small))


def _size(layout: Layout, part: int, arrangement: int) -> int:
    """Of its component, or anything above _SMALL."""
    seen, waiting = {arrangement}, [arrangement]
    while waiting and len(seen) <= _SMALL:
        now = waiting.pop()
        rows = open_rows(layout.outline, now, now | layout.stone_bits, with_steps=False)
        new = {now ^ origin ^ landing for origin, _, landing in rows if landing & part}
        waiting += new - seen
        seen |= new
    return len(seen)
