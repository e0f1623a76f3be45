"""What is left of a condition once some of its words are known, such as the round's number and the score."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from malpy.board.tokens import COLOURS, Token
from malpy.conditions import logic
from malpy.conditions.bounds import MAYBE, Between, Span
from malpy.conditions.condition import Condition
from malpy.conditions.meaning import meaning_of
from malpy.conditions.term import Sort, Term
from malpy.model import moving
from malpy.model.position import Position, usual_seats
from malpy.model.rules import Rules
from malpy.model.vocabulary import Vocabulary

_ENDLESS = 10**30
_CONSTANTS = ("number", "fields", "board", "rim", "start")
_ZERO = Term(Sort.NUMBER, "number")
YES, NO = Term(Sort.TEST, "==", (_ZERO, _ZERO)), Term(Sort.TEST, "!=", (_ZERO, _ZERO))


class LanguageWord(NamedTuple):
    """A word of the language, with its colour if it has one. `count(red)` is one too: `count holding`."""

    name: str
    token: Token | None = None


# Gives a word's value, or None if that is not known. The value of `held` is a number for each seat.
Facts = Callable[[LanguageWord], Any]


def nothing_known(_: LanguageWord) -> None:
    return None


class Residual:
    """Equal residuals of one condition are one object, which remembers what facts have made of it."""

    def __init__(self, term: Term, rules: Rules, family: dict[Term, "Residual"] | None = None) -> None:
        self.term, self.rules, self.is_false = term, rules, term == NO
        self.colours = frozenset(part.token for part in term.parts() if part.token in COLOURS)
        self._words = tuple(dict.fromkeys(_words_in(term, is_next=False)))
        self._names = {part.operator for part in term.parts()}
        self.reads_score = self.uses("bananas", "champion")
        self._family = {} if family is None else family
        self._narrowed: dict[tuple[object, ...], Residual] = {}

    def uses(self, *names: str) -> bool:
        return not self._names.isdisjoint(names)

    def given(self, now: Facts, then: Facts = nothing_known) -> "Residual":
        """`then` is what is known of the moment that `next` speaks of."""
        values = tuple((then if is_next else now)(word) for word, is_next in self._words)
        if values not in self._narrowed:
            term, _ = _Folding(self.rules, dict(zip(self._words, values, strict=True))).of(self.term, False)
            if term not in self._family:
                self._family[term] = Residual(term, self.rules, self._family)
            self._narrowed[values] = self._family[term]
        return self._narrowed[values]

    @cached_property
    def condition(self) -> Condition:
        return as_condition(self.term)


def as_condition(*tests: Term) -> Condition:
    """That all the tests hold."""
    term = joined("and", tests)
    return Condition(_written(term, is_operand=False), term)


def span_of(word: LanguageWord, rules: Rules) -> Span:
    """The least and the most that a number can be in any match."""
    troop = max(map(rules.troop, rules.player_counts), default=0)
    placed = max(map(rules.monkeys_placed, rules.player_counts), default=0)
    most = {"round": _ENDLESS, "bananas": rules.bananas, "escapes": placed, "count monkeys": placed}
    most |= dict.fromkeys(("players", "turn", "seat_of"), len(COLOURS)) | {"escaped": troop, "held": troop}
    most |= {"count last_origin": 1, "count last_landing": 1}
    if word.name == "count holding" and word.token is not Token.STONE:
        return Span(0, rules.greys if word.token is Token.GREY else troop)
    return Span(0, most.get(word.name, len(rules.layout.fields)))


def word_of(term: Term) -> LanguageWord | None:
    """None for a term that is worked out from its parts, or that is a constant."""
    if term.operator == "count":
        counted = term.operands[0]
        return LanguageWord(f"count {counted.operator}", counted.token)
    is_word = term.operator == "held" or not (term.operands or term.operator in _CONSTANTS)
    return LanguageWord(term.operator, term.token) if is_word else None


def _words_in(term: Term, *, is_next: bool) -> Iterator[tuple[LanguageWord, bool]]:
    if word := word_of(term):
        yield word, is_next
    for operand in term.operands:
        yield from _words_in(operand, is_next=is_next or term.operator == "next")


class _Folding:
    """Works a term out on bounds, and puts a constant in place of each part that they settle."""

    def __init__(self, rules: Rules, known: Mapping[tuple[LanguageWord, bool], Any]) -> None:
        self.rules, self.known, self.outline = rules, known, rules.layout.outline
        self._bare = Vocabulary(moving.referee_of(Position(rules.layout.bare_board(), usual_seats(2)), rules))

    def of(self, term: Term, is_next: bool) -> tuple[Term, Any]:
        if term.operator in _CONSTANTS:
            return term, meaning_of(term)(self._bare)
        folded = [self.of(operand, is_next or term.operator == "next") for operand in term.operands]
        value = self._value(term, [value for _, value in folded], is_next)
        if isinstance(value, int):
            return self._constant(term.sort, value), value
        operands = [operand for operand, _ in folded]
        if term.operator in ("and", "or"):
            return joined(term.operator, operands), value
        if term.operator == "implies" and operands[0] == YES:
            return operands[1], value
        return replace(term, operands=tuple(operands)), value

    def _value(self, term: Term, values: list[Any], is_next: bool) -> Any:
        word = word_of(term)
        if word is None or (term.operator == "count" and isinstance(values[0], int)):
            # A term `number` means just what it holds, so it can stand for any operand.
            operands = tuple(Term(term.operands[0].sort, "number", number=value) for value in values)
            return meaning_of(Term(term.sort, term.operator, operands))(self._bare)
        known = self.known[word, is_next]
        if word.name == "held" and known is not None and (isinstance(values[0], int) or not any(known)):
            return known[values[0] - 1] if any(known) and 1 <= values[0] <= len(known) else 0
        if isinstance(known, int):
            return known
        if term.sort is Sort.NUMBER:
            return span_of(word, self.rules)
        return MAYBE if term.sort is Sort.TEST else Between(logic.NOWHERE, self.outline.everywhere)

    def _constant(self, sort: Sort, value: int) -> Term:
        if sort is Sort.SET:
            return Term(sort, "fields", fields=frozenset(self.outline.fields_in(value)))
        return Term(sort, "number", number=value) if sort is Sort.NUMBER else YES if value else NO


def joined(operator: str, tests: Sequence[Term]) -> Term:
    """By `and` or by `or`, less the constants that this makes needless."""
    neutral, deciding = (YES, NO) if operator == "and" else (NO, YES)
    left = (deciding,) if deciding in tests else tuple(test for test in tests if test != neutral)
    return Term(Sort.TEST, operator, left) if len(left) > 1 else next(iter(left), neutral)


def _written(term: Term, *, is_operand: bool = True) -> str:
    """As a user would type it, so that a certificate can name its question."""
    colour = [term.token.name.lower()] if term.token else []
    match term.operator:
        case "number":
            return str(term.number)
        case "fields":
            return "{" + ", ".join(map(str, sorted(term.fields))) + "}"
        case "holding":
            return colour[0]
        case "not":
            text = f"not {_written(term.operands[0])}"
        case name if len(term.operands) < 2:
            inside = [*(_written(operand, is_operand=False) for operand in term.operands), *colour]
            return f"{name}({', '.join(inside)})" if inside else name
        case sign:
            text = f" {sign} ".join(map(_written, term.operands))
    return f"({text})" if is_operand else text
