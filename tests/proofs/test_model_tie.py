"""The tie of the model's source: a rare fault is refuted with a game, and a harmless edit stays proved."""

import json
import subprocess

import pytest
from misreadings.catalogue import build
from mutation.planting import SITES, planted, rare_fault, source_with, tie_with

from malpy.claims import Context, Status, fault_hunt
from malpy.claims.catalogue import catalogue
from malpy.model import jumping, moving
from malpy.model.board import Board, Token
from malpy.model.round import Round
from malpy.notation.rule_files import load_rules
from malpy.proofs.game import findings
from malpy.records.game import Game
from malpy.support.errors import IllegalMoveError
from support import MALPY

SMALL = load_rules(board=" s s .\ns @ s s\n . s .", monkeys=2)
GREY_LEAVES = (
    "if str(jump.origin) == 'a1' and position.turn == {0} and position.players == {0}:\n    return False"
)


def assert_is_shown(function, code, rules):
    outcome = tie_with(function, code, rules)
    assert (outcome.status, bool(outcome.game)) == (Status.REFUTED, True), outcome.detail
    with planted(function, code):
        assert Game(rules, outcome.game.start, outcome.game.moves).end == outcome.game.end
    return outcome


@pytest.mark.parametrize("seed", [0, 14])
def test_a_few_rare_faults_are_shown_by_a_game(seed):
    fault = rare_fault(seed, SMALL)
    assert_is_shown(fault.function, fault.code, SMALL)


def test_a_fault_that_ends_games_early_is_shown_by_a_game():
    assert_is_shown(jumping.landing, "if position.turn == 2:\n    return None", SMALL)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9 * len(SITES)))
def test_each_rare_fault_is_shown_by_a_game(seed, monkeypatch):
    monkeypatch.setattr(fault_hunt, "_SECONDS_FOR_LEADS", 0)  # they serve only the other claims
    fault = rare_fault(seed, rules := load_rules())
    assert_is_shown(fault.function, fault.code, rules)


def test_the_guarantee_that_a_fault_breaks_is_refuted_by_the_ties_games():
    code = GREY_LEAVES.format(3)
    leads = assert_is_shown(jumping.is_grey_leaving, code, SMALL).leads
    with planted(jumping.is_grey_leaving, code):
        game = catalogue()["greys_never_leave"].claim(Context(SMALL, leads=leads)).game
        assert game.positions()[-2].board[game.moves[-1].origin] is Token.GREY
    with pytest.raises(IllegalMoveError):
        Game(SMALL, game.start, game.moves)


@pytest.mark.slow
def test_verify_only_one_guarantee_exits_1_with_the_game(tmp_path):
    environment = build(tmp_path)
    (tmp_path / "malpy/model/jumping.py").write_text(
        source_with(jumping.is_grey_leaving, GREY_LEAVES.format(5))
    )
    command = [*MALPY, "verify", "--only", "greys_never_leave", "--json", "--timeout", "600"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    [claim] = json.loads(done.stdout)["claims"]
    assert (done.returncode, claim["status"], claim["game"]["players"]) == (1, "refuted", 5)
    assert claim["game"]["moves"][-1].startswith("a1-out")


HARMLESS = [
    (moving.winner, "for token in board.values():\n    if token is Token.FACE_DOWN:\n        return None"),
    (moving.greys_in_box, "return max(0, rules.greys - sum(1 for _, t in board.items() if t == Token.GREY))"),
    (Board.count, "n = 0\nfor each in self.values():\n    n += each is token\nreturn n"),
    (jumping.bar, "if isinstance(jump, Jump) and str(position.last) in ('none', 'out'):\n    return None"),
    (moving.after, "if position.turn == position.players and move == Pass():\n"
     "    return Position(position.board, position.seats, 1, Last.PASS)"),
]  # fmt: skip


@pytest.mark.parametrize(("function", "code"), HARMLESS, ids=[each.__name__ for each, _ in HARMLESS])
def test_a_harmless_edit_stays_proved(function, code):
    outcome = tie_with(function, code, SMALL)
    assert (outcome.status, outcome.by_hand) == (Status.PROVED, None), outcome.detail


def test_an_edit_that_shows_only_with_too_many_monkeys_narrows_the_scope():
    outcome = tie_with(moving.winner, "if board.count(Token.RED) > 2:\n    return None", SMALL)
    assert outcome.status is Status.PROVED
    assert "whose counts" in outcome.scope.text()


def test_code_that_cannot_be_followed_is_unknown():
    code = "import time\nif position.turn == 2 and time.time() < 0:\n    return None"
    outcome = tie_with(jumping.bar, code, SMALL)
    assert outcome.status is Status.UNKNOWN
    assert "jumping.py, line" in str(outcome.detail)


def test_a_model_that_ignores_repetition_is_caught_twice():
    rules = SMALL.changed(repetition=2)
    assert tie_with(Round.is_repeated, "return False", rules).status is Status.REFUTED
    with planted(Round.is_repeated, "return False"):
        assert findings.a_round_can_go_on_for_ever(Context(rules)).status is Status.WITNESSED
