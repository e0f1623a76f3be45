"""What one player observes, as text and as a tensor. It reads the model's view, and events as seen."""

import math
from typing import Any

import numpy as np

from malpy.board.field import Field
from malpy.board.tokens import COLOURS, Token
from malpy.interop.openspiel.decisions import DecisionPoint, Event, Grey
from malpy.model.move import Escape, Jump, Pass, Place
from malpy.model.rules import Rules
from malpy.model.view import view

_TOKENS = tuple(Token)
_KINDS = (Place, Jump, Escape, Grey, Pass)


class Observer:
    """Given `events`, the most that a round can have, it remembers all of them: an information state."""

    def __init__(self, rules: Rules, players: int, events: int | None) -> None:
        self._remembers = events is not None
        self._number = {field: number for number, field in enumerate(rules.layout.fields)}
        shapes: dict[str, tuple[int, ...]] = {
            "seat": (players,),
            "turn": (players,),
            "board": (len(_TOKENS), len(self._number)),
            "last": (2, len(self._number)),
            "escaping": (len(self._number),),
            "hand": (len(COLOURS),),
            "escaped": (len(COLOURS),),
        }
        if events is not None:
            shapes["history"] = (events, 4)
        sizes = [math.prod(shape) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        parts = np.split(self.tensor, np.cumsum(sizes)[:-1])
        self.dict = {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}

    def string_from(self, state: Any, player: int) -> str:
        table: DecisionPoint = state.table
        seen = view(table.match, player + 1)
        words = [
            str(seen.remembered if self._remembers else seen.table),
            f"seat={seen.seat}",
            f"hand={''.join(sorted(seen.hand))}",
            f"escaped={''.join(_escaped(table, player))}",
            *([f"escaping={table.escaping}"] if table.escaping else []),
        ]
        history = [_as_seen(event, player) for event in table.events] if self._remembers else []
        return "\n".join(filter(None, [" ".join(words), " ".join(history)]))

    def set_from(self, state: Any, player: int) -> None:
        table: DecisionPoint = state.table
        seen = view(table.match, player + 1)
        position = seen.remembered if self._remembers else seen.table
        self.tensor.fill(0)
        self.dict["seat"][player] = self.dict["turn"][position.turn - 1] = 1
        for field, token in position.board.items():
            self.dict["board"][_TOKENS.index(token), self._number[field]] = 1
        if isinstance(position.last, Jump):
            for row, field in enumerate(_fields_of(position.last)):
                self.dict["last"][row, self._number[field]] = 1
        if table.escaping:
            self.dict["escaping"][self._number[table.escaping]] = 1
        self.dict["hand"][:] = [seen.hand.count(colour) for colour in COLOURS]
        self.dict["escaped"][:] = [_escaped(table, player).count(colour) for colour in COLOURS]
        if self._remembers and table.events:
            self.dict["history"][: len(table.events)] = [self._row(event, player) for event in table.events]

    def _row(self, event: Event, player: int) -> list[float]:
        """Its kind, two fields and the token seen, each as a fraction of its range; 0 is none."""
        places = [(self._number[field] + 1) / len(self._number) for field in _fields_of(event.decision)]
        token = (_TOKENS.index(event.seen[player]) + 1) / len(_TOKENS) if event.seen else 0
        return [(_KINDS.index(type(event.decision)) + 1) / len(_KINDS), *[*places, 0, 0][:2], token]


def _fields_of(decision: object) -> list[Field]:
    named = (getattr(decision, name, None) for name in ("origin", "landing", "field"))
    return [field for field in named if field]


def _escaped(table: DecisionPoint, player: int) -> list[Token]:
    return [event.seen[player] for event in table.events if isinstance(event.decision, Escape)]


def _as_seen(event: Event, player: int) -> str:
    if isinstance(event.decision, Place):
        return str(Place(event.seen[player], event.decision.field))
    return f"{event.decision}:{event.seen[player]}" if event.seen else str(event.decision)
