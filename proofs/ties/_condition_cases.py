"""Conditions that put each sign of the language through every combination of operands."""

from collections.abc import Callable, Iterator
from itertools import product

from malpy.conditions.reading import TOKENS
from malpy.model.rules import Rules

# The smallest kind of board on which the rim, the start fields and the free fields all differ.
DRAWING = """
 s s .
s s s .
 @ s
"""
POSITION = "rx./y.r./@b players=3 turn=2"

_FIXED_SETS = ("monkeys", "taken", "free", "board", "rim", "start", "{}", *TOKENS)
# One of each sort that a translation treats in its own way.
_OPERANDS = ("red", "{a1, a3, b1, b2, c1}", "next(free)")
_COLOURS = tuple(name for name in TOKENS if name not in ("grey", "stone"))
_NUMBERS = ("1", "count(red)", "next(turn)")


def cases(rules: Rules, is_true: Callable[[str], bool]) -> Iterator[str]:
    """`is_true` is the evaluator. It says which fields and which number each term should come to."""

    def pinned_number(number: str) -> str:
        return next(text for n in range(-9, 20) if is_true(text := f"{number} == {n}"))

    joined = (f"({one} {sign} {other})" for one, sign, other in product(_OPERANDS, "&|-", _OPERANDS))
    near = (f"near({each})" for each in (*_OPERANDS, "b2", "a3"))
    for members in (*_FIXED_SETS, *joined, *near):
        listed = ", ".join(str(field) for field in rules.layout.fields if is_true(f"{field} in {members}"))
        yield f"{members} == {{{listed}}} and {pinned_number(f'count({members})')}"
    for one, sign, other in product(_OPERANDS, ("in", "==", "!="), _OPERANDS):
        yield f"{one} {sign} {one} | {other}" if sign != "in" else f"{one} in {other}"
    for number in ("players", "turn", "escapes", *(f"escaped({colour})" for colour in _COLOURS)):
        yield pinned_number(number)
    for one, sign, other in product(_NUMBERS, "+-", _NUMBERS):
        yield pinned_number(f"{one} {sign} {other}")
    for sign, other in product(("==", "!=", "<", "<=", ">", ">="), "0123"):
        yield f"count(red) {sign} {other}"
    for one, word, other in product(
        ("a1 in red", "not a1 in red"), ("and", "or", "implies"), ("turn == 2", "turn == 1")
    ):
        yield f"{one} {word} {other}"
