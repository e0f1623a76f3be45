"""Writes Z3's terms as standard SMT-LIB."""

import re
from collections.abc import Sequence
from dataclasses import replace

import z3

from malpy.smt.circuits import Fact
from malpy.smt.smtlib import applied, assertion, whole_file

_ABOUT = (
    "Unless the claim has variables of its own, `tokenN_r` and `tokenN_q` are a token's axial coordinates, "
    "and a leap goes from `leap_from` to `leap_to`. Stones come first, and then each seat's troop."
)
_WORD = re.compile(r'\|(?:\\.|[^|])*\||(?:"[^"]*")+|[()]|[^\s()]+')
_OF_WHOLE_NUMBERS = re.compile(
    r"[()*+<=>-]|<=|>=|=>|\d+|a!\d+|declare-fun|Int|Bool|let|true|false|not|and|or|xor|ite|distinct|div|mod"
)
_OF_NO_PARTS = {"and": "true", "or": "false"}
_COUNTING = {"at-most": "<=", "at-least": ">=", "pble": "<=", "pbge": ">=", "pbeq": "="}


def as_fact(formula: z3.BoolRef | bool | Fact, name: str, says: str) -> Fact:
    return formula if isinstance(formula, Fact) else Fact(name, says, z3.BoolSort().cast(formula))


def z3_script(title: str, facts: Sequence[Fact], answer: str) -> str:
    solver = z3.Solver()
    solver.add([fact.truth for fact in facts])
    declared = solver.to_smt2().partition("(set-info :status unknown)\n")[2].partition("(assert")[0]
    declared, texts = (
        declared.removesuffix("(check-sat)\n"),
        [_standard(fact.truth.sexpr()) for fact in facts],
    )
    facts = [replace(fact, name=f"{fact.name}.{number}") for number, fact in enumerate(facts, 1)]
    assertions = "".join(assertion(f.name, f.says, text) for f, text in zip(facts, texts, strict=True))
    return whole_file(title, [_ABOUT], facts, answer, _logic(declared, texts), declared + assertions)


def _logic(declared: str, texts: Sequence[str]) -> str:
    """A solver that is told that there are only whole numbers can be a hundred times quicker."""
    words = set(_WORD.findall(" ".join([declared, *texts]))) - set(
        re.findall(r"\(declare-fun (\S+)", declared)
    )
    return "QF_UFNIA" if all(map(_OF_WHOLE_NUMBERS.fullmatch, words)) else "ALL"


def _standard(text: str) -> str:
    """The text is rewritten from its innermost brackets out, which is far quicker than walking Z3's terms."""
    open_lists: list[list[str]] = [[]]
    for word in _WORD.findall(text):
        if word == "(":
            open_lists.append([])
        elif word == ")":
            operator, *parts = open_lists.pop()
            open_lists[-1].append(_standard_form(operator, parts))
        else:
            open_lists[-1].append(_OF_NO_PARTS.get(word, word) if open_lists[-1] else word)
    return _OF_NO_PARTS.get(open_lists[0][0], open_lists[0][0])


def _standard_form(operator: str, parts: list[str]) -> str:
    """The standard has no counting constraints, and no sum or `distinct` of one part."""
    if (indexed := operator.strip("()").split())[0] == "_" and indexed[1:] and indexed[1] in _COUNTING:
        bound, *weights = (re.sub(r"-(\d+)", r"(- \1)", number) for number in indexed[2:])
        weighted = zip(parts, weights or ["1"] * len(parts), strict=True)
        total = _standard_form("+", [applied("ite", [part, weight, "0"]) for part, weight in weighted])
        return applied(_COUNTING[indexed[1]], [total, bound])
    if len(parts) == 1 and operator in ("+", "*", "distinct"):
        return "true" if operator == "distinct" else parts[0]
    return applied(operator, parts)
