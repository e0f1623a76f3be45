"""An unfolding as a networkx graph that explains itself, and that GraphML can hold."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache

import networkx as nx

from malpy.explore.graphs.nodes import Nodes
from malpy.model.rules import Rules
from malpy.support import formats
from malpy.support.budget import require_memory

_BYTES_A_NODE, _BYTES_AN_EDGE = 1200, 500

# The value for the seat to move, and how many moves the round then takes.
NodeValue = tuple[str | None, int | None]


def labelled(nodes: Nodes, values: Sequence[NodeValue]) -> "nx.DiGraph[str]":
    """An attribute that is unknown or does not apply is left out: GraphML has no null."""
    unfolding, space, names = nodes.unfolding, nodes.space, nodes.names
    require_memory(len(names) * _BYTES_A_NODE + unfolding.graph.number_of_edges() * _BYTES_AN_EDGE)
    graph: nx.DiGraph[str] = nx.DiGraph(
        format=formats.GRAPH.stamp,
        rules=rules_as_text(space.rules),
        players=len(space.seats),
        symmetry=unfolding.orbits is not None,
        turns=space.keeps_turn,
        complete=unfolding.complete,
    )
    components = _numbered(unfolding.components if unfolding.complete else [])
    regions = _numbered(unfolding.dead_regions if unfolding.complete else [])
    for node, (name, state) in enumerate(zip(names, unfolding.states, strict=True)):
        ban, winner = nodes.ban(node), nodes.winner(node)
        value, in_moves = values[node] if values else (None, None)
        attributes = {
            "board": name.partition(" ")[0],
            "turn": space.turn(state) or None,
            "ban": ban and str(ban),
            "kind": unfolding.kind(node),
            "winner": winner and winner.value,
            "value": value,
            "in_moves": in_moves,
            "depth": unfolding.depths[node],
            "distance_to_win": unfolding.distance_to_win(node),
            "component": components.get(node),
            "dead_region": regions.get(node),
        }
        graph.add_node(name, **{key: each for key, each in attributes.items() if each is not None})
    graph.add_edges_from(_edges(nodes))
    return graph


def rules_as_text(rules: Rules) -> str:
    """What `load_rules` reads. The short form only names the user's own rules, so they need JSON."""
    return json.dumps(rules.to_json()) if rules.own_rules else str(rules)


def _edges(nodes: Nodes) -> Iterator[tuple[str, str, dict[str, object]]]:
    names, as_move = nodes.names, nodes.space.shape.move
    spelled = cache(lambda move: str(as_move(move)))
    for node, name in enumerate(names):
        for target, moves in nodes.unfolding.moves_from(node).items():
            texts = list(map(spelled, moves))
            yield name, names[target], {"move": texts[0], "moves": texts}


def graphml(graph: "nx.DiGraph[str]") -> str:
    """GraphML allows no `/`, `@`, `=` or space in an id, so a node's name becomes its `position`."""
    nx.set_node_attributes(graph, {name: name for name in graph}, "position")
    for _, _, edge in graph.edges(data=True):
        edge["moves"] = " ".join(edge["moves"])
    graph = nx.relabel_nodes(graph, {name: f"n{number}" for number, name in enumerate(graph)})
    # networkx writes booleans as Python does, but XML Schema knows only `true` and `false`.
    capitals = re.compile(r'(?<=">)(True|False)(?=</data>)')
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(graph, named_key_ids=True), ""]
    return capitals.sub(lambda found: found[0].lower(), "\n".join(lines))


def _numbered(groups: list[set[int]]) -> dict[int, int]:
    return {node: number for number, group in enumerate(groups) for node in group}
