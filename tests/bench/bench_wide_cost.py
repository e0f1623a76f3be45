"""The sizes that decide what an exact census of the 61-field board would cost.

python tests/bench/bench_wide_cost.py
"""

from math import comb

import numpy as np

from malpy.kernel.forecast import small_components
from malpy.kernel.halves import halves
from malpy.search.bitboard import geometry

RADIUS, WIDTH, MONKEYS, EXACT_UP_TO = 4, 30, 12, 8

if __name__ == "__main__":
    board = geometry(RADIUS)
    groups = np.diff(halves(RADIUS, EXACT_UP_TO).first_group)[: EXACT_UP_TO + 1].tolist()
    for share in range(EXACT_UP_TO + 1, MONKEYS + 1):
        groups.append(small_components(board, board.stone - 1, share, samples=10_000)[0])
    print(f"words of a half: {sum(comb(WIDTH, share) for share in range(MONKEYS + 1)):,}")
    print(f"groups by monkeys (sampled above {EXACT_UP_TO}): {groups}")
    print(f"cells: {sum(one * other for one, other in zip(groups, reversed(groups), strict=True)):.2e}")
    components, rows = small_components(board, board.everything ^ board.stone, MONKEYS, samples=20_000)
    print(f"small components (sampled): {components:.1e}, with {rows:.1e} arrangements")
