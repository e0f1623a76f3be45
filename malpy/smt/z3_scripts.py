"""Writes Z3's terms as standard SMT-LIB. What has been `described` gets its name and its comment."""

import re
from collections import Counter
from collections.abc import Iterable

import z3

from malpy.smt.smtlib import assertion, comment, symbol, whole_file
from malpy.smt.terms import DESCRIPTIONS, replaced

_ABOUT = (
    "Unless the claim has variables of its own, `tokenN_r` and `tokenN_q` are a token's axial coordinates, "
    "and a leap goes from `leap_from` to `leap_to`. Stones come first, and then each seat's troop."
)
_PLACEHOLDER = re.compile(r"described!(\d+)")
_OF_SEVERAL = ("and", "or", "distinct", "+", "*")
_COUNTING = ("at-most", "at-least", "pble", "pbge", "pbeq")


def z3_script(title: str, formulas: Iterable[z3.BoolRef], answer: str) -> str:
    formulas = [z3.BoolSort().cast(formula) for formula in formulas]
    solver, writer = z3.Solver(), _TermWriter()
    solver.add(formulas)
    declarations = solver.to_smt2().partition("(set-info :status unknown)\n")[2].partition("(assert")[0]
    body = declarations.removesuffix("(check-sat)\n") + "".join(map(writer.asserted, formulas))
    return whole_file(title, [_ABOUT], answer, "ALL", body)


class _TermWriter:
    def __init__(self) -> None:
        self._placeholders = {key: z3.Bool(f"described!{key}") for key in DESCRIPTIONS}
        self._names: dict[int, str] = {}
        self._taken: Counter[str] = Counter()
        self._definitions = ""

    def asserted(self, formula: z3.BoolRef) -> str:
        is_denial = z3.is_not(formula)
        unknown = (
            (formula, "conclusion", "what is to be shown.")
            if is_denial
            else (formula, "premise", "A premise.")
        )
        _, name, says = DESCRIPTIONS.get((formula.arg(0) if is_denial else formula).get_id(), unknown)
        self._definitions = ""
        text = self._text(formula)
        name, says = (
            (f"deny_{name}", f"Suppose that this fails: {says}") if is_denial else (f"assume_{name}", says)
        )
        return self._definitions + assertion(self._numbered(name), says, text)

    def _numbered(self, name: str) -> str:
        self._taken[name] += 1
        return f"{name}.{self._taken[name]}"

    def _text(self, formula: z3.BoolRef, but_for: int = -1) -> str:
        keys = [key for key in self._placeholders if key != but_for]
        formula = replaced(formula, [DESCRIPTIONS[key][0] for key in keys], map(self._placeholders.get, keys))
        text = formula.sexpr() if _is_standard(formula.sexpr()) else _standard([formula])[0].sexpr()
        return _PLACEHOLDER.sub(lambda found: self._defined(int(found[1])), text)

    def _defined(self, key: int) -> str:
        if key not in self._names:
            formula, name, says = DESCRIPTIONS[key]
            text, self._names[key] = self._text(formula, key), symbol(self._numbered(name))
            self._definitions += f"\n{comment(says)}(define-fun {self._names[key]} () Bool {text})\n"
        return self._names[key]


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
