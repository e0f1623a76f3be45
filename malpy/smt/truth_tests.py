"""Keeps Python from deciding what only the solver can.

Z3 answers `bool(a == b)` by comparing the two terms as text, so `not greys == 1` is plain True before any
solver has seen it, and would be "proved". `greys in {1, 2}` is plain False in the same way.
"""

import dis
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import z3

from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

_MEMBERSHIP_TEST = dis.opmap["CONTAINS_OP"]


@contextmanager
def refusing_truth_tests(*, keys_too: bool = False) -> Iterator[None]:
    """Within it, a truth test of a symbolic term is an `InputError`, even if the code at fault catches it.

    With `keys_too`, so is any use of a term in a set or as a dictionary's key, not only `in`.
    """
    slips: list[InputError] = []
    truth, hashed = z3.AstRef.__bool__, z3.AstRef.__hash__
    hashers = {kind: kind.__hash__ for kind in (z3.AstRef, z3.ExprRef)}

    def refusal(key: str, term: z3.ExprRef) -> InputError:
        slips.append(InputError(message(key, term=excerpt(" ".join(str(term).split())))))
        return slips[-1]

    def guarded_truth(term: z3.AstRef) -> bool:
        if _is_symbolic(term, sys._getframe(1)):
            raise refusal("claims.truth_test", term)
        return bool(truth(term))

    def guarded_hash(term: z3.AstRef) -> int:
        caller = sys._getframe(1)
        is_a_test = caller.f_code.co_code[caller.f_lasti] == _MEMBERSHIP_TEST
        if (keys_too or is_a_test) and _is_symbolic(term, caller):
            raise refusal("claims.term_as_key", term)
        return int(hashed(term))

    z3.AstRef.__bool__ = guarded_truth
    for kind in hashers:
        kind.__hash__ = guarded_hash
    try:
        yield
    finally:
        z3.AstRef.__bool__ = truth
        for kind, original in hashers.items():
            kind.__hash__ = original
    if slips:
        raise slips[0]


def _is_symbolic(term: z3.AstRef, caller: FrameType) -> bool:
    """Z3's own code knows what it does; and values, as read from a counterexample, compare rightly."""
    if caller.f_globals.get("__name__") in ("z3.z3", "z3.z3printer", __name__):
        return False
    if not isinstance(term, z3.ExprRef):
        return False
    return not all(map(_is_value, term.children() if z3.is_eq(term) else [term]))


def _is_value(term: z3.ExprRef) -> bool:
    tests = (z3.is_true, z3.is_false, z3.is_int_value, z3.is_rational_value, z3.is_bv_value)
    return any(test(term) for test in tests)
