"""A round as a series of single decisions. The model says which are open, and what each does.

An escape is two decisions here: the jump, and then the grey's field. Whether a grey comes depends on the
monkey's colour, so offering both at once would give the colour away before the monkey is turned over.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

from malpy.board.field import Field, fields_between
from malpy.board.tokens import COLOURS, Token
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Pass, Place
from malpy.model.placement import Placement
from malpy.model.rules import Rules
from malpy.model.view import view


@dataclass(frozen=True)
class Grey:
    field: Field

    def __str__(self) -> str:
        return f"+{self.field}"


Decision = Place | Jump | Escape | Grey | Pass


@cache
def numbering(rules: Rules) -> dict[Decision, int]:
    """Every decision that the board leaves room for, with its action number."""
    usable = rules.layout.monkey_fields
    decisions: list[Decision] = [
        *(Place(colour, field) for colour in COLOURS for field in rules.start_fields),
        *(Jump(origin, end) for origin in usable for end in usable if fields_between(origin, end)),
        *map(Escape, usable),
        *map(Grey, usable),
        Pass(),
        *(Jump(a, b) for a in usable for b in usable if rules.steps and a.steps_to(b) == 1),
    ]
    return {decision: number for number, decision in enumerate(decisions)}


class Event(NamedTuple):
    """A decision, and for each seat the colour that it saw: of a monkey placed, or of one that escaped."""

    decision: Decision
    seen: tuple[Token, ...] = ()


@dataclass(frozen=True)
class DecisionPoint:
    """`escaping` is the field of a monkey that has been turned over while its grey is still to be placed."""

    match: Match
    escaping: Field | None = None
    events: tuple[Event, ...] = ()
    moves_made: int = 0

    def __deepcopy__(self, memo: object) -> Self:
        return self  # OpenSpiel clones a state by deep copy, and nothing here can change

    @property
    def seat(self) -> int | None:
        """Who decides; None for an ownerless monkey's place, which the rules give to nobody."""
        stage = self.match.stage
        return stage.seat if isinstance(stage, Placement) else stage.position.turn

    @cached_property
    def options(self) -> dict[Decision, Place | Move | None]:
        """Each open decision, and the model's step that it completes, if it completes one."""
        found: dict[Decision, Place | Move | None] = {}
        for step in self.match.legal_steps():
            if not isinstance(step, Escape) or step.grey is None:
                if self.escaping is None:
                    found[step] = step
            elif self.escaping is None:
                found[Escape(step.origin)] = None
            elif step.origin == self.escaping:
                found[Grey(step.grey)] = step
        return found

    def after(self, decision: Decision) -> "DecisionPoint":
        step = self.options[decision]
        match = self.match if step is None else self.match.play(step)
        seats = range(1, len(match.seats) + 1)
        seen: tuple[Token, ...] = ()
        if isinstance(decision, Place):
            seen = tuple(view(match, seat).remembered.board[decision.field] for seat in seats)
        elif isinstance(decision, Escape):
            seen = tuple(self.match.position.board[decision.origin] for _ in seats)
        escaping = decision.origin if isinstance(decision, Escape) and step is None else None
        moves_made = self.moves_made + isinstance(step, Move)
        return DecisionPoint(match, escaping, (*self.events, Event(decision, seen)), moves_made)
