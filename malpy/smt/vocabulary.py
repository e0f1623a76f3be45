"""The words of the condition language for a `SymbolicPosition`. Sets and numbers are made of its Booleans."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field
from malpy.smt.positions import FieldTruths, SymbolicPosition
from malpy.smt.truths import Truth, both, either, every, implies, negated, some, sum_at_most


@dataclass(frozen=True, eq=False)
class Tally:
    """A number: the weights of those truths that hold, added up."""

    weighted: tuple[tuple[Truth, int], ...]

    def __add__(self, other: "Tally | int") -> "Tally":
        return Tally(self.weighted + (((True, other),) if isinstance(other, int) else other.weighted))

    __radd__ = __add__

    def __neg__(self) -> "Tally":
        return Tally(tuple((truth, -weight) for truth, weight in self.weighted))

    def __sub__(self, other: "Tally | int") -> "Tally":
        return self + -other

    def __rsub__(self, other: int) -> "Tally":
        return -self + other

    def __le__(self, most: int) -> Truth:
        return sum_at_most(self.weighted, most)


@dataclass(frozen=True, eq=False)
class Members:
    """A set: for every field of the board, whether it is in it."""

    truths: FieldTruths

    def __and__(self, other: "Members") -> "Members":
        return Members({field: both(truth, other.truths[field]) for field, truth in self.truths.items()})

    def __or__(self, other: "Members") -> "Members":
        return Members({field: either(truth, other.truths[field]) for field, truth in self.truths.items()})

    def __sub__(self, other: "Members") -> "Members":
        return Members({f: both(truth, negated(other.truths[f])) for f, truth in self.truths.items()})


class Vocabulary:
    def __init__(self, position: SymbolicPosition) -> None:
        self._position, self._rules, self._layout = position, position.rules, position.rules.layout
        self.players = len(position.seats)
        self.turn = Tally(tuple((truth, seat) for seat, truth in enumerate(position.turns, 1)))
        self.board = self.listed(self._layout.fields)
        self.rim = self.listed(self._layout.rim)
        self.start = self.listed(self._layout.start_fields)

    def _where(self, is_member: Callable[[Field], Truth]) -> Members:
        return Members({field: is_member(field) for field in self._layout.fields})

    def listed(self, fields: Collection[Field]) -> Members:
        return self._where(lambda field: field in fields)

    def holding(self, token: Token) -> Members:
        return self._where(lambda field: self._position.holds(field, token))

    def near(self, members: Members) -> Members:
        return self._where(
            lambda field: some(members.truths.get(field.step(way), False) for way in DIRECTIONS)
        )

    def count(self, members: Members) -> Tally:
        return Tally(tuple((truth, 1) for truth in members.truths.values()))

    def is_within(self, inner: Members, outer: Members) -> Truth:
        return every(implies(truth, outer.truths[field]) for field, truth in inner.truths.items())

    def escaped(self, colour: Token) -> Tally | int:
        in_play = colour in self._rules.colours(self._position.seats)
        return self._rules.troop(self.players) - self.count(self.holding(colour)) if in_play else 0

    def has_won(self, colour: Token) -> Truth:
        return self._position.has_won(colour)

    @property
    def won(self) -> Truth:
        return self._position.is_won

    @property
    def stuck(self) -> Truth:
        return self._position.is_stuck

    @property
    def escapes(self) -> Tally:
        return self._rules.monkeys_placed(self.players) - self.count(self.monkeys)

    @property
    def monkeys(self) -> Members:
        return self.holding(Token.FACE_DOWN)

    @property
    def taken(self) -> Members:
        return self._where(self._position.taken)

    @cached_property
    def free(self) -> Members:
        return self.board - self.taken

    @property
    def jumpers(self) -> Members:
        return self._where(lambda field: self._position.jumpers.get(field, False))

    @property
    def leavers(self) -> Members:
        return self._where(lambda field: self._position.escapes.get(field, False))
