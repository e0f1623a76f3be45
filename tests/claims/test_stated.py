"""Claims stated in TOML, held against a plain enumeration in the model."""

import json
import random
from functools import cache

import networkx as nx
import pytest

import malpy
from malpy.checker.statements import FORMS, Statement, can_be_met
from malpy.claims import Context
from malpy.claims.stated import read_claims
from malpy.claims.stated.deciding import decide
from malpy.conditions.evaluation import holds, holds_across
from malpy.conditions.random_conditions import random_condition
from malpy.model import moving
from malpy.model.round import State, occurrence
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import set_ups
from malpy.support.errors import InputError
from support import run

SMALL = " s . s\n. @ . .\n s   s .\n  . .\n"
SMALL_GAMES = [
    {"board": SMALL, "monkeys": 2, "grey_fields": "a2,b3"},
    {"board": " s s .\ns @ s .", "monkeys": 2, "undo_ban": "same-monkey", "stuck": "pass", "greys": 1},
    {
        "board": "s s . .\n . . s",
        "monkeys": 1,
        "undo_ban": "off",
        "grey_after_win": True,
        "grey_fields": "rim",
    },
    {"board": "s . s .\n @ s s", "monkeys": 2, "repetition": 2, "grey_fields": "not-vacated"},
]


@cache
def whole_game(rules):
    roots = [trail.position for players in rules.player_counts for trail in set_ups(rules, players)]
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
        assert outcome.certificate.start == game.end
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


def random_statements(seed, rules, each):
    chance = random.Random(seed)
    for form in [*FORMS] * each:
        text = random_condition(chance, rules, depth=2, with_next=form == "each_move")
        # Else nearly every claim that looks ahead would fail at once, at a round's end.
        yield form, f"won or stuck or {text}" if form in ("always_can", "eventually") else text


@pytest.mark.parametrize("each", [1, pytest.param(15, marks=pytest.mark.slow)])
@pytest.mark.parametrize("settings", SMALL_GAMES, ids=lambda settings: " ".join(list(settings)[2:]))
def test_random_claims_equal_a_plain_enumeration(settings, each):
    rules = load_rules(**settings)
    for form, text in random_statements(str(settings), rules, each):
        assert_decided_rightly(form, text, rules)


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("always_can", "won or stuck"),
        ("always_can", "won or stuck or (turn == 1 and a1 in red)"),
        ("always_can", "escapes > 0 or stuck"),
        ("eventually", "won or stuck"),
        ("eventually", "turn == 2 or stuck"),
        ("eventually", "escapes == 0"),
        ("each_move", "not stuck and not won"),
    ],
)
def test_claims_that_no_ending_settles(form, text):
    assert_decided_rightly(form, text, load_rules(**SMALL_GAMES[0]))


@pytest.mark.parametrize("repetition", [0, 2, 3])
@pytest.mark.parametrize("text", ["won", "won or stuck", "a1 in red or escapes > 0", "turn == 1 or won"])
def test_a_trap_may_be_made_by_the_rounds_history(text, repetition):
    assert_decided_rightly(
        "always_can", text, load_rules(board="s @ . s @ .", monkeys=1, repetition=repetition)
    )


@pytest.mark.parametrize(
    ("form", "text", "is_vacuous"),
    [
        ("always", "turn == 0 implies count(red) == 99", True),
        ("always", "((won and stuck) implies turn == 1 implies won)", True),
        ("each_move", "won implies next(stuck)", True),
        ("ever", "turn == 0 implies won", True),
        ("always", "won implies escapes > 0", False),
        ("always", "(turn == 0 implies won) and turn > 0", False),
    ],
)
def test_a_claim_whose_premise_never_holds_is_vacuous(form, text, is_vacuous):
    outcome = decided(form, text, "tiny")
    assert (outcome.status in ("proved", "witnessed"), outcome.is_vacuous) == (True, is_vacuous)


def decided(form, text, rules="standard", **more):
    return decide(Statement(form, text, **more), Context(load_rules(rules), timeout=300))


def test_induction_gives_every_radius():
    outcome = decided("each_move", "count(next(grey)) >= count(grey)", players=2)
    assert (outcome.status, outcome.scope.radius, outcome.scope.players) == ("proved", None, (2,))


def test_a_claim_that_is_true_but_not_inductive_is_proved_with_a_certificate():
    outcome = decided(
        "never", "escapes == 0 and monkeys in {a1, a3, b4, c1, c3, c5, d6, e1, e4, e6, f4, g1, g4}", players=2
    )
    assert (outcome.status, outcome.scope.radius) == ("proved", 3)
    assert malpy.check(outcome.certificate.to_json()).valid


@pytest.mark.parametrize(
    ("form", "text"),
    [
        pytest.param("eventually", "won or stuck", marks=pytest.mark.slow),
        ("eventually", "escapes > 0 or (turn == 6 and a1 in white)"),
        ("always_can", "won"),
        ("always_can", "won or stuck"),
        ("always_can", "won or stuck or a1 in taken or count(red) != 2"),
    ],
)
def test_a_loop_or_a_trap_is_found_on_the_full_board(form, text):
    outcome = decided(form, text)
    assert outcome.status == "refuted"
    assert_the_game_is_evidence(form, Statement(form, text).condition(load_rules()), outcome, load_rules())


@pytest.mark.parametrize(("text", "status"), [("turn == 3", "proved"), ("turn == 4", "refuted")])
def test_what_comes_within_a_few_moves_is_proved_on_the_full_board(text, status):
    assert decided("eventually", text, players=3).status == status


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[a]\nnever = "stuk"', "line 2: .*Did you mean “stuck”"),
        ('[a]\nnever = "won"\n[b]\nnever = "red"', "line 4: .*a test belongs"),
        ('[a]\nalways = "next(won)"', "line 2: .*each_move"),
        ('[a]\nnevr = "won"', "line 2: .*Did you mean never"),
        ('[a]\nen = "Words."', "line 1: a must have exactly one"),
        ('[a]\nnever = "won"\never = "won"', "line 3: a must have exactly one"),
        ('never = "won"', "line 1: .*belongs to no claim"),
        ("[a]\nnever = won", "line 2: .*not valid TOML"),
        ("[a]\nnever = true", "line 2: never must be"),
        ('[a]\never = "won"\nexpect = "no"', "line 3: expect must be"),
        ('[a]\nalways_can = "won"\nshortest = true', "line 3: .*no shortest game"),
        ('[a]\neventually = "won"\nshortest = true', "line 3: .*no shortest game"),
        ('[a]\never = "won"\nen = " "', "line 3: .*empty"),
        ('[żółty_wygrywa]\never = "won"', r'line 1: .*needs quotes.*\["żółty_wygrywa"\]'),
        ('[a]\never = "won"\nplayers = 7', "line 3: players"),
        ('[a]\never = "won"\nrules = ["jumb"]', "line 3: .*Did you mean jump"),
        ('[a]\never = "won"\n[a]\never = "stuck"', "line 3: .*already"),
        ('["../a"]\never = "won"', "line 1: .*cannot name a claim"),
        ('# malpy-claims 2\n[a]\never = "won"', "Upgrade malpy"),
    ],
)
def test_a_slip_names_its_line(text, said):
    with pytest.raises(InputError, match=f"(?s)my.toml: .*{said}"):
        read_claims(text, "my.toml", load_rules())


def test_a_claim_without_words_is_named_by_its_condition():
    (claim,) = read_claims('[no-pat]\nnever = """stuck\n  and escapes == 0"""', "my.toml", None)
    assert (claim.id, claim.sentence("pl")) == ("no-pat", "Nigdy: stuck and escapes == 0")


def test_verify_runs_a_file_and_heeds_expect(tmp_path):
    (tmp_path / "my.toml").write_text('[can_win]\never = "won(yellow)"\nexpect = false\n', encoding="utf-16")
    done = run("verify", "--claims", tmp_path / "my.toml", "--only", "can_win", "--rules", "tiny", "--json")
    (claim,) = json.loads(done.out)["claims"]
    assert (done.code, claim["status"]) == (1, "witnessed")
    assert malpy.replay(claim["game"]["record"]).winner == "y"
