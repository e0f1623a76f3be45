"""Searches written straight over the model, with no cleverness, to hold the real ones against."""

import random
from dataclasses import replace
from itertools import permutations

import networkx as nx

from malpy.model import moving
from malpy.model.board import Board, Token
from malpy.model.jumping import ban
from malpy.model.move import Jump
from malpy.model.position import Position, usual_seats
from malpy.notation.rule_files import load_rules

SETTINGS = [
    {},
    {"undo_ban": "off", "greys": 0},
    {"undo_ban": "same-monkey", "greys": 1, "grey_fields": "start"},
    {"stuck": "pass", "greys": 0, "repetition": 2},
    {"stuck": "pass", "undo_ban": "same-monkey", "grey_after_win": True, "grey_fields": "not-vacated"},
]


def small_rules():
    return [load_rules("tiny", **settings) for settings in SETTINGS]


def node(position, rules):
    return str(position.board), str(ban(position, rules) or "")


def future(roots, rules, limit):
    """The graph of boards and bans, each node with a `position`; None if it is larger than `limit`."""
    graph, waiting = nx.DiGraph(), list(roots)
    graph.add_nodes_from((node(root, rules), {"position": root}) for root in roots)
    for position in waiting:
        for move in moving.legal_moves(position, rules):
            after = moving.after(position, move)
            if node(after, rules) not in graph:
                graph.add_node(node(after, rules), position=after)
                waiting.append(after)
            graph.add_edge(node(position, rules), node(after, rules), move=str(move))
        if len(graph) > limit:
            return None
    return graph


def won_nodes(graph):
    return {
        n for n, position in graph.nodes(data="position") if moving.winner(position.board, position.seats)
    }


def dead_nodes(graph):
    alive = {n for layer in nx.bfs_layers(graph.reverse(), won_nodes(graph)) for n in layer}
    return {n for n in graph if n not in alive and graph.out_degree(n)}


def set_ups(rules, players):
    monkeys = usual_seats(players) * rules.troop(players)
    bare = rules.layout.bare_board()
    boards = {
        bare.put_all(dict(zip(chosen, monkeys, strict=True)))
        for chosen in permutations(rules.start_fields, len(monkeys))
    }
    return [Position(board, usual_seats(players)) for board in sorted(boards, key=str)]


def scattered(rules, signs, seed, players=2):
    """These tokens anywhere, often just after a jump. With `@` the stone is anywhere too."""
    chance = random.Random(seed)
    bare = {} if "@" in signs else rules.layout.bare_board()
    free = [field for field in rules.layout.fields if field not in bare]
    tokens = dict(zip(chance.sample(free, len(signs)), map(Token, signs), strict=True))
    position = Position(Board(rules.layout.outline, {**bare, **tokens}), usual_seats(players))
    jumps = [jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Jump)]
    if jumps and chance.random() < 0.6:
        position = moving.after(position, chance.choice(jumps))
    return replace(position, turn=chance.randint(1, players))
