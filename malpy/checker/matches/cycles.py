"""From some round on, a condition cannot tell a round's number from that of a round a fixed number later."""

from math import lcm
from typing import NamedTuple

from malpy.board.tokens import COLOURS
from malpy.checker.matches.residuals import bounds_of, word_of
from malpy.conditions.condition import Condition
from malpy.conditions.term import Sort, Term
from malpy.model.rules import Rules


class _Linear(NamedTuple):
    """A number that is `slope` times the round's number, plus something from `least` to `most`."""

    slope: int
    least: int
    most: int

    def plus(self, other: "_Linear") -> "_Linear":
        return _Linear(self.slope + other.slope, self.least + other.least, self.most + other.most)

    def minus(self, other: "_Linear") -> "_Linear":
        return self.plus(_Linear(-other.slope, -other.most, -other.least))


class RoundCycle:
    """After round `settled`, each comparison with the round's number has its final answer, and the remainders
    come round every `period` rounds.
    """

    def __init__(self, condition: Condition, rules: Rules) -> None:
        self._rules = rules
        # The crazy pass goes to the left and to the right by turns.
        self.settled, self.period = 0, 2 if rules.crazy and condition.sees_placement else 1
        self._line(condition.term)

    def first_like(self, number: int) -> int:
        """The first round that the condition cannot tell from this one."""
        return (
            number if number <= self.settled else self.settled + 1 + (number - self.settled - 1) % self.period
        )

    def _line(self, term: Term) -> _Linear:
        """Of a number. Every term is gone through, for the comparisons and remainders inside it."""
        lines = [self._line(operand) for operand in term.operands]
        if term.sort is not Sort.NUMBER:
            if len(lines) == 2 and term.operands[0].sort is Sort.NUMBER:
                self._compare(*lines)
            return _Linear(0, 0, 0)
        match term.operator:
            case "number":
                return _Linear(0, term.number, term.number)
            case "round":
                return _Linear(1, 0, 1)  # under `next` it may be one more
            case "held":
                self._compare(lines[0], _Linear(0, 1, len(COLOURS)))
        if word := word_of(term):
            return _Linear(0, *bounds_of(word, self._rules))
        line, *others = lines
        for other in others:
            if term.operator == "%":
                self.period = lcm(self.period, other.most) if line.slope else self.period
                line = _Linear(0, 0, other.most - 1)
            else:
                line = line.plus(other) if term.operator == "+" else line.minus(other)
        return line

    def _compare(self, one: _Linear, other: _Linear) -> None:
        slope, least, most = one.minus(other)
        if slope:
            self.settled = max(self.settled, (-least if slope > 0 else most) // abs(slope))
