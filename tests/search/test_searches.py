"""The searches, on graphs small enough for networkx to say what is right."""

import random

import networkx as nx
import pytest

from malpy.model.move import Escape
from malpy.notation.rule_files import load_rules
from malpy.search.loops import loops_through
from malpy.search.playouts import playout, random_set_up, shrunk
from malpy.search.tree import Tree, best_first, breadth_first

GRAPHS = [nx.gnp_random_graph(12, 0.18, seed, directed=True) for seed in range(8)]


@pytest.mark.parametrize("graph", GRAPHS)
def test_breadth_first_meets_each_state_once_by_a_shortest_path(graph):
    tree = Tree()
    met = list(breadth_first([0], graph.successors, tree))
    assert sorted((state, depth) for depth, state in met) == sorted(nx.shortest_path_length(graph, 0).items())
    assert all(
        nx.is_path(graph, path := tree.path_to(state)) and len(path) == depth + 1 for depth, state in met
    )


@pytest.mark.parametrize("graph", GRAPHS)
def test_best_first_drops_nothing(graph):
    everything = sorted({0} | nx.descendants(graph, 0))
    assert sorted(s for _, s in best_first([0], graph.successors, lambda s, _: -s, Tree())) == everything


def test_the_lowest_rank_is_followed_first():
    children = {0: [1, 2], 1: [3], 2: [4], 3: [], 4: []}.get
    assert [s for _, s in best_first([0], children, lambda s, _: -s, Tree())] == [0, 1, 2, 4, 3]


@pytest.mark.parametrize("graph", GRAPHS)
def test_every_loop_of_a_length_comes_once(graph):
    walks = [[0]]
    for walk in walks:
        walks += ([*walk, state] for state in graph[walk[-1]] if len(walk) <= 6)
    loops = [walk for walk in walks[1:] if walk[-1] == 0]
    found = [
        loop for length in range(1, 7) for loop in loops_through(0, graph.successors, length, lambda _: 1)
    ]
    assert sorted(found) == sorted(loops)


def test_a_shrunk_game_still_fails_and_ends_where_it_first_does():
    def fails(trail):
        return sum(isinstance(move, Escape) for move in trail.moves) >= 2

    chance = random.Random(0)
    *_, long = playout(random_set_up(load_rules(), 2, chance), chance, 40)
    short = shrunk(long, fails)
    assert fails(short.game())
    assert not fails(short.earlier)
    assert len(short.moves) < len(long.moves)
    assert shrunk(long, fails, go_on=lambda: False) is long
