"""`verify` under rules of the user's own, held against plain enumeration in the model."""

import random
from dataclasses import replace

import networkx as nx
import pytest
from plain_claims import assert_decided_rightly, whole_game
from plain_search import random_house_rules

from malpy.board.tokens import Token
from malpy.checker.statements import FORMS
from malpy.claims import Context, holds_by_induction
from malpy.claims.catalogue import catalogue
from malpy.conditions.random_conditions import random_condition
from malpy.model import moving
from malpy.model.move import Escape, Jump
from malpy.model.position import Last
from malpy.notation.rule_files import load_rules
from support import run

RULES = """\
radius = 2
start = ["b2", "b3", "c2", "c4", "d2", "d3"]
monkeys = 2
[rule.outwards]
en = "No jump leads from the rim inwards."
forbid = "origin in rim and landing != {} and landing not in rim"
[rule.idle]
pl = "Siwa nie ucieka."
forbid = "origin in grey and landing == {}"
"""


def truths(rules):
    """Whether a game shows each claim: refutes the guarantee, or is the finding's yes."""
    roots, graph = whole_game(rules)
    steps = [(p, move, moving.after(p, move)) for p in graph for move in moving.legal_moves(p, rules)]
    winners = {p: moving.winner(p, rules) for p in graph}
    no_ban = rules.changed(undo_ban="off")
    alive = {p for layer in nx.bfs_layers(graph.reverse(), [p for p in graph if winners[p]]) for p in layer}
    depth = {p: n for n, layer in enumerate(nx.bfs_layers(graph, roots)) for p in layer}

    def has_no_way_back(move, after):
        back = isinstance(move, Jump) and after.last.reversed()
        return back and not winners[after] and back not in moving.legal_jumps(after, no_ban)

    def lacks_a_grey(before, move):
        is_called = isinstance(move, Escape) and moving.calls_for_grey(before, move.origin, rules)
        return is_called and before.board.count(Token.GREY) == rules.greys

    def classes(position):
        return {(field.r % 2, field.q % 2) for field in position.board}

    def ruling(position, under):
        return moving.winner(position, under), set(moving.legal_moves(position, under))

    found = {
        "every_set_up_has_a_first_move": any(not graph.out_degree(p) for p in roots),
        "no_round_is_won_at_the_set_up": any(map(winners.get, roots)),
        "a_jump_can_be_reversed": any(has_no_way_back(move, after) for _, move, after in steps),
        "the_box_never_lacks_a_grey": any(lacks_a_grey(before, move) for before, move, _ in steps),
        "an_empty_parity_class_stays_empty": any(
            classes(after) - classes(before) and not getattr(move, "grey", None)
            for before, move, after in steps
        ),
        "a_round_can_get_stuck": any(moving.is_stuck(p, rules) for p in graph),
        "the_ban_alone_can_leave_a_round_stuck": any(
            moving.is_stuck(p, rules) and any(bar is None for bar in moving.first_jumps(p, no_ban).values())
            for p in graph
        ),
        "a_round_can_become_dead": any(p not in alive and graph.out_degree(p) for p in graph),
        "a_round_can_go_on_for_ever": not nx.is_directed_acyclic_graph(graph),
        "the_last_grey_can_be_needed": any(p.board.count(Token.GREY) == rules.greys for p in graph),
        "a_player_can_win_without_moving": any(
            winners[p] and depth[p] <= p.seats.index(winners[p]) for p in graph
        ),
        "a_rivals_jump_can_make_you_win": any(
            after.last is not Last.PASS and winners[after] not in (None, before.seats[before.turn - 1])
            for before, _, after in steps
        ),
    }
    return found | {
        own.id: any(ruling(p, rules) != ruling(p, rules.without(own.id)) for p in graph)
        for own in rules.own_rules
    }


def small_rules(seed):
    return replace(random_house_rules(seed), repetition=0)


# Of games that have a few hundred positions.
SEEDS = [
    19,
    *(pytest.param(seed, marks=pytest.mark.slow) for seed in (6, 41, 9, 17, 22, 29, 33, 58, 69, 76, 77)),
]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_claim_about_the_game_is_decided_as_enumeration_decides_it(seed):
    rules = small_rules(seed)
    due = truths(rules)
    for name, entry in catalogue(rules=rules).items():
        if entry.is_about_the_game and entry.method != "sampling" and "shortest_win" not in name:
            outcome = entry(Context(rules, timeout=60))
            assert outcome.status != "unknown", (name, rules.to_json(), str(outcome.detail))
            if outcome.status != "skipped":
                assert bool(outcome.game) == due.get(name, False), (name, rules.to_json())


@pytest.mark.parametrize("seed", SEEDS)
def test_random_stated_claims_are_too(seed):
    rules, chance = small_rules(seed), random.Random(seed)
    for form in FORMS:
        text = random_condition(chance, rules, depth=2, with_next=form == "each_move")
        assert_decided_rightly(
            form, f"won or stuck or {text}" if form in ("always_can", "eventually") else text, rules
        )


def test_each_own_rule_has_its_finding_and_a_broken_guarantee_its_game(tmp_path):
    (tmp_path / "house.toml").write_text(RULES)
    only = (
        "outwards",
        "idle",
        "a_jump_can_be_reversed",
        "whole_matches_follow_the_rules",
        "the_examples_hold",
    )
    done = run("verify", "--rules", tmp_path / "house.toml", "--only", ",".join(only), "--json")
    statuses = [claim["status"] for claim in done.json["claims"]]
    assert (done.code, statuses) == (1, ["witnessed", "proved", "refuted", "skipped", "skipped"])
    assert run("replay", "-", stdin=done.json["claims"][2]["game"]["record"]).code == 0
    (tmp_path / "saved.json").write_text(done.out)
    again = run(
        "verify", "--rules", tmp_path / "house.toml", "--rule", "idle", "--baseline", tmp_path / "saved.json"
    )
    assert (again.code, "Nothing differs" in again.out, "other rules" in again.out) == (0, True, False)
    assert run("check", tmp_path / "saved.json").code == 3


def test_a_claim_may_bear_on_an_own_rule_but_not_take_its_id(tmp_path):
    (tmp_path / "house.toml").write_text(RULES)
    for name, code in (("mine", 0), ("idle", 2)):
        (tmp_path / "my.toml").write_text(f'[{name}]\never = "won"\nrules = ["idle"]')
        assert (
            run("verify", "--rules", tmp_path / "house.toml", "--claims", tmp_path / "my.toml", "--list").code
            == code
        )


def test_an_invariant_over_the_printed_state_is_skipped_with_its_cause():
    outcome = holds_by_induction(Context(load_rules("tiny", steps=True)), lambda state: state.greys >= 0)
    assert (outcome.status, "step" in str(outcome.detail)) == ("skipped", True)
