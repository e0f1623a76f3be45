"""A condition as a Z3 formula. The claim `conditions_mean_the_same_to_z3` ties this to `evaluation`."""

import operator
from functools import reduce
from typing import Any

import z3

from malpy.conditions.condition import Condition, Sort, Term
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.truths import Truth, both, every, formula, implies, negated, some
from malpy.smt.vocabulary import Vocabulary

_OPERATIONS = {"&": operator.and_, "|": operator.or_, "+": operator.add, "-": operator.sub}


def translated(condition: Condition, position: SymbolicPosition) -> z3.BoolRef:
    """With `next`, the formula has an unknown legal move in it, so it may be asserted but not negated."""
    if not condition.reads_next:
        return said_of(condition, Vocabulary(position))
    move = SymbolicMove.unknown(position)
    return formula(both(move.is_legal, said_of(condition, Vocabulary(position), Vocabulary(move.after))))


def said_of(condition: Condition, now: Any, following: Any = None) -> z3.BoolRef:
    """`now` has an attribute for each word, as `Vocabulary` does. `next` reads `following`."""
    return formula(_value(condition.term, now, following))


def _value(term: Term, now: Any, following: Any) -> Any:
    if term.operator == "next":
        return _value(term.operands[0], following, None)
    values = [_value(operand, now, following) for operand in term.operands]
    match term.operator:
        case "number":
            return term.number
        case "fields":
            return now.listed(term.fields)
        case "holding" | "escaped":
            return getattr(now, term.operator)(term.token)
        case "won" if term.token:
            return now.has_won(term.token)
        case "count" | "near":
            return getattr(now, term.operator)(*values)
        case "not":
            return negated(*values)
        case "and":
            return every(values)
        case "or":
            return some(values)
        case "implies":
            return implies(*values)
        case sign if sign in _OPERATIONS:
            return reduce(_OPERATIONS[sign], values)
        case sign if values:
            return _compared(sign, term.operands[0].sort, values[0], values[1], now)
    return getattr(now, term.operator)


def _compared(sign: str, sort: Sort, left: Any, right: Any, now: Any) -> Truth:
    def at_most(lesser: Any, greater: Any) -> Truth:
        return now.is_within(lesser, greater) if sort is Sort.SET else lesser - greater <= 0

    match sign:
        case "<=" | "in":
            return at_most(left, right)
        case ">=":
            return at_most(right, left)
        case "<":
            return negated(at_most(right, left))
        case ">":
            return negated(at_most(left, right))
    equal = both(at_most(left, right), at_most(right, left))
    return equal if sign == "==" else negated(equal)
