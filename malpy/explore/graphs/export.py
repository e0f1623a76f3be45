"""An unfolding as a networkx graph that explains itself, and that GraphML can hold."""

import re

import networkx as nx

from malpy.explore.graphs.unfolding import Unfolding
from malpy.support import formats
from malpy.support.budget import require_memory

_BYTES_A_NODE, _BYTES_AN_EDGE = 1200, 400


def labelled(unfolding: Unfolding, symmetry: bool) -> "nx.DiGraph[str]":
    """An attribute that is unknown or does not apply is left out: GraphML has no null."""
    space, complete = unfolding.space, unfolding.complete
    require_memory(len(unfolding.states) * _BYTES_A_NODE + unfolding.graph.number_of_edges() * _BYTES_AN_EDGE)
    graph: nx.DiGraph[str] = nx.DiGraph(
        format=formats.GRAPH.stamp,
        rules=str(space.rules),
        players=len(space.seats),
        symmetry=symmetry,
        complete=complete,
    )
    components = _numbered(unfolding.components if complete else [])
    regions = _numbered(unfolding.dead_regions() if complete else [])
    names: list[str] = []
    depths: list[int] = []
    for node, (state, parent) in enumerate(zip(unfolding.states, unfolding.parents, strict=True)):
        pattern, ban = unfolding.pattern(node), space.ban(state)
        # Face down, and with no grey to tell them apart, one board can be both won and not.
        has_twin = state >= space.won and unfolding.key(state ^ space.won) in unfolding.numbers
        names.append(f"{pattern} # won" if has_twin else str(pattern))
        depths.append(0 if parent is None else depths[parent] + 1)
        attributes = {
            "board": str(pattern.board),
            "ban": ban and str(ban),
            "kind": unfolding.kind(node),
            "depth": depths[node],
            "distance_to_win": unfolding.distance_to_win(node),
            "component": components.get(node),
            "dead_region": regions.get(node),
        }
        graph.add_node(
            names[node], **{name: value for name, value in attributes.items() if value is not None}
        )
    for node, name in enumerate(names):
        for target, move in unfolding.moves_from(node).items():
            graph.add_edge(name, names[target], move=str(move))
    return graph


def graphml(graph: "nx.DiGraph[str]") -> str:
    """GraphML allows no `/`, `@`, `=` or space in an id, so a node's name becomes its `position`."""
    nx.set_node_attributes(graph, {name: name for name in graph}, "position")
    graph = nx.relabel_nodes(graph, {name: f"n{number}" for number, name in enumerate(graph)})
    # networkx writes booleans as Python does, but XML Schema knows only `true` and `false`.
    capitals = re.compile(r'(?<=">)(True|False)(?=</data>)')
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(graph, named_key_ids=True), ""]
    return capitals.sub(lambda found: found[0].lower(), "\n".join(lines))


def _numbered(groups: list[set[int]]) -> dict[int, int]:
    return {node: number for number, group in enumerate(groups) for node in group}
