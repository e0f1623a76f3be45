"""Rare faults are planted in the checker's own source, and its claims must refute each."""

import inspect
import runpy

import pytest
from drawn_boards import DRAWN

from malpy.checker.mover import GridMover
from malpy.checker.palette import Palette
from malpy.checker.tallies import CountingVocabulary
from malpy.claims import Context
from malpy.deduction import counting
from malpy.model.rules import named_rules
from malpy.proofs.ties import checker as ties
from malpy.proofs.ties import counting as counting_tie
from malpy.proofs.ties.formula import the_formulas_counts_are_the_true_counts

SMALL = DRAWN["small"].changed(stuck="pass")
JUMPS, BACK = ties.the_checkers_jumps_equal_the_models, ties.moves_are_taken_back_as_the_model_makes_them
FORTH, COUNTING = ties.the_checkers_escapes_equal_the_models, counting_tie.counting_rules_out_no_real_position
FIRST, LAST = "max(self.grid.field)", "min(self.grid.field)"

FAULTS = {
    "a jump onto one field, beside one grey": (
        JUMPS,
        "members(beyond & free):\n",
        f"members(beyond & free):\n{' ' * 20}if landing == {FIRST} and board & {LAST} * 15 == {LAST} * 15:\n"
        f"{' ' * 24}continue\n",
    ),
    "only the first jump taken back": (
        JUMPS,
        "yield before, origin, landing, 0\n",
        "yield before, origin, landing, 0\n            break\n",
    ),
    "a long row": (JUMPS, "row_ends = beyond & taken", "row_ends = beyond & jumpers"),
    "a ban on one jump bars an escape": (JUMPS, "leavers << 2", "0"),
    "no pass taken back": (
        JUMPS,
        "if ban == self.ban_after(origin, landing):",
        f"if ban == self.ban_after(origin, landing) and origin != {FIRST}:",
    ),
    "a set entered from one field": (JUMPS, "self.jumps(inside)", f"self.jumps(inside & ~{LAST})"),
    "the ban of one jump": (
        JUMPS,
        "return ban in (origin, origin | landing << 1)",
        f"return ban in (origin, origin | landing << 1) or (origin == {LAST} and ban != 0)",
    ),
    "an escape from one field, with one grey": (
        BACK,
        "if places & grey if grey else not places:",
        "if (places & grey if grey else not places) and not "
        f"(origin == {LAST} and won and palette.count(lifted, 15) == 1):",
    ),
    "a grey turned away": (BACK, "if not fewest <= palette", "if not most <= palette"),
    "the last of a troop": (
        BACK,
        "palette.count(lifted, digit) < troop",
        "palette.count(lifted, digit) < troop - (digit == 5)",
    ),
    "a hidden winner": (FORTH, "<= self.most_in_hidden_win", "< self.most_in_hidden_win"),
    "a grey leaves": (
        FORTH,
        "members(self.exits(board) & self.grid.monkeys(board)):",
        f"members(self.exits(board) & (self.grid.monkeys(board) | board & {FIRST})):",
    ),
    "no grey on the field just left": (
        FORTH,
        "for grey in members(places):",
        f"for grey in members(places & ~(origin & {FIRST} >> 4)):",
    ),
}


def plant(monkeypatch, tmp_path, owners, old, new):
    """Only in memory: the functions of a changed copy of the source take the place of the real ones."""
    (owner,) = (each for each in owners if old in inspect.getsource(each))
    source = inspect.getsource(inspect.getmodule(owner))
    assert source.count(old) == 1
    (copy := tmp_path / "changed.py").write_text(source.replace(old, new), encoding="utf-8")
    changed = runpy.run_path(str(copy))
    for name, member in (vars(changed[owner.__name__]) if inspect.isclass(owner) else changed).items():
        if inspect.isfunction(member):
            monkeypatch.setattr(owner, name, member)


@pytest.fixture(autouse=True)
def _without_sampled_games(monkeypatch):
    monkeypatch.setattr(ties, "_games_under_other_settings", lambda context: [])


@pytest.mark.parametrize("claim", [JUMPS, BACK, FORTH], ids=lambda claim: claim.id)
def test_the_checker_as_it_is_is_proved(claim):
    assert claim(Context(SMALL)).status == "proved"


QUICK = ("only the first jump taken back", "a grey turned away", "a hidden winner")


@pytest.mark.parametrize(
    "name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in FAULTS]
)
def test_a_planted_fault_is_refuted(name, monkeypatch, tmp_path):
    claim, old, new = FAULTS[name]
    plant(monkeypatch, tmp_path, (GridMover, Palette), old, new)
    assert claim(Context(SMALL)).status == "refuted"


@pytest.mark.slow
def test_a_fault_of_one_player_count_on_the_standard_board_is_refuted(monkeypatch, tmp_path):
    rare = f"origin == {FIRST} and grey == {LAST} and palette.hidden_seats == 5 and most == 3"
    old = "if places & grey if grey else not places:"
    plant(monkeypatch, tmp_path, [GridMover], old, f"if ({old[3:-1]}) and not ({rare}):")
    outcome = BACK(Context(named_rules()))
    assert (outcome.status, "a1-out+g4" in outcome.detail.text()) == ("refuted", True)


def test_code_that_cannot_be_followed_is_unknown(monkeypatch, tmp_path):
    plant(monkeypatch, tmp_path, [GridMover], "free = grid.fields ^ taken", "free = grid.fields - taken")
    assert JUMPS(Context(SMALL)).status == "unknown"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("in_the_way + fewest < targets", "in_the_way + fewest <= targets"),
        ("0 if colour is winner else most)", "0 if colour is winner else most - (winner is not None))"),
        ("if winners > 1:", "if winners > 0:"),
        ("if last.origin in pattern.board:", "if last.origin in pattern.board or len(row or ()) == 2:"),
    ],
)
def test_a_planted_fault_in_counting_is_refuted(old, new, monkeypatch, tmp_path):
    plant(monkeypatch, tmp_path, [counting], old, new)
    for name in ("allowed_totals", "faults", "grey_counts", "last_move_faults", "Totals"):
        monkeypatch.setattr(counting_tie, name, counting.faults.__globals__[name])
    assert COUNTING(Context(SMALL)).status == "refuted"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "more <= -1)]\n        self.facts += [implies(around",
            "more <= -2)]\n        self.facts += [implies(around",
        ),
        ("Tally(((left, -1), ", "Tally(((left, 0), "),
        ("super().leavers, self, self._monkeys)", "super().leavers, self, frozenset([Token.RED]))"),
    ],
)
def test_a_planted_fault_in_the_formulas_counts_is_refuted(old, new, monkeypatch, tmp_path):
    source = inspect.getsource(inspect.getmodule(CountingVocabulary))
    assert source.count(old) == 1
    (copy := tmp_path / "changed.py").write_text(source.replace(old, new), encoding="utf-8")
    monkeypatch.setattr(
        "malpy.checker.tallies.CountingVocabulary", runpy.run_path(str(copy))["CountingVocabulary"]
    )
    assert the_formulas_counts_are_the_true_counts(Context(SMALL)).status == "refuted"
