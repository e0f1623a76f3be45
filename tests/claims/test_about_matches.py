"""Questions and claims about matches, held against a plain walk of the model's matches."""

import json
import random
from functools import cache

import networkx as nx
import pytest
from match_conditions import random_match_condition

import malpy
from malpy.checker.certificate import sealed
from malpy.checker.matches.residuals import as_condition
from malpy.checker.statements import FORMS, Statement
from malpy.claims import Context
from malpy.claims.stated.deciding import decide
from malpy.conditions.reading import read_condition
from malpy.model.evaluation import holds_in_match
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.placement import Placement, all_draws
from malpy.model.round import State
from malpy.notation.given import as_position
from malpy.notation.rule_files import load_rules
from malpy.support.errors import InputError
from support import run

BOARD = "s s s s"
GAMES = {
    "crazy": {"board": BOARD, "monkeys": 2, "greys": 0, "crazy": True, "next_starter": "rotate"},
    "three": {"board": "s s s", "greys": 1, "monkeys": 1, "next_starter": "winner"},
    "own rules": {
        "board": "s . s @",
        "monkeys": 1,
        "rule": {
            "mine": {"en": "Only your own.", "forbid": "origin not in own"},
            "corner": {"en": "Yellow wins on a2.", "wins": "a2 in own and a2 in yellow"},
        },
    },
}
# Random conditions tell apart no later rounds than these, and their remainders come round in twelve.
SETTLED, PERIOD = 5, 12


def likeness(match):
    number = match.round_number
    hands = match.stage.hands if isinstance(match.stage, Placement) else None
    number = number if number <= SETTLED else SETTLED + 1 + (number - SETTLED - 1) % PERIOD
    return number, tuple(sorted(match.earlier_wins)), match.position, hands


@cache
def every_moment(rules):
    """The moments, and the steps between them as a graph on their places in that list."""
    moments = [Match.begin(rules, seats) for players in rules.player_counts for seats in all_draws(players)]
    places, graph = {likeness(match): place for place, match in enumerate(moments)}, nx.DiGraph()
    for place, match in enumerate(moments):
        following = list(map(match.play, match.legal_steps()))
        if match.state is not State.PLAYING and not match.champion():
            following = [match.next_round()]
        for each in following:
            if (known := places.setdefault(likeness(each), len(moments))) == len(moments):
                moments.append(each)
            graph.add_edge(place, known, following=each, is_new_round=each.round_number > match.round_number)
    in_rounds = graph.copy()
    in_rounds.remove_edges_from([(a, b) for a, b, is_new in graph.edges(data="is_new_round") if is_new])
    return moments, graph, in_rounds


def reached(graph, roots):
    return {node for layer in nx.bfs_layers(graph, list(roots)) for node in layer}


def is_true_by_walking(form, condition, rules):
    moments, graph, in_rounds = every_moment(rules)
    seen = {n for n in graph if condition.sees_placement or not isinstance(moments[n].stage, Placement)}
    if form == "each_move":
        steps = (
            (a, following) for a, b, following in graph.edges(data="following") if a in seen and b in seen
        )
        return all(holds_in_match(condition, moments[a], following) for a, following in steps)
    met = {n for n in seen if holds_in_match(condition, moments[n])}
    if form == "always_can":
        goes_on = condition.sees_placement or condition.uses("round", "bananas", "champion")
        return seen <= reached((graph if goes_on else in_rounds).reverse(copy=False), met)
    if form == "eventually":
        unmet = in_rounds.subgraph(graph.nodes - met)
        avoiding = in_rounds.subgraph(reached(unmet, (n for n in unmet if not in_rounds.in_degree(n))))
        return all(in_rounds.out_degree(n) for n in avoiding) and nx.is_directed_acyclic_graph(avoiding)
    return {"always": met == seen, "never": not met, "ever": bool(met)}[form]


def assert_decided_rightly(form, text, rules):
    statement = Statement(form, text)
    outcome = decide(statement, Context(rules, timeout=120))
    has_game = is_true_by_walking(form, statement.condition(rules), rules) == (form == "ever")
    due = ("witnessed", "refuted") if has_game else ("proved", "exhausted")
    assert outcome.status in due, (form, text, str(outcome.detail))
    for game in outcome.games:
        statement.require_shown_by(game)
        assert malpy.replay(game.record).legal
    if outcome.certificate:
        assert malpy.check(json.dumps(outcome.certificate.to_json())).valid


@pytest.mark.parametrize("each", [2, pytest.param(10, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", [pytest.param("crazy", marks=pytest.mark.slow), "three", "own rules"])
def test_random_claims_equal_a_plain_walk(name, each):
    rules, chance = load_rules().changed(**GAMES[name]), random.Random(f"{name} {each}")
    for form in FORMS * each:
        text = random_match_condition(chance, rules, with_next=form == "each_move")
        assert_decided_rightly(form, f"won or stuck or {text}" if form == "eventually" else text, rules)


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("ever", "placing and held(1, yellow) == 1 and seat_of(red) == 1 and round == 2 and a1 in red"),
        ("ever", "round % 2 == 0 and round % 4 == 1"),
        ("each_move", "next(round) == round"),
        ("each_move", "next(round) == round or placing"),
        ("each_move", "placing implies not next(stuck)"),
        ("eventually", "not placing"),
        ("eventually", "placing and a1 in monkeys and a2 in free or escapes > 0"),
        ("always_can", "champion or stuck"),
        ("always_can", "champion or placing"),
    ],
)
def test_claims_that_turn_on_the_placement_or_the_next_round(form, text):
    assert_decided_rightly(form, text, load_rules(**GAMES["three"], crazy=True))


def test_a_condition_is_written_as_it_is_read():
    rules, chance = load_rules("tiny"), random.Random(0)
    for _ in range(200):
        read = read_condition(
            random_match_condition(chance, rules, with_next=True), rules, allow_next=True, allow_match=True
        )
        assert (
            read_condition(as_condition(read.term).text, rules, allow_next=True, allow_match=True).term
            == read.term
        )


def test_a_yes_has_the_whole_match_and_a_no_has_each_round(tmp_path):
    yes = run("possible", "--rules", "tiny", "--where", "round == 5 and champion(yellow)", "--json")
    assert (yes.code, yes.json["game"]["record"].count("round players=")) == (0, 5)
    assert run("check", "-", stdin=yes.out).code == 0
    assert run("check", "-", stdin=json.dumps(yes.json | {"where": "round == 4"})).code == 1
    no = run("possible", "--rules", "tiny", "--where", "champion(red) and count(red) > 0", "--json")
    assert (no.code, run("check", "-", stdin=no.out).code) == (1, 0)
    thinned = sealed(no.json["certificate"] | {"rounds": no.json["certificate"]["rounds"][1:]})
    assert run("check", "-", stdin=json.dumps(no.json | {"certificate": thinned})).code == 1


def test_a_match_of_more_than_200_rounds_is_unknown():
    assert malpy.possible(rules="tiny", where="round == 200").game.match.round_number == 200
    done = run("possible", "--rules", "tiny", "--where", "round == 201")
    assert (done.code, "more than 200 rounds" in done.out) == (3, True)


@pytest.mark.parametrize("more", [{"within": 3}, {"shortest": True}, {"start": "_/.rr./.y@y./..../..."}])
def test_a_question_about_one_round_refuses_the_words(more):
    with pytest.raises(InputError, match="whole match"):
        malpy.possible(rules="tiny", where="round == 2", **more)


def test_a_round_of_a_match_may_not_begin_where_it_likes():
    yes = malpy.possible(rules="tiny", where="round == 2").to_json()
    second = yes["game"]["record"].split("round players=")[2]
    won = Game(
        load_rules("tiny"),
        as_position(".../.xy./..@y./..../... players=2", load_rules("tiny")),
        (),
        resumed=True,
    )
    yes["game"]["record"] = f"{won.record}round players={second}"
    (checked,) = malpy.check(yes).answers
    assert (checked.valid, checked.why.key) == (False, "check.starts_elsewhere")
