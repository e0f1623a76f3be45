"""An unfolding as a networkx graph that explains itself, and that GraphML can hold."""

import gc
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
    space, names = nodes.space, nodes.names
    require_memory(len(names) * _BYTES_A_NODE + nodes.edges * _BYTES_AN_EDGE)
    graph: nx.DiGraph[str] = nx.DiGraph(
        format=formats.GRAPH.stamp,
        rules=rules_as_text(space.rules),
        players=len(space.seats),
        symmetry=nodes.orbits is not None,
        turns=space.keeps_turn,
        complete=nodes.complete,
    )
    with _without_collecting():
        graph.add_nodes_from(zip(names, _attributes(nodes, values), strict=True))
        graph.add_edges_from(_edges(nodes))
    return graph


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Python would search the many new dictionaries for garbage again and again, and double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _attributes(nodes: Nodes, values: Sequence[NodeValue]) -> list[dict[str, object]]:
    """One that is unknown or does not apply is left out: GraphML has no null."""
    columns: dict[str, Iterable[tuple[int, object]]] = {
        "board": enumerate(name.partition(" ")[0] for name in nodes.names),
        "turn": enumerate(map(nodes.space.turn, nodes.states) if nodes.space.keeps_turn else ()),
        "ban": enumerate(nodes.bans()),
        "kind": enumerate(nodes.kinds),
        "winner": ((node, winner.value) for node in nodes.won if (winner := nodes.winner(node))),
        "value": enumerate(value for value, _ in values),
        "in_moves": enumerate(in_moves for _, in_moves in values),
        "depth": enumerate(nodes.depths),
        "distance_to_win": nodes.distances_to_win.items(),
        "component": _numbered(nodes.components if nodes.complete else []),
        "dead_region": _numbered(nodes.dead_regions if nodes.complete else []),
    }
    attributes: list[dict[str, object]] = [{} for _ in nodes.states]
    for key, column in columns.items():
        for node, value in column:
            if value is not None:
                attributes[node][key] = value
    return attributes


def rules_as_text(rules: Rules) -> str:
    """What `load_rules` reads. The short form only names the user's own rules, so they need JSON."""
    return json.dumps(rules.to_json()) if rules.own_rules else str(rules)


def _edges(nodes: Nodes) -> Iterator[tuple[str, str, dict[str, object]]]:
    names, as_move = nodes.names, nodes.space.shape.move
    spelled = cache(lambda move: str(as_move(move)))
    for node, name in enumerate(names):
        for target, moves in nodes.moves_from(node).items():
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


def _numbered(groups: list[set[int]]) -> Iterator[tuple[int, int]]:
    return ((node, number) for number, group in enumerate(groups) for node in group)
