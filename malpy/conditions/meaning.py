"""What each sign of the language means, on values that are known and on those that are not."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from malpy.conditions import logic
from malpy.conditions.logic import are_equal, are_same, at_most, is_within
from malpy.conditions.term import Sort, Term

# Gives a term's value from a vocabulary: an object with an attribute for each word.
Meaning = Callable[[Any], Any]

SIGNS: dict[Sort, dict[str, Callable[[Any, Any], Any]]] = {
    Sort.SET: {
        "&": operator.and_,
        "|": operator.or_,
        "-": lambda fields, removed: fields & ~removed,
        "in": is_within,
        "==": are_same,
        "!=": lambda one, other: ~are_same(one, other),
    },
    Sort.NUMBER: {
        "+": operator.add,
        "-": operator.sub,
        "%": operator.mod,
        "==": are_equal,
        "!=": lambda one, other: ~are_equal(one, other),
        "<=": at_most,
        "<": lambda lesser, greater: ~at_most(greater, lesser),
        ">=": lambda greater, lesser: at_most(lesser, greater),
        ">": lambda greater, lesser: ~at_most(greater, lesser),
    },
}


def meaning_of(term: Term) -> Meaning:
    """The tree is walked once, here, since a clause is judged many thousand times."""
    parts = [meaning_of(operand) for operand in term.operands]
    match term.operator:
        case "number":
            return lambda _: term.number
        case "fields":
            listed = sum(field.bit for field in term.fields)
            return lambda _: listed
        case "next":
            return lambda words: parts[0](words.following)
        case "count":
            return lambda words: logic.count(parts[0](words))
        case "near":
            return lambda words: logic.near(parts[0](words), words.outline)
        case "held":
            return lambda words: words.held(parts[0](words), term.token)
        case "not":
            return lambda words: ~parts[0](words)
        case "and":
            return _joined(operator.and_, parts, settled=logic.FALSE)
        case "or":
            return _joined(operator.or_, parts, settled=logic.TRUE)
        case "implies":
            return lambda words: ~logic.given(parts[0](words), lambda: ~parts[1](words))
        case sign if parts:
            return _joined(SIGNS[term.operands[0].sort][sign], parts)
        case "holding" | "escaped" | "won" | "champion" | "bananas" | "seat_of":
            return operator.methodcaller(term.operator, term.token)
    return operator.attrgetter(term.operator)


def _joined(sign: Callable[[Any, Any], Any], parts: Sequence[Meaning], settled: int | None = None) -> Meaning:
    """From left to right. Once the value is `settled`, no later part could change it."""
    first, *later = parts

    def value(words: Any) -> Any:
        so_far = first(words)
        for part in later:
            if so_far is settled:
                break
            so_far = sign(so_far, part(words))
        return so_far

    return value
