"""Bounded model checking: asks Z3 for a face-down game of an exact length."""

from collections.abc import Iterable
from dataclasses import dataclass

import z3

from malpy.model.field import Field
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.rules import Rules
from malpy.smt.bounded import Ending, Formula, Unrolling, all_of
from malpy.smt.obligations import Ledger

LOGIC = "QF_FD"


@dataclass(frozen=True)
class BoundedGame:
    set_up: tuple[Field, ...]
    moves: tuple[Move, ...]


def terms(unrolling: Unrolling, formulas: Iterable[Formula]) -> list[z3.BoolRef]:
    """As one conjunction: handing Z3 thousands of terms one by one would take longer than solving them."""
    return list(z3.parse_smt2_string(unrolling.script([all_of(formulas)])))


def holds(model: z3.ModelRef, variable: Formula) -> bool:
    return bool(z3.is_true(model.eval(z3.Bool(variable), model_completion=True)))


def fields_where(model: z3.ModelRef, unrolling: Unrolling, kind: str, time: int) -> list[Field]:
    return [field for field in unrolling.fields if holds(model, unrolling.var(kind, time, field))]


def move_in(model: z3.ModelRef, unrolling: Unrolling, time: int) -> Move:
    left, landed, put = (fields_where(model, unrolling, kind, time) for kind in ("left", "landed", "put"))
    if not left:
        return Pass()
    return Jump(*left, *landed) if landed else Escape(*left, *put)


class BoundedSearch:
    """Each method raises `UndecidedError` if the solver gives no answer in time."""

    def __init__(self, rules: Rules, players: int, ending: Ending, ledger: Ledger) -> None:
        self.unrolling = Unrolling(rules, players)
        self.ending, self.ledger = ending, ledger
        self.name = f"{players} players, {ending}"

    def game_of(self, length: int) -> BoundedGame | None:
        """A game that ends so after exactly this many moves; None is a proof that there is none."""
        unrolling = self.unrolling
        game = [*unrolling.set_up(), *unrolling.first_move_up_to_symmetry()]
        for time in range(1, length + 1):
            game += unrolling.step(time)
        premises = terms(unrolling, game)
        ends = z3.And(terms(unrolling, unrolling.ends(length, self.ending)))
        model = self.ledger.prove(f"{self.name}: not at move {length}", premises, z3.Not(ends), logic=LOGIC)
        if model is None:
            return None
        taken = fields_where(model, unrolling, "taken", 0)
        set_up = tuple(field for field in taken if field in unrolling.rules.start_fields)
        return BoundedGame(set_up, tuple(move_in(model, unrolling, time) for time in range(1, length + 1)))

    def is_ruled_out(self) -> bool:
        """Whether no board with enough tokens, reachable or not, is stuck so."""
        if self.ending is Ending.WON:
            return False
        board = terms(self.unrolling, self.unrolling.plausible_board())
        ends = z3.And(terms(self.unrolling, self.unrolling.ends(0, self.ending)))
        return self.ledger.prove(f"{self.name}: on no board", board, z3.Not(ends), logic=LOGIC) is None
