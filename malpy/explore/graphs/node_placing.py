"""Lays a small graph out in rows, so that no edge crosses a node and each label has a place of its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

Edge = tuple[int, int]
_SWEEPS = 12


@dataclass(eq=False)
class NodeSlot:
    """Room in a row for a node, for a label, or for an edge passing through. `x` is its middle."""

    row: int
    width: float
    x: float = 0
    linked: list["NodeSlot"] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class NodePlacing:
    """Nodes have the even rows. A route is a node, the edge's label, any passing slots, and a node."""

    nodes: list[NodeSlot]
    routes: Mapping[Edge, list[NodeSlot]]
    width: float


def lay_out(
    depths: Sequence[int], edges: Sequence[Edge], node_width: float, label_width: float
) -> NodePlacing:
    nodes = [NodeSlot(2 * depth, node_width) for depth in depths]
    routes = {}
    for source, target in edges:
        first, last = nodes[source].row, nodes[target].row
        label_row, *passed = range(first - 1, last, -1) if last < first else [first + 1]
        between = [NodeSlot(label_row, label_width), *(NodeSlot(row, label_width / 6) for row in passed)]
        routes[source, target] = [nodes[source], *between, nodes[target]]
    rows = defaultdict(list)
    for slot in [*nodes, *(slot for route in routes.values() for slot in route[1:-1])]:
        rows[slot.row].append(slot)
    for one, other in (pair for route in routes.values() for pair in pairwise(route)):
        one.linked.append(other)
        other.linked.append(one)
    for sweep in range(_SWEEPS):
        downwards = sweep % 2 == 0
        for row in sorted(rows, reverse=not downwards):
            _settle(rows[row], row - 1 if downwards else row + 1)
    slots = [slot for row in rows.values() for slot in row]
    left = min(slot.x - slot.width / 2 for slot in slots)
    for slot in slots:
        slot.x -= left
    return NodePlacing(nodes, routes, max(slot.x + slot.width / 2 for slot in slots))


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
