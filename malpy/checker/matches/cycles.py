"""From some round on, a condition cannot tell a round's number from that of a round a fixed number later."""

from math import lcm

from malpy.board.tokens import COLOURS
from malpy.checker.matches.residuals import span_of, word_of
from malpy.conditions.bounds import Span, ends
from malpy.conditions.condition import Condition
from malpy.conditions.logic import Number
from malpy.conditions.term import Sort, Term
from malpy.model.rules import Rules

# A number as a multiple of the round's number, and a rest that has bounds.
Line = tuple[int, Number]


class RoundCycle:
    """After round `settled`, each comparison with the round's number has its final answer, and the remainders
    come round every `period` rounds.
    """

    def __init__(self, condition: Condition, rules: Rules) -> None:
        self._rules = rules
        # The crazy pass goes to the left and to the right by turns.
        self.settled, self.period = 0, 2 if rules.crazy and condition.sees_placement else 1
        for term in condition.term.parts():
            if term.operator == "held":
                self._compare(self._line(term.operands[0]), (0, Span(1, len(COLOURS))))
            elif term.sort is Sort.TEST and len(term.operands) == 2 and term.operands[0].sort is Sort.NUMBER:
                self._compare(*map(self._line, term.operands))

    def first_like(self, number: int) -> int:
        """The first round that the condition cannot tell from this one."""
        return min(number, self.settled + 1 + (number - self.settled - 1) % self.period)

    def _line(self, term: Term) -> Line:
        if term.operator == "number":
            return 0, term.number
        if term.operator == "round":
            return 1, Span(0, 1)  # under `next` it may be one more
        if word := word_of(term):
            return 0, span_of(word, self._rules)
        (slope, rest), *others = map(self._line, term.operands)
        for its_slope, its_rest in others:
            if term.operator == "%":
                self.period = lcm(self.period, its_rest) if slope else self.period
                slope, rest = 0, Span(0, its_rest - 1)
            elif term.operator == "+":
                slope, rest = slope + its_slope, rest + its_rest
            else:
                slope, rest = slope - its_slope, rest - its_rest
        return slope, rest

    def _compare(self, one: Line, other: Line) -> None:
        if slope := one[0] - other[0]:
            least, most = ends(one[1] - other[1])
            self.settled = max(self.settled, (-least if slope > 0 else most) // abs(slope))
