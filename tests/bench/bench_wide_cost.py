"""The sizes that decide what an exact census of the 61-field board would cost.

python tests/bench/bench_wide_cost.py
"""

from math import comb

import numpy as np

from malpy.kernel.forecast import small_components
from malpy.kernel.halves import cut_in_two, halves
from malpy.model.rules import named_rules

WIDTH, MONKEYS, EXACT_UP_TO = 30, 12, 8

if __name__ == "__main__":
    layout = named_rules("wide").layout
    groups = np.diff(halves(layout, EXACT_UP_TO).first_group[0]).tolist()
    for share in range(EXACT_UP_TO + 1, MONKEYS + 1):
        groups.append(small_components(layout, cut_in_two(layout)[0], share, samples=10_000)[0])
    print(f"words of a half: {sum(comb(WIDTH, share) for share in range(MONKEYS + 1)):,}")
    print(f"groups by monkeys (sampled above {EXACT_UP_TO}): {groups}")
    print(f"cells: {sum(one * other for one, other in zip(groups, reversed(groups), strict=True)):.2e}")
    components, rows = small_components(layout, layout.monkey_fields, MONKEYS, samples=20_000)
    print(f"small components (sampled): {components:.1e}, with {rows:.1e} arrangements")
