"""Before the first jump: the leaders, the deal, the crazy pass and the placement."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

from malpy import specification
from malpy.board.tokens import COLOURS, Board, Token
from malpy.model.enforcement import enforces
from malpy.model.move import Place
from malpy.model.position import Seats
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

Hands = tuple[tuple[Token, ...], ...]


@enforces("leaders", "troops")
def leader_tokens(players: int) -> tuple[Token, ...]:
    """The colours that are drawn from. Five players draw from all six."""
    return COLOURS[: specification.box().deals[players].colours]


def all_draws(players: int) -> Iterator[Seats]:
    """Every way in which the leaders can be drawn, the usual one first."""
    return permutations(leader_tokens(players), players)


@enforces("leaders")
def draw_leaders(players: int, seed: int) -> Seats:
    return tuple(random.Random(seed).sample(leader_tokens(players), players))


def check_leaders(seats: Seats) -> None:
    tokens = leader_tokens(len(seats))
    if len(set(seats)) < len(seats) or not set(seats) <= set(tokens):
        labels = tuple(colour.label for colour in tokens)
        raise IllegalMoveError("leaders", message("illegal.leaders", players=len(seats), colours=labels))


@enforces("troops", "crazy")
def deal(rules: Rules, seats: Seats, round_number: int) -> Hands:
    """Each seat's monkeys. The next seat clockwise is the neighbour on the left."""
    hands = [[colour] * rules.troop(len(seats)) for colour in seats]
    if rules.crazy:
        towards = 1 if round_number % 2 == 1 else -1
        for giver, colour in enumerate(seats):
            hands[giver].remove(colour)
            hands[(giver + towards) % len(seats)].append(colour)
    return tuple(tuple(hand) for hand in hands)


@dataclass(frozen=True)
class Placement:
    """The board being filled. `placed` has each step so far, with its seat (None: ownerless)."""

    rules: Rules
    seats: Seats
    board: Board
    hands: Hands
    ownerless: tuple[Token, ...]
    placed: tuple[tuple[int | None, Place], ...] = ()

    @staticmethod
    def begin(rules: Rules, seats: Seats, round_number: int = 1) -> "Placement":
        ownerless = rules.colours(seats)[len(seats) :] * rules.troop(len(seats))
        return Placement(rules, seats, rules.layout.bare_board(), deal(rules, seats, round_number), ownerless)

    @property
    def seat(self) -> int | None:
        """The seat to place; None once the players have placed all their monkeys."""
        laps, seats_gone = divmod(len(self.placed), len(self.seats))
        return seats_gone + 1 if laps < self.rules.troop(len(self.seats)) else None

    @property
    def is_complete(self) -> bool:
        return not self.available()

    @enforces("placement", "ownerless")
    def available(self) -> tuple[Token, ...]:
        """The monkeys that may be placed next: the hand whose turn it is, and last of all the ownerless."""
        return self.ownerless if self.seat is None else self.hands[self.seat - 1]

    def legal_steps(self) -> list[Place]:
        free = [field for field in self.rules.start_fields if field not in self.board]
        return [Place(colour, field) for colour in dict.fromkeys(self.available()) for field in free]

    @enforces("placement")
    def place(self, step: Place) -> "Placement":
        if step.colour not in self.available():
            raise self._wrong_colour(step.colour)
        if step.field not in self.rules.start_fields:
            key = "illegal.not_start_field" if self.rules.is_assumed else "illegal.not_drawn_start_field"
            raise IllegalMoveError("placement", message(key, field=step.field))
        if step.field in self.board:
            raise IllegalMoveError("placement", message("illegal.start_taken", field=step.field))
        left = list(self.available())
        left.remove(step.colour)
        return replace(
            self,
            board=self.board.put(step.field, step.colour),
            hands=tuple(tuple(left) if n == self.seat else hand for n, hand in enumerate(self.hands, 1)),
            ownerless=tuple(left) if self.seat is None else self.ownerless,
            placed=(*self.placed, (self.seat, step)),
        )

    def _wrong_colour(self, colour: Token) -> IllegalMoveError:
        if colour not in self.rules.colours(self.seats):
            said = message("faults.colour_not_in_play", colour=colour.label, players=len(self.seats))
            return IllegalMoveError("troops", said)
        if self.seat is None:
            return IllegalMoveError("ownerless", message("illegal.only_ownerless_left"))
        if colour not in self.seats:
            return IllegalMoveError("ownerless", message("illegal.ownerless_early", colour=colour.label))
        held = tuple(token.label for token in dict.fromkeys(self.available()))
        said = message("illegal.not_in_hand", seat=self.seat, colour=colour.label, held=held)
        return IllegalMoveError("crazy" if self.rules.crazy else "placement", said)
