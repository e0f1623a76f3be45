"""Writes an obligation as standard SMT-LIB, which any solver can read."""

import re
from collections.abc import Iterable

import z3

from malpy.support.messages import printable

FORMAT = "malpy-obligation 1"
_COUNTING = re.compile(r"\(_ (at-most|at-least|pble|pbge|pbeq) ")


def script(name: str, formulas: Iterable[z3.BoolRef], answer: str) -> str:
    formulas = list(formulas)
    body = _assertions(formulas)
    if _COUNTING.search(body):
        body = _assertions(_with_sums(formulas))
    head = f"; {FORMAT}\n; {printable(name)}\n(set-logic ALL)\n(set-info :status {answer})\n"
    return f"{head}{body}(check-sat)\n"


def _assertions(formulas: list[z3.BoolRef]) -> str:
    solver = z3.Solver()
    solver.add(formulas)
    return str(solver.to_smt2()).partition("(set-info :status unknown)\n")[2].removesuffix("(check-sat)\n")


def _with_sums(formulas: list[z3.BoolRef]) -> list[z3.BoolRef]:
    """Z3's counting constraints are not in the standard, so they are spelled out as sums."""
    whole = z3.And(formulas)
    pending, seen, counts = [whole], set(), []
    while pending:
        term = pending.pop()
        if term.get_id() in seen:
            continue
        seen.add(term.get_id())
        if z3.is_app(term) and (total := _as_sum(term)) is not None:
            counts.append((term, total))
        else:
            pending += term.children()
    # A sum may hold further counts, which the next pass finds.
    return _with_sums(z3.substitute(whole, *counts).children()) if counts else formulas


def _as_sum(term: z3.ExprRef) -> z3.BoolRef | None:
    kind = term.decl().kind()
    at_most, at_least = (z3.Z3_OP_PB_AT_MOST, z3.Z3_OP_PB_LE), (z3.Z3_OP_PB_AT_LEAST, z3.Z3_OP_PB_GE)
    if kind not in (*at_most, *at_least, z3.Z3_OP_PB_EQ):
        return None
    bound, *weights = term.decl().params()
    weighted = zip(term.children(), weights or [1] * term.num_args(), strict=True)
    parts = [z3.If(member, weight, 0) for member, weight in weighted]
    total = z3.Sum(parts) if len(parts) > 1 else parts[0]
    if kind in at_most:
        return total <= bound
    return total >= bound if kind in at_least else total == bound
