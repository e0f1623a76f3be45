"""Builds formulas through Z3's C interface. Its Python layer spends most of its time checking sorts."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import z3

from malpy.conditions.logic import Truth
from malpy.smt.circuits import AtLeast, Bit, Not, Variable, parts_first


class SolverModel(z3.ModelRef):  # type: ignore[misc]
    """Values that satisfy a formula. Z3's own is false when it is empty, which would read as "proved"."""

    def __init__(self, model: z3.ModelRef) -> None:
        super().__init__(model.model, model.ctx)

    def __bool__(self) -> bool:
        return True


@lru_cache(maxsize=4096, typed=True)  # typed, or True would be taken for 1
def constant(value: int) -> z3.ExprRef:
    return z3.BoolVal(value) if isinstance(value, bool) else z3.IntVal(value)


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


def count(conditions: Iterable[z3.BoolRef]) -> z3.ArithRef:
    """How many of them are true."""
    parts = [z3.If(condition, constant(1), constant(0)) for condition in conditions] or [constant(0)]
    return z3.Sum(parts) if len(parts) > 1 else parts[0]


def replaced(
    formula: z3.BoolRef, terms: Sequence[z3.ExprRef], values: Iterable[z3.ExprRef | int]
) -> z3.BoolRef:
    """The formula with each term replaced by its value."""
    pairs = zip(terms, values, strict=True)
    new = [constant(value) if isinstance(value, int) else value for _, value in pairs]
    made = z3.Z3_substitute(formula.ctx_ref(), formula.ast, len(terms), _array(terms), _array(new))
    return z3.BoolRef(made, formula.ctx)


def filled_in(
    formula: z3.BoolRef, terms: Sequence[z3.ExprRef], values: Iterable[z3.ExprRef | int]
) -> z3.BoolRef:
    """As `replaced`, and simplified."""
    return z3.simplify(replaced(formula, terms, values))


# For a formula's id: the formula, and its name and its comment in an exported file.
DESCRIPTIONS: dict[int, tuple[z3.BoolRef, str, str]] = {}


def described(name: str, says: str, formula: z3.BoolRef) -> z3.BoolRef:
    if z3.is_app(formula) and formula.num_args():
        DESCRIPTIONS.setdefault(formula.get_id(), (formula, name, says))
    return formula


def is_true_in(model: z3.ModelRef, formula: z3.BoolRef) -> bool:
    return bool(z3.is_true(model.eval(formula, model_completion=True)))


class Formula(Bit):
    """A formula of Z3, as a part of a circuit."""

    __slots__ = ("formula",)

    def __init__(self, formula: z3.BoolRef) -> None:
        self.parts, self.formula = (), formula


def as_formula(truth: Truth) -> z3.BoolRef:
    """A circuit's variable becomes Z3's Boolean of the same name."""
    if isinstance(truth, int):
        return constant(bool(truth))
    made: dict[int, z3.BoolRef] = {}
    for bit in parts_first(truth, made):
        parts = [made[id(part)] for part in bit.parts]
        if isinstance(bit, Formula | Variable):
            made[id(bit)] = bit.formula if isinstance(bit, Formula) else z3.Bool(bit.name)
        elif isinstance(bit, AtLeast):
            made[id(bit)] = z3.AtLeast(*parts, bit.number)
        else:
            made[id(bit)] = negated(parts[0]) if isinstance(bit, Not) else all_of(parts)
    return made[id(truth)]


def _array(terms: Sequence[z3.ExprRef]) -> object:
    return (z3.Ast * len(terms))(*(term.ast for term in terms))
