"""Lays a small graph out in rows, so that no edge crosses a node and each label has a place of its own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

Edge = tuple[int, int]
_SWEEPS = 6


@dataclass(eq=False)
class NodeSlot:
    """Room in a row for a node, for a label, or for an edge passing through. `x` is its middle."""

    row: int
    width: float
    x: float = 0
    linked: list["NodeSlot"] = field(default_factory=list, repr=False)


class NodePlacing:
    """Nodes have the even rows. A route is a node, the edge's label, any passing slots, and a node."""

    def __init__(
        self, depths: Mapping[int, int], edges: Iterable[Edge], node_width: float, label_width: float
    ) -> None:
        levels = sorted(set(depths.values()))
        self.rows: list[list[NodeSlot]] = [[] for _ in range(2 * len(levels))]
        self.nodes = {node: self._slot(2 * levels.index(depth), node_width) for node, depth in depths.items()}
        self.routes = {(a, b): self._route(self.nodes[a], self.nodes[b], label_width) for a, b in edges}
        self.rows = self.rows if self.rows[-1] else self.rows[:-1]
        for _ in range(_SWEEPS):
            for number, row in enumerate(self.rows):
                _settle(row, number - 1)
            for number, row in reversed(list(enumerate(self.rows))):
                _settle(row, number + 1)
        slots = [slot for row in self.rows for slot in row]
        self.left = min(slot.x - slot.width / 2 for slot in slots)
        self.width = max(slot.x + slot.width / 2 for slot in slots) - self.left

    def _slot(self, row: int, width: float) -> NodeSlot:
        self.rows[row].append(NodeSlot(row, width))
        return self.rows[row][-1]

    def _route(self, source: NodeSlot, target: NodeSlot, label_width: float) -> list[NodeSlot]:
        label_row, *passed = range(source.row - 1, target.row, -1) or [source.row + 1]
        between = [self._slot(label_row, label_width), *(self._slot(row, label_width / 6) for row in passed)]
        for one, other in pairwise(route := [source, *between, target]):
            one.linked.append(other)
            other.linked.append(one)
        return route


def _settle(row: list[NodeSlot], towards: int) -> None:
    """Put each slot as near as the others allow to the middle of what it is linked to in that other row."""
    wishes = {
        slot: fmean([other.x for other in slot.linked if other.row == towards] or [slot.x]) for slot in row
    }
    row.sort(key=wishes.__getitem__)
    packed = [end - slot.width / 2 for slot, end in zip(row, accumulate(s.width for s in row), strict=True)]
    # Slots that want the same room move as one block, by the mean of their wishes.
    blocks: list[list[float]] = []
    for slot, x in zip(row, packed, strict=True):
        blocks.append([wishes[slot] - x])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [shift for block in blocks for shift in [fmean(block)] * len(block)]
    for slot, x, shift in zip(row, packed, shifts, strict=True):
        slot.x = x + shift
