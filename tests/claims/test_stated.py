"""Claims stated in TOML, held against a plain enumeration in the model."""

import json
import random

import pytest
from plain_claims import assert_decided_rightly, assert_the_game_is_evidence

import malpy
from malpy.checker.statements import FORMS, Statement
from malpy.claims import Context
from malpy.claims.stated.deciding import decide
from malpy.claims.stated.reading import read_claims
from malpy.conditions.random_conditions import random_condition
from malpy.notation.rule_files import load_rules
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
        pytest.param("always_can", "won or stuck", marks=pytest.mark.slow),
        pytest.param("always_can", "won or stuck or a1 in taken or count(red) != 2", marks=pytest.mark.slow),
    ],
)
def test_a_loop_or_a_trap_is_found_on_the_full_board(form, text):
    outcome = decided(form, text)
    assert outcome.status == "refuted"
    assert_the_game_is_evidence(form, Statement(form, text).condition(load_rules()), outcome, load_rules())


def test_a_void_round_is_a_trap_on_the_full_board():
    outcome = decided("always_can", "escapes > 0 or stuck", "standard repetition=3", players=2)
    assert (outcome.status, "recurs" in str(outcome.detail)) == ("refuted", True)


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
