"""Searches written straight over the model, with no cleverness, to hold the real ones against."""

import random
from dataclasses import replace
from itertools import permutations

import networkx as nx

from malpy.board.tokens import Board, Token
from malpy.conditions.random_conditions import random_own_rules
from malpy.model import moving
from malpy.model.move import Jump
from malpy.model.position import Position, usual_seats
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError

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
    """The board, and the jump or the field that the ban bars."""
    ends = [str(field) for field in moving.last_ends_read(position, rules) if field]
    return str(position.board), "-".join(reversed(ends))


def future(roots, rules, limit):
    """The graph of boards and bans, each node with a `position`; None if it is larger than `limit`."""
    graph, waiting = nx.DiGraph(rules=rules), list(roots)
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
    rules = graph.graph["rules"]
    return {n for n, position in graph.nodes(data="position") if moving.winner(position, rules)}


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


def random_small_rules(seed):
    """A drawn board of a few fields, with gaps and stones, under a random value of each setting."""
    chance = random.Random(seed)
    while True:
        monkeys, points = chance.choice([1, 1, 2]), [(r, q) for r in range(3) for q in range(4)]
        fields = chance.sample(points, chance.randint(6, 10 - monkeys))
        marks = "s" * (2 * monkeys + chance.choice([0, 0, 1])) + "@" * chance.choice([0, 1, 1, 2])
        signs = dict(zip(fields, marks.ljust(len(fields), "."), strict=False))
        rows = [" " * r + " ".join(signs.get((r, q), " ") for q in range(4)) for r in range(3)]
        try:
            rules = load_rules(board="\n".join(rows), monkeys=monkeys)
        except InputError:
            continue
        listed = [str(field) for field in chance.sample(rules.layout.monkey_fields, chance.randint(1, 3))]
        return rules.changed(
            greys=chance.choice([0, 1, 10, 10]),
            grey_fields=chance.choice(["any", "not-vacated", "start", "rim", listed, listed]),
            grey_after_win=chance.random() < 0.3,
            undo_ban=chance.choice(["exact", "exact", "same-monkey", "off"]),
            stuck=chance.choice(["void", "pass"]),
            repetition=chance.choice([0, 0, 2]),
        )


def depths(roots, rules):
    """The fewest moves to each position that can follow the roots."""
    found, waiting = dict.fromkeys(roots, 0), list(roots)
    for position in waiting:
        for after in (moving.after(position, move) for move in moving.legal_moves(position, rules)):
            if after not in found:
                found[after] = found[position] + 1
                waiting.append(after)
    return found


# Clauses that break what a fast method might assume. One drawn at random seldom does.
TELLING_CLAUSES = [
    ("forbid", "count(over) > 1"),
    ("forbid", "origin in own"),
    ("forbid", "origin in grey"),
    ("forbid", "over & kin != {}"),
    ("forbid", "landing == last_origin and landing != {}"),
    ("forbid", "last_landing != {} and last_landing in over"),
    ("forbid", "last_landing == {} and landing == {}"),
    ("forbid", "origin in rim and landing in start and landing != {}"),
    ("forbid", "turn == 2 and landing == {}"),
    ("forbid", "origin in red and count(over) > 1"),
    ("grey_on", "free - near(monkeys)"),
    ("grey_on", "near(own)"),
    ("grey_on", "last_origin | origin"),
    ("wins", "escaped(own) >= 1"),
    ("wins", "escaped(own) >= 1 and seat == turn"),
    ("wins", "stuck and seat != turn"),
    ("wins", "count(grey) == 2 and seat == 1"),
    ("wins", "own in rim - start and last_landing != {}"),
]


def random_house_rules(seed):
    """Small rules with one or two clauses of their own, and perhaps steps or chains."""
    rules, chance = random_small_rules(seed), random.Random(seed)
    own = random_own_rules(chance, rules, blind=chance.random() < 0.4) if chance.random() < 0.4 else {}
    for key, clause in chance.sample(TELLING_CLAUSES, chance.choice([0, 1, 1, 1, 2]) * (len(own) < 2)):
        own[f"telling-{len(own)}"] = {"en": "A rule.", key: clause}
    return rules.changed(rule=own, steps=chance.random() < 0.25, chain=chance.choice([1, 1, 1, 2, 3]))
