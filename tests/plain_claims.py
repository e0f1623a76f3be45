"""Decides stated claims by plain enumeration in the model, to hold `verify` against."""

from functools import cache

import networkx as nx

import malpy
from malpy.checker.statements import Statement, can_be_met
from malpy.claims import Context
from malpy.claims.stated.deciding import decide
from malpy.model import moving
from malpy.model.evaluation import holds, holds_across
from malpy.model.placement import all_draws
from malpy.model.round import State, occurrence
from malpy.notation.given import as_pattern
from malpy.search.playouts import set_ups


def every_draw(rules):
    return [seats for players in rules.player_counts for seats in all_draws(players)]


@cache
def whole_game(rules):
    roots = [trail.position for seats in every_draw(rules) for trail in set_ups(rules, len(seats), seats)]
    graph, waiting = nx.DiGraph(), roots[:]
    graph.add_nodes_from(roots)
    while waiting:
        position = waiting.pop()
        for following in (moving.after(position, move) for move in moving.legal_moves(position, rules)):
            waiting += [following] * (following not in graph)
            graph.add_edge(position, following)
    return roots, graph


def every_history(rules):
    waiting = [trail.round for players in rules.player_counts for trail in set_ups(rules, players)]
    while waiting:
        yield (now := waiting.pop())
        waiting += map(now.play, now.legal_moves())


def reached(graph, roots):
    return {position for layer in nx.bfs_layers(graph, list(roots)) for position in layer}


def is_true_by_enumeration(form, condition, rules):
    roots, graph = whole_game(rules)
    if form == "each_move":
        return all(holds_across(condition, before, after, rules) for before, after in graph.edges)
    meeting = {position for position in graph if holds(condition, position, rules)}
    if form == "always_can" and rules.repetition:
        return not any(can_be_met(condition, each, 10**6) is False for each in every_history(rules))
    if form == "always_can":
        return len(reached(graph.reverse(copy=False), meeting)) == len(graph)
    if form == "eventually":
        unmet = graph.subgraph(graph.nodes - meeting)
        avoiding = unmet.subgraph(reached(unmet, set(roots) - meeting))
        return all(graph.out_degree(each) for each in avoiding) and nx.is_directed_acyclic_graph(avoiding)
    return {"always": len(meeting) == len(graph), "never": not meeting, "ever": bool(meeting)}[form]


def assert_the_game_is_evidence(form, condition, outcome, rules):
    game, positions = outcome.game, outcome.game.positions()
    if form == "each_move":
        assert not holds_across(condition, *positions[-2:], rules)
    elif form == "eventually":
        assert not any(holds(condition, position, rules) for position in positions)
        earlier = [occurrence(position, rules) for position in positions[:-1]]
        assert game.match.state is not State.PLAYING or occurrence(game.end, rules) in earlier
    elif form == "always_can" and not outcome.certificate:
        assert can_be_met(condition, game.match.stage) is False
    elif form == "always_can":
        assert as_pattern(outcome.certificate.to_json()["from"], rules).matches(game.end)
        assert malpy.check(outcome.certificate.to_json()).valid
    else:
        assert holds(condition, game.end, rules) is (form != "always")


def assert_decided_rightly(form, text, rules):
    statement = Statement(form, text)
    condition, outcome = statement.condition(rules), decide(statement, Context(rules, timeout=300))
    is_true = is_true_by_enumeration(form, condition, rules)
    has_game = is_true if form == "ever" else not is_true
    due = ("witnessed" if form == "ever" else "refuted",) if has_game else ("proved", "exhausted")
    assert outcome.status in due, (form, text, outcome.detail and str(outcome.detail))
    if has_game:
        assert_the_game_is_evidence(form, condition, outcome, rules)
