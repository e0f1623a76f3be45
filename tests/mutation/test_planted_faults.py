"""A fault that shows only rarely is refuted with a game, or cannot be written."""

import ast
import json
import subprocess
from dataclasses import replace

import pytest
import z3
from drawn_boards import DRAWN, drawn
from misreadings.catalogue import build
from mutation.planting import SITES, forget_results, rare_fault, verdict

from malpy.board.tokens import Token
from malpy.claims import Context
from malpy.conditions.logic import any_of, are_equal, count, has_any
from malpy.model.history import History
from malpy.model.moment import Moment
from malpy.model.referee import Referee
from malpy.model.round import Round
from malpy.notation.rule_files import load_rules
from malpy.proofs.model.matches import whole_matches_follow_every_setting
from malpy.proofs.ties.circuits import the_solvers_hints_follow_from_the_rules
from malpy.proofs.ties.z3_steps import z3_steps_equal_the_models
from malpy.smt.leaps import Leap
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.tokens import TokenStep
from support import MALPY, ROOT, slow_beyond

SMALL = drawn(" s s .", "s @ s .", " . . .", monkeys=2)
A1 = SMALL.layout.field_named("a1").bit
SKELETON = ["moment", "referee", "vocabulary"]


@pytest.fixture(autouse=True)
def no_result_outlives_a_fault():
    forget_results()
    yield
    forget_results()


def rarely(now, origin):
    """From a1, on the second seat's turn, with one grey on the board."""
    return has_any(origin & A1) & any_of(now.turns[1:2]) & are_equal(count(now.holding(Token.GREY)), 1)


def a_jump_is_refused(right):
    return lambda self, row: right(self, row) & ~rarely(self.moment, row.origin)


def nothing_is_barred(right):
    return lambda self, row, clauses: right(self, row, clauses) & ~rarely(self.moment, row.origin)


def no_grey_comes(right):
    return lambda self, origin: right(self, origin) & ~rarely(self.moment, origin)


def a_win_is_missed(right):
    return lambda self, seat: right(self, seat) & ~rarely(self.moment, self.moment.taken)


def the_row_is_captured(right):
    def after_jump(self, row):
        lost = rarely(self, row.origin) & row.over & ~self.holding(Token.STONE)
        return right(self, row).without(lost)

    return after_jump


FAULTS = [
    (Referee, "offers", a_jump_is_refused, z3_steps_equal_the_models),
    (Referee, "bars", nothing_is_barred, z3_steps_equal_the_models),
    (Referee, "calls_for_grey", no_grey_comes, z3_steps_equal_the_models),
    (Referee, "meets_a_win", a_win_is_missed, z3_steps_equal_the_models),
    (Moment, "after_jump", the_row_is_captured, the_solvers_hints_follow_from_the_rules),
]


@pytest.mark.parametrize(("owner", "name", "fault", "tie"), FAULTS, ids=[each[2].__name__ for each in FAULTS])
def test_a_rare_fault_in_the_skeleton_is_refuted_with_a_game(owner, name, fault, tie, monkeypatch):
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    outcome = tie(Context(SMALL))
    assert (outcome.status, bool(outcome.game)) == ("refuted", True), outcome.detail


@pytest.mark.parametrize("tie", [z3_steps_equal_the_models, the_solvers_hints_follow_from_the_rules])
def test_without_a_fault_the_ties_are_proved(tie):
    assert (
        tie(Context(SMALL.changed(stuck="pass", undo_ban="same-monkey", grey_fields="rim"))).status
        == "proved"
    )


def test_the_tie_is_proved_where_a_stone_stands_on_one_of_the_greys_fields():
    assert z3_steps_equal_the_models(Context(DRAWN["pond"]).with_players(2)).status == "proved"


@pytest.mark.parametrize("seed", slow_beyond(2, 8 * len(SITES)))
def test_a_generated_fault_is_refuted(seed):
    """In turn in each method of the skeleton, and in each printed clause."""
    rules = load_rules("tiny", stuck="pass")
    fault = rare_fault(seed, rules)
    assert fault, "nothing that was tried there changed the model"
    assert verdict(fault, rules).status == "refuted", str(fault)


def history_counts_nothing(monkeypatch):
    monkeypatch.setattr(History, "count", lambda *_: 0)


def a_move_changes_the_rules(monkeypatch):
    right = Round.play
    monkeypatch.setattr(
        Round, "play", lambda self, move: replace(right(self, move), rules=self.rules.changed(undo_ban="off"))
    )


@pytest.mark.parametrize("plant", [history_counts_nothing, a_move_changes_the_rules])
def test_a_fault_outside_the_skeleton_is_refuted_and_no_proof_claims_to_cover_it(plant, monkeypatch):
    plant(monkeypatch)
    assert whole_matches_follow_every_setting(Context(load_rules())).status == "refuted"
    for tie in (z3_steps_equal_the_models, the_solvers_hints_follow_from_the_rules):
        outcome = tie(Context(SMALL.changed(repetition=2)))
        assert outcome.status == "proved"
        assert "a round's history and a match are only sampled" in str(outcome.scope.note)


def test_a_fault_in_the_step_over_tokens_is_refuted(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Leap, "is_banned", lambda *_: z3.BoolVal(False))
        assert z3_steps_equal_the_models(Context(SMALL)).status == "refuted"
    forget_results()
    right = TokenStep.after.func
    monkeypatch.setattr(TokenStep, "after", property(lambda step: replace(right(step), turn=z3.IntVal(1))))
    assert z3_steps_equal_the_models(Context(SMALL)).status == "refuted"


@pytest.mark.slow
def test_a_rare_fault_in_a_clause_is_refuted_with_a_game(tmp_path):
    environment, printed = build(tmp_path), "origin in grey and landing == {}"
    spec = tmp_path / "malpy/spec/rules.toml"
    rare = f"{printed} and not (a1 in origin and turn == 5 and players == 5)"
    spec.write_text(spec.read_text(encoding="utf-8").replace(printed, rare), encoding="utf-8")
    command = [*MALPY, "verify", "--only", "greys_never_leave", "--json", "--timeout", "600"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    [claim] = [each for each in json.loads(done.stdout)["claims"] if each["id"] == "greys_never_leave"]
    assert (done.returncode, claim["status"]) == (1, "refuted")
    assert claim["game"]["players"] == 5


@pytest.mark.parametrize(
    "slip",
    [
        lambda self, row, clauses: next(filter(lambda _: row.origin & A1, clauses), 0),
        lambda self, row, clauses: 0 if self.moment.holding(Token.GREY) == A1 else -1,
        lambda self, row, clauses: {A1: 0}.get(row.origin, -1),
    ],
)
def test_code_that_decides_by_the_position_cannot_be_proved_about(slip, monkeypatch):
    monkeypatch.setattr(Referee, "bars", slip)
    with pytest.raises(TypeError, match="may not branch"):
        SymbolicMove(SymbolicPosition.unknown(SMALL, (Token.RED, Token.YELLOW))).is_legal  # noqa: B018


@pytest.mark.parametrize("name", SKELETON)
def test_the_skeleton_cannot_tell_a_known_value_from_an_unknown_one(name):
    """Python lets no class trap these, so they could make the code that is proved differ from the referee."""
    tree = ast.parse((ROOT / "malpy/model" / f"{name}.py").read_text(encoding="utf-8"))
    barred = {"isinstance", "issubclass", "type", "id", "hasattr", "getattr", "repr", "callable", "__class__"}
    for node in ast.walk(tree):
        assert not isinstance(node, ast.Is | ast.IsNot | ast.Try | ast.Match | ast.With | ast.Global), name
        assert getattr(node, "id", getattr(node, "attr", "")) not in barred, name
