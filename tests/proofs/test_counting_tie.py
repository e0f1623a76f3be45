"""Rare faults are planted in the checker's own source, and its claims must refute each."""

import inspect
import runpy

import pytest
from drawn_boards import DRAWN

from malpy.claims import Context
from malpy.deduction import counting
from malpy.proofs.ties import counting as counting_tie

SMALL = DRAWN["small"].changed(stuck="pass")
COUNTING = counting_tie.counting_rules_out_no_real_position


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
