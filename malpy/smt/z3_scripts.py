"""Writes an obligation as standard SMT-LIB, which any solver can read."""

import re
from collections.abc import Iterable

import z3

from malpy.support import formats
from malpy.support.messages import printable

_OF_SEVERAL = ("and", "or", "distinct", "+", "*")
_COUNTING = ("at-most", "at-least", "pble", "pbge", "pbeq")


def z3_script(name: str, formulas: Iterable[z3.BoolRef], answer: str) -> str:
    formulas = [z3.BoolSort().cast(formula) for formula in formulas]
    if not _is_standard(body := _assertions(formulas)):
        body = _assertions(_standard(formulas))
    head = (
        f"; {formats.OBLIGATION.stamp}\n; {printable(name)}\n(set-logic ALL)\n(set-info :status {answer})\n"
    )
    return f"{head}{body}(check-sat)\n"


def _assertions(formulas: list[z3.BoolRef]) -> str:
    solver = z3.Solver()
    solver.add(formulas)
    return str(solver.to_smt2()).partition("(set-info :status unknown)\n")[2].removesuffix("(check-sat)\n")


def _is_standard(text: str) -> bool:
    """Read off the text, which is many times quicker than walking Z3's terms."""
    open_lists: list[list[str]] = [[]]
    for word in re.findall(r'\|[^|]*\||"[^"]*"|[()]|[^\s()]+', text):
        if word == "(":
            open_lists.append([])
        elif word == ")" and len(open_lists) > 1:
            closed = open_lists.pop()
            if closed and closed[0] in _OF_SEVERAL and len(closed) < 3:
                return False
            open_lists[-1].append("")
        elif word in _COUNTING or (word in _OF_SEVERAL and open_lists[-1]):
            return False
        else:
            open_lists[-1].append(word)
    return True


def _standard(formulas: list[z3.BoolRef]) -> list[z3.BoolRef]:
    """The standard has no counting constraints, and no `and`, `or` or sum of fewer than two parts."""
    pending, seen, changes = list(formulas), set(), []
    while pending:
        term = pending.pop()
        if term.get_id() in seen:
            continue
        seen.add(term.get_id())
        if z3.is_app(term) and (plainer := _spelled_out(term)) is not None:
            changes.append((term, plainer))
        else:
            pending += term.children()
    # What was spelled out may hold more of the same, which the next pass finds.
    return _standard([z3.substitute(formula, *changes) for formula in formulas]) if changes else formulas


def _spelled_out(term: z3.ExprRef) -> z3.ExprRef | None:
    kind, size = term.decl().kind(), term.num_args()
    if size < 2 and kind == z3.Z3_OP_DISTINCT:
        return z3.BoolVal(True)
    if size < 2 and kind in (z3.Z3_OP_AND, z3.Z3_OP_OR, z3.Z3_OP_ADD, z3.Z3_OP_MUL):
        return term.arg(0) if size else z3.BoolVal(kind == z3.Z3_OP_AND)
    return _as_sum(term)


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
