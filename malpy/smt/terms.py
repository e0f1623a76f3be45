"""Builds formulas through Z3's C interface. Its Python layer spends most of its time checking sorts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import z3

from malpy.conditions.logic import Truth
from malpy.smt.circuits import All, Any, AtLeast, Bit, Not, parts_first


@lru_cache(maxsize=4096, typed=True)  # typed, or True would be taken for 1
def constant(value: int) -> z3.ExprRef:
    return z3.BoolVal(value) if isinstance(value, bool) else z3.IntVal(value)


def as_term(value: z3.ExprRef | int) -> z3.ExprRef:
    return constant(value) if isinstance(value, int) else value


def all_of(formulas: Iterable[z3.BoolRef]) -> z3.BoolRef:
    parts = list(formulas) or [constant(True)]
    if len(parts) == 1:
        return parts[0]
    return z3.BoolRef(z3.Z3_mk_and(parts[0].ctx_ref(), len(parts), _array(parts)), parts[0].ctx)


def any_of(formulas: Iterable[z3.BoolRef]) -> z3.BoolRef:
    parts = list(formulas) or [constant(False)]
    if len(parts) == 1:
        return parts[0]
    return z3.BoolRef(z3.Z3_mk_or(parts[0].ctx_ref(), len(parts), _array(parts)), parts[0].ctx)


def negated(formula: z3.BoolRef) -> z3.BoolRef:
    return z3.BoolRef(z3.Z3_mk_not(formula.ctx_ref(), formula.ast), formula.ctx)


def equal(one: z3.ExprRef | int, other: z3.ExprRef | int) -> z3.BoolRef:
    left, right = as_term(one), as_term(other)
    return z3.BoolRef(z3.Z3_mk_eq(left.ctx_ref(), left.ast, right.ast), left.ctx)


def count(conditions: Iterable[z3.BoolRef]) -> z3.ArithRef:
    """How many of them are true."""
    one, nought = constant(1), constant(0)
    parts = [
        z3.ArithRef(z3.Z3_mk_ite(one.ctx_ref(), condition.ast, one.ast, nought.ast), one.ctx)
        for condition in conditions
    ] or [nought]
    if len(parts) == 1:
        return parts[0]
    return z3.ArithRef(z3.Z3_mk_add(one.ctx_ref(), len(parts), _array(parts)), one.ctx)


def replaced(
    formula: z3.BoolRef, terms: Sequence[z3.ExprRef], values: Iterable[z3.ExprRef | int]
) -> z3.BoolRef:
    """The formula with each term replaced by its value."""
    new = [as_term(value) for _, value in zip(terms, values, strict=True)]
    made = z3.Z3_substitute(formula.ctx_ref(), formula.ast, len(terms), _array(terms), _array(new))
    return z3.BoolRef(made, formula.ctx)


def filled_in(
    formula: z3.BoolRef, terms: Sequence[z3.ExprRef], values: Iterable[z3.ExprRef | int]
) -> z3.BoolRef:
    """As `replaced`, and simplified."""
    return z3.simplify(replaced(formula, terms, values))


class Formula(Bit):
    """A formula of Z3, as a truth that the skeleton and the condition language can work with."""

    __slots__ = ("formula",)

    def __init__(self, formula: z3.BoolRef) -> None:
        self.parts, self.formula = (), formula


def as_formula(truth: Truth) -> z3.BoolRef:
    """For a circuit that has `Formula`s in place of variables."""
    if isinstance(truth, int):
        return constant(bool(truth))
    made: dict[int, z3.BoolRef] = {}
    for bit in parts_first(truth, made):
        parts = [made[id(part)] for part in bit.parts]
        match bit:
            case Formula():
                made[id(bit)] = bit.formula
            case Not():
                made[id(bit)] = negated(parts[0])
            case All():
                made[id(bit)] = all_of(parts)
            case Any():
                made[id(bit)] = any_of(parts)
            case AtLeast():
                made[id(bit)] = count(parts) >= bit.number
    return made[id(truth)]


def _array(terms: Sequence[z3.ExprRef]) -> object:
    return (z3.Ast * len(terms))(*(term.ast for term in terms))
