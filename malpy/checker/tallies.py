"""The words of the condition language again, with every count as a variable of its own.

A solver that sees only a Boolean for each field takes ages to find that 12 tokens leave 24 fields free.
Here each kind of token has one number, other counts are written in terms of those wherever that is
possible, and the obvious bounds are stated wherever it is not.
"""

import ctypes
import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

import z3

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.smt.moves import SymbolicMove
from malpy.smt.positions import SymbolicPosition
from malpy.smt.truths import Truth, alike, at_most, both, formula, implies, negated, some
from malpy.smt.vocabulary import Members, Tally, Vocabulary

# What may stand on a field. None is nothing.
Kinds = frozenset[Token | None]
_NO_KINDS: Kinds = frozenset()
_MOST_ROWS = 12  # a longer sum would take too long to spell out value by value


def adds_up(these: Iterable[Truth], those: Iterable[Truth]) -> z3.BoolRef:
    """That as many of these are true as of those."""
    right = [formula(negated(truth)) for truth in those]
    terms: list[z3.BoolRef] = [*map(formula, these), *right]
    if not terms:
        return formula(True)
    asts, ones = (
        (z3.Ast * len(terms))(*(t.as_ast() for t in terms)),
        (ctypes.c_int * len(terms))(*[1] * len(terms)),
    )
    return z3.BoolRef(z3.Z3_mk_pbeq(terms[0].ctx_ref(), len(terms), asts, ones, len(right)), terms[0].ctx)


@dataclass(frozen=True, eq=False)
class OrderedTally(Tally):
    """A sum of numbers, each a row of truths with the true ones first. `weighted` is not used.

    Knowing the order, a solver can try a comparison value by value, and need not try it bit by bit.
    """

    rows: tuple[tuple[Truth, ...], ...] = ()
    offset: int = 0

    @staticmethod
    def of(number: Tally | int) -> "OrderedTally":
        if isinstance(number, int):
            return OrderedTally((), (), number)
        if isinstance(number, OrderedTally):
            return number
        rows = tuple(
            (truth if weight > 0 else negated(truth),) * abs(weight) for truth, weight in number.weighted
        )
        return OrderedTally((), rows, sum(min(0, weight) for _, weight in number.weighted))

    def __add__(self, other: Tally | int) -> Tally:
        more = OrderedTally.of(other)
        return OrderedTally((), self.rows + more.rows, self.offset + more.offset)

    __radd__ = __add__

    def __neg__(self) -> Tally:
        rows = tuple(tuple(map(negated, reversed(row))) for row in self.rows)
        return OrderedTally((), rows, -self.offset - sum(map(len, rows)))

    def __le__(self, most: int) -> Truth:
        if len(self.rows) > _MOST_ROWS:
            return at_most((bit for row in self.rows for bit in row), most - self.offset)
        room = [*accumulate(map(len, self.rows), initial=0)]

        @cache
        def reaches(rows: int, number: int) -> Truth:
            """Whether the first so many rows add up to that number or more."""
            if number <= 0 or number > room[rows]:
                return number <= 0
            row = (True, *self.rows[rows - 1][:number])
            return some(both(bit, reaches(rows - 1, number - own)) for own, bit in enumerate(row))

        return negated(reaches(len(self.rows), most - self.offset + 1))


_ZERO = OrderedTally.of(0)


class Unary:
    """How many of the truths hold, given that it is at most `most`. Bit n says that it is more than n."""

    def __init__(self, name: str, truths: list[Truth], most: int) -> None:
        self.truths = truths
        self.bits = [z3.Bool(f"{name}_above_{n}") for n in range(min(most, len(truths)))]
        self.definition = both(*map(implies, self.bits[1:], self.bits), adds_up(truths, self.bits))
        self.tally = OrderedTally((), (tuple(self.bits),))

    def at_most(self, most: int) -> Truth:
        return most >= 0 and (most >= len(self.bits) or negated(self.bits[most]))

    def equals(self, number: int) -> Truth:
        return both(self.at_most(number), negated(self.at_most(number - 1)))


class Numbers:
    """How many tokens of each kind a position has, how many monkeys, and how many tokens in all."""

    def __init__(self, position: SymbolicPosition, most: int) -> None:
        troop, self.most = position.rules.troop(len(position.seats)), most
        self.of = {
            kind: Unary(
                kind.name.lower(), list(where.values()), most if kind is Token.GREY else min(most, troop)
            )
            for kind, where in position.tokens.items()
        }
        coloured = [bit for kind, number in self.of.items() if kind is not Token.GREY for bit in number.bits]
        self.monkeys = Unary("monkeys", list(position.monkeys.values()), min(most, len(coloured)))
        self.tokens = Unary("tokens", list(map(position.taken, position.fields)), most)
        self.definition = both(
            *(number.definition for number in (*self.of.values(), self.monkeys, self.tokens)),
            adds_up(coloured, self.monkeys.bits),
            adds_up([*self.monkeys.bits, *self.of[Token.GREY].bits], self.tokens.bits),
            *(
                alike(self.of[colour].at_most(0), negated(some(position.tokens[colour].values())))
                for colour in position.seats
            ),
        )

    def total(self, kinds: Kinds) -> Tally:
        if kinds == self.of.keys():
            return self.tokens.tally
        monkeys = self.of.keys() - {Token.GREY}
        if kinds == monkeys:
            return self.monkeys.tally
        return sum((number.tally for kind, number in self.of.items() if kind in kinds), _ZERO)


@dataclass(frozen=True, eq=False)
class KnownMembers(Members):
    """A field is surely a member if it holds one of its `sure` kinds, and only if one of its `possible` ones.

    `words` is whose position that is said of, or None if it is true of any.
    """

    sure: Mapping[Field, Kinds]
    possible: Mapping[Field, Kinds]
    words: "CountingVocabulary | None"
    everything: Kinds

    def __and__(self, other: Members) -> Members:
        return self._joined(super().__and__(other), other, operator.and_)

    def __or__(self, other: Members) -> Members:
        return self._joined(super().__or__(other), other, operator.or_)

    def __sub__(self, other: Members) -> Members:
        return self._joined(super().__sub__(other), other, operator.sub)

    def _joined(self, joined: Members, other: Members, join: Callable[[Kinds, Kinds], Kinds]) -> Members:
        assert isinstance(other, KnownMembers)
        if self.words and other.words and self.words is not other.words:
            other = _unknown(other, self.words, self.everything)
        low, high = (other.possible, other.sure) if join is operator.sub else (other.sure, other.possible)
        sure = {field: join(kinds, low[field]) for field, kinds in self.sure.items()}
        possible = {field: join(kinds, high[field]) for field, kinds in self.possible.items()}
        return KnownMembers(joined.truths, sure, possible, self.words or other.words, self.everything)


def _unknown(members: Members, words: "CountingVocabulary", possible: Kinds) -> KnownMembers:
    """With nothing known but what the truths themselves say, and which kinds a member can hold."""
    everything, truths = words.everything, members.truths
    sure = {field: everything if truth is True else _NO_KINDS for field, truth in truths.items()}
    at_most = {f: _NO_KINDS if truth is False else sure[f] or possible for f, truth in truths.items()}
    return KnownMembers(truths, sure, at_most, words, everything)


class CountingVocabulary(Vocabulary):
    """`facts` gathers what must be asserted beside anything said with these words.

    With a `move`, they are said of the position after it, and `numbers` are of the one before.
    """

    def __init__(
        self,
        position: SymbolicPosition,
        numbers: Numbers,
        facts: list[Truth],
        move: SymbolicMove | None = None,
    ) -> None:
        self.position, self.numbers, self.facts, self.move = position, numbers, facts, move
        self.everything: Kinds = frozenset([None, *position.tokens])
        self._parts: dict[tuple[frozenset[Field], Kinds], Tally] = {}
        self.made: list[Unary] = []
        self._others: list[tuple[Members, Tally]] = []
        super().__init__(position)
        self.turn = OrderedTally((), (tuple(some(position.turns[seat:]) for seat in range(self.players)),))

    def _by_kind(self, members: Members, kinds: Collection[Token | None]) -> KnownMembers:
        known = _unknown(members, self, self.everything.intersection(kinds))
        return KnownMembers(members.truths, known.possible, known.possible, self, self.everything)

    def listed(self, fields: Collection[Field]) -> Members:
        known = _unknown(super().listed(fields), self, self.everything)
        return KnownMembers(known.truths, known.sure, known.possible, None, self.everything)

    def holding(self, token: Token) -> Members:
        return self._by_kind(super().holding(token), self._monkeys if token is Token.FACE_DOWN else [token])

    @cached_property
    def _monkeys(self) -> Kinds:
        return self.everything - {None, Token.GREY}

    @property
    def taken(self) -> Members:
        return self._by_kind(super().taken, self.position.tokens)

    def near(self, members: Members) -> Members:
        return _unknown(super().near(members), self, self.everything)

    @property
    def jumpers(self) -> Members:
        return _unknown(super().jumpers, self, self.everything - {None})

    @property
    def leavers(self) -> Members:
        return _unknown(super().leavers, self, self._monkeys)

    def count(self, members: Members) -> Tally:
        assert isinstance(members, KnownMembers)
        words = members.words or self
        if members.sure == members.possible:
            return words._count_by_kind(members.sure)
        without_token = sum(None in kinds for kinds in members.possible.values())
        tally = self._new(list(members.truths.values()), self.numbers.most + without_token).tally
        for bound in (members.sure, members.possible):
            self._compare(members, tally, words._holding(bound), words._count_by_kind(bound))
        for other in self._others:
            self._compare(members, tally, *other)
        self._others.append((members, tally))
        return tally

    def _compare(self, one: Members, its_count: Tally, other: Members, others_count: Tally) -> None:
        """A set within another is no larger, and is smaller unless they are the same."""
        within, around, more = (
            self.is_within(one, other),
            self.is_within(other, one),
            its_count - others_count,
        )
        self.facts += [implies(within, more <= 0), implies(both(within, negated(around)), more <= -1)]
        self.facts += [implies(around, -more <= 0), implies(both(around, negated(within)), -more <= -1)]

    def _holding(self, wanted: Mapping[Field, Kinds]) -> Members:
        def is_member(field: Field, kinds: Kinds) -> Truth:
            if field not in self.position.monkeys:  # a stone's
                return bool(kinds)
            is_free_wanted = None in kinds
            holds = self._holds_one(field, self.everything - kinds if is_free_wanted else kinds)
            return negated(holds) if is_free_wanted else holds

        return Members({field: is_member(field, kinds) for field, kinds in wanted.items()})

    def _new(self, truths: list[Truth], most: int) -> Unary:
        number = Unary(f"count{len(self.facts)}", [truth for truth in truths if truth is not False], most)
        self.facts.append(number.definition)
        self.made.append(number)
        return number

    def _count_by_kind(self, wanted: Mapping[Field, Kinds]) -> Tally:
        """How many fields hold one of the kinds wanted there. A free field is one that lacks every token."""
        total = _ZERO + sum(bool(wanted[stone]) for stone in self.position.rules.layout.stones)
        for kinds in dict.fromkeys(wanted[field] for field in self.position.fields):
            fields = frozenset(field for field in self.position.fields if wanted[field] == kinds)
            if None in kinds:
                total += len(fields) - self._on(fields, self.everything - kinds)
            else:
                total += self._on(fields, kinds)
        return total

    def _on(self, fields: frozenset[Field], kinds: Kinds) -> Tally:
        """How many tokens of these kinds stand on these fields."""
        position, everywhere = self.position, frozenset(self.position.fields)
        if not kinds or fields == everywhere:
            return self._total(kinds)
        if (fields, kinds) not in self._parts:
            for part in (fields, everywhere - fields):
                truths = [self._holds_one(field, kinds) for field in position.fields if field in part]
                self._parts[part, kinds] = self._new(truths, self.numbers.most).tally
            spare = self._parts[fields, kinds] + self._parts[everywhere - fields, kinds] - self._total(kinds)
            self.facts += [spare <= 0, -spare <= 0]
        return self._parts[fields, kinds]

    def _holds_one(self, field: Field, kinds: Kinds) -> Truth:
        position = self.position
        if kinds == self._monkeys or kinds == position.tokens.keys():
            return position.taken(field) if Token.GREY in kinds else position.monkeys[field]
        return some(where[field] for kind, where in position.tokens.items() if kind in kinds)

    def _total(self, kinds: Kinds) -> Tally:
        total, move = self.numbers.total(kinds), self.move
        if move is None or not kinds:
            return total
        lost = (
            where for kind, where in move.before.tokens.items() if kind in kinds and kind is not Token.GREY
        )
        left = both(
            move.is_escape, some(both(move.origin[f], stands) for w in lost for f, stands in w.items())
        )
        return total + Tally(((left, -1), (Token.GREY in kinds and some(move.grey.values()), 1)))
