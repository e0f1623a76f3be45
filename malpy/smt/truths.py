"""Logic on values that are either known, as a `bool`, or a Z3 formula. Known parts are folded away."""

import ctypes
from collections.abc import Iterable
from typing import TypeAlias

import z3

from malpy.smt.terms import all_of, any_of, constant

Truth: TypeAlias = bool | z3.BoolRef


def formula(truth: Truth) -> z3.BoolRef:
    return constant(truth) if isinstance(truth, bool) else truth


def every(truths: Iterable[Truth]) -> Truth:
    open_parts = []
    for truth in truths:
        if truth is False:
            return False
        if truth is not True:
            open_parts.append(truth)
    return all_of(open_parts) if open_parts else True


def some(truths: Iterable[Truth]) -> Truth:
    open_parts = []
    for truth in truths:
        if truth is True:
            return True
        if truth is not False:
            open_parts.append(truth)
    return any_of(open_parts) if open_parts else False


def both(*truths: Truth) -> Truth:
    return every(truths)


def either(*truths: Truth) -> Truth:
    return some(truths)


def negated(truth: Truth) -> Truth:
    if isinstance(truth, bool):
        return not truth
    return z3.BoolRef(z3.Z3_mk_not(truth.ctx_ref(), truth.ast), truth.ctx)


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return either(negated(premise), conclusion)


def alike(one: Truth, other: Truth) -> Truth:
    if isinstance(one, bool) or isinstance(other, bool):
        return both(implies(one, other), implies(other, one))
    return one.eq(other) or z3.BoolRef(z3.Z3_mk_eq(one.ctx_ref(), one.ast, other.ast), one.ctx)


def sum_at_most(weighted: Iterable[tuple[Truth, int]], most: int) -> Truth:
    """Whether the weights of the true ones add up to no more than `most`."""
    positive = []
    for truth, weight in weighted:
        if weight < 0:  # the same as always adding it, and taking it away again when false
            truth, weight, most = negated(truth), -weight, most - weight
        if isinstance(truth, bool):
            most -= weight * truth
        elif weight:
            positive.append((truth, weight))
    # Deciding the ends here also keeps every number within the 32 bits that Z3 takes.
    if most < 0 or most >= sum(weight for _, weight in positive):
        return most >= 0
    # Z3's own `PbLe` spends most of its time checking sorts.
    size, context = len(positive), positive[0][0].ctx
    truths = (z3.Ast * size)(*(truth.ast for truth, _ in positive))
    weights = (ctypes.c_int * size)(*(weight for _, weight in positive))
    return z3.BoolRef(z3.Z3_mk_pble(context.ref(), size, truths, weights, most), context)


def at_most(truths: Iterable[Truth], most: int) -> Truth:
    return sum_at_most(((truth, 1) for truth in truths), most)


def at_least(truths: Iterable[Truth], fewest: int) -> Truth:
    return sum_at_most(((truth, -1) for truth in truths), -fewest)


def exactly(truths: Iterable[Truth], number: int) -> Truth:
    counted = list(truths)
    return both(at_least(counted, number), at_most(counted, number))


def is_true_in(model: z3.ModelRef, truth: Truth) -> bool:
    if isinstance(truth, bool):
        return truth
    context, value = truth.ctx_ref(), (z3.Ast * 1)()
    z3.Z3_model_eval(context, model.model, truth.ast, True, value)
    return bool(z3.Z3_get_bool_value(context, value[0]) == z3.Z3_L_TRUE)
