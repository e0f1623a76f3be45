"""A quick guess at the memory of a census, so that a hopeless one is not begun. No count depends on it."""

import random
from collections.abc import Sequence
from math import comb

from malpy.board.field import Field, bits, bits_of
from malpy.board.layout import Layout
from malpy.kernel.halves import BYTES_A_WORD, cut_in_two, fillings
from malpy.kernel.ranks import require_indexable
from malpy.kernel.shuffles import bytes_a_row
from malpy.model.rows import open_rows
from malpy.support.budget import free_memory, require_memory

_SMALL = 12
_BYTES_A_CELL = 4
_BYTES_A_COMPONENT = 64


def refuse_what_cannot_fit(layout: Layout, monkeys: int) -> None:
    words, arrangements = fillings(layout, monkeys), comb(len(layout.monkey_fields), monkeys)
    for_halves = BYTES_A_WORD * sum(map(sum, words))
    at_worst = arrangements * (_BYTES_A_CELL + _BYTES_A_COMPONENT + bytes_a_row(monkeys))
    if for_halves + at_worst < free_memory() and arrangements < 2**30:
        return
    first, second = cut_in_two(layout)
    cells = sum(
        small_components(layout, first, share)[0] * small_components(layout, second, monkeys - share)[0]
        for share, count in enumerate(words[0])
        if count
    )
    components, rows = small_components(layout, layout.monkey_fields, monkeys)
    require_memory(
        for_halves + cells * _BYTES_A_CELL + components * _BYTES_A_COMPONENT + rows * bytes_a_row(monkeys)
    )
    require_indexable(max(cells, 2 * rows))


def small_components(
    layout: Layout, fields: Sequence[Field], monkeys: int, samples: int = 150
) -> tuple[int, int]:
    """About how many small components there are on these fields, and how many arrangements are in them."""
    part = bits_of(fields)
    chance, places = random.Random(0), list(bits(part))
    sizes = [_size(layout, part, sum(chance.sample(places, monkeys))) for _ in range(samples)]
    small, each = [size for size in sizes if size <= _SMALL], comb(len(places), monkeys) / samples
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
