"""One move from a symbolic position: whether it is legal, and the position after it."""

from dataclasses import dataclass
from functools import cached_property

import z3

from malpy.model.board import Token
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.position import Last
from malpy.smt.positions import FieldTruths, SymbolicPosition, true_fields, unknown_fields
from malpy.smt.truths import Truth, alike, at_most, both, either, every, implies, negated, some


@dataclass(frozen=True, eq=False)
class SymbolicMove:
    """A jump has an origin and a landing; an escape has an origin, and perhaps a grey; a pass has none."""

    before: SymbolicPosition
    origin: FieldTruths
    landing: FieldTruths
    grey: FieldTruths

    @staticmethod
    def unknown(before: SymbolicPosition, name: str = "move") -> "SymbolicMove":
        parts = (unknown_fields(f"{name}_{part}", before.fields) for part in ("from", "to", "grey"))
        return SymbolicMove(before, *parts)

    @cached_property
    def is_pass(self) -> Truth:
        return negated(some(self.origin.values()))

    @cached_property
    def is_jump(self) -> Truth:
        return some(self.landing.values())

    @cached_property
    def is_escape(self) -> Truth:
        return negated(either(self.is_pass, self.is_jump))

    @cached_property
    def is_legal(self) -> Truth:
        before = self.before
        return both(
            *(at_most(part.values(), 1) for part in (self.origin, self.landing, self.grey)),
            either(
                *(both(self.origin[j.origin], self.landing[j.landing], ok) for j, ok in before.jumps.items()),
                both(self.is_escape, some(both(self.origin[f], ok) for f, ok in before.escapes.items())),
                both(self.is_pass, negated(self.is_jump), before.may_pass),
            ),
            every(implies(chosen, self._grey_fields[field]) for field, chosen in self.grey.items()),
            alike(some(self.grey.values()), some(self._grey_fields.values())),
        )

    @cached_property
    def _grey_fields(self) -> FieldTruths:
        """Where a grey may be put after this move."""
        before, rules = self.before, self.before.rules
        keeps = [
            some(both(stands, negated(self.origin[field])) for field, stands in before.tokens[colour].items())
            for colour in before.seats
        ]
        in_box = at_most(before.tokens[Token.GREY].values(), rules.greys - 1)
        comes = both(self.is_escape, in_box, either(rules.grey_after_win, every(keeps)))
        return {
            field: both(
                field in rules.grey_targets,
                comes,
                either(negated(before.taken(field)), both(rules.grey_may_take_vacated, self.origin[field])),
            )
            for field in before.fields
        }

    @cached_property
    def after(self) -> SymbolicPosition:
        before = self.before
        return SymbolicPosition(
            before.rules,
            before.seats,
            {kind: self._moved(kind) for kind in before.tokens},
            (before.turns[-1], *before.turns[:-1]),
            {Last.NONE: False, Last.OUT: self.is_escape, Last.PASS: self.is_pass},
            {field: both(self.is_jump, chosen) for field, chosen in self.origin.items()},
            self.landing,
        )

    def _moved(self, kind: Token) -> FieldTruths:
        """Where that kind of monkey stands afterwards."""
        standing = self.before.tokens[kind]
        moves = some(both(self.origin[field], stands) for field, stands in standing.items())
        return {
            field: either(
                both(stands, negated(self.origin[field])),
                both(moves, self.landing[field]),
                both(kind is Token.GREY, self.grey[field]),
            )
            for field, stands in standing.items()
        }

    def move_in(self, model: z3.ModelRef) -> Move:
        origin, landing, grey = (true_fields(model, part) for part in (self.origin, self.landing, self.grey))
        if not origin:
            return Pass()
        return Jump(*origin, *landing) if landing else Escape(*origin, *grey)
