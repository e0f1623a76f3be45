"""A match: rounds, until somebody has enough bananas."""

from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from malpy.board.tokens import Token
from malpy.model.enforcement import enforces
from malpy.model.move import Move, Place
from malpy.model.placement import Placement, check_leaders
from malpy.model.position import Position, Seats
from malpy.model.round import Round, State
from malpy.model.rules import BANANAS_IN_BOX, Rules
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

_STEPS_A_PAGE = 256


class RoundLog(NamedTuple):
    """What was played in a round, from the position `first` on. Adding a step copies only the last page."""

    first: Position
    pages: tuple[tuple[Place | Move, ...], ...] = ((),)

    def add(self, step: Place | Move) -> "RoundLog":
        *full, last = self.pages if len(self.pages[-1]) < _STEPS_A_PAGE else (*self.pages, ())
        return RoundLog(self.first, (*full, (*last, step)))

    def steps(self) -> tuple[Place | Move, ...]:
        return tuple(chain.from_iterable(self.pages))


@enforces("match-win")
def champion_of(wins: tuple[Token, ...], rules: Rules) -> Token | None:
    """`wins` has the winner of each round that was won."""
    return next((colour for colour in wins if wins.count(colour) >= rules.bananas), None)


@enforces("turn", "leaders")
def seats_after(seats: Seats, winner: Token | None, rules: Rules) -> Seats:
    """The same players in the same order, from whoever starts the next round."""
    first = 0
    if rules.next_starter == "rotate":
        first = 1
    elif rules.next_starter == "winner" and winner:
        first = seats.index(winner)
    return seats[first:] + seats[:first]


@dataclass(frozen=True)
class Match:
    """`stage` is the present round, in its placement or in play. Seat 1 is whoever starts that round."""

    rules: Rules
    stage: Placement | Round
    round_number: int = 1
    earlier_wins: tuple[Token, ...] = ()
    _earlier_logs: tuple[RoundLog, ...] = field(default=(), repr=False, compare=False)
    _log: RoundLog | None = field(default=None, repr=False, compare=False)

    @staticmethod
    def begin(rules: Rules, seats: Seats) -> "Match":
        """`seats` has the colours that the players drew, clockwise from the youngest."""
        rules.require_players(len(seats))
        check_leaders(seats)
        return Match(rules, Placement.begin(rules, seats))

    @property
    def position(self) -> Position:
        """During the placement, the board so far and the seat to place."""
        if isinstance(self.stage, Round):
            return self.stage.position
        return Position(self.stage.board, self.stage.seats, self.stage.seat or 1)

    @property
    def seats(self) -> Seats:
        return self.position.seats

    @property
    def state(self) -> State:
        """Of the present round."""
        return self.stage.state if isinstance(self.stage, Round) else State.PLAYING

    @property
    def winner(self) -> Token | None:
        """Of the present round."""
        return self.stage.winner if isinstance(self.stage, Round) else None

    @property
    def wins(self) -> tuple[Token, ...]:
        return (*self.earlier_wins, self.winner) if self.winner else self.earlier_wins

    @enforces("round-win")
    def bananas(self) -> dict[Token, int]:
        """A banana for each round won, whether or not the box still had one."""
        return {colour: self.wins.count(colour) for colour in self.seats}

    @enforces("box")
    def bananas_in_box(self) -> int:
        return max(0, BANANAS_IN_BOX - len(self.wins))

    def champion(self) -> Token | None:
        return champion_of(self.wins, self.rules)

    def logs(self) -> tuple[RoundLog, ...]:
        """One for each round so far."""
        return (*self._earlier_logs, self._log or RoundLog(self.position))

    def legal_steps(self) -> list[Place] | list[Move]:
        return self.stage.legal_steps() if isinstance(self.stage, Placement) else self.stage.legal_moves()

    def play(self, step: Place | Move) -> "Match":
        stage, log = self._stage_after(step), (self._log or RoundLog(self.position)).add(step)
        return Match(self.rules, stage, self.round_number, self.earlier_wins, self._earlier_logs, log)

    def _stage_after(self, step: Place | Move) -> Placement | Round:
        if isinstance(self.stage, Round):
            if isinstance(step, Place):
                raise IllegalMoveError("placement", message("illegal.placement_over"))
            return self.stage.play(step)
        if not isinstance(step, Place):
            raise IllegalMoveError("placement", message("illegal.placement_unfinished"))
        placement = self.stage.place(step)
        return Round.begin(placement) if placement.is_complete else placement

    def next_seats(self) -> Seats:
        return seats_after(self.seats, self.winner, self.rules)

    @enforces("match-win")
    def next_round(self) -> "Match":
        if self.state is State.PLAYING:
            raise IllegalMoveError("round-win", message("illegal.round_unfinished", number=self.round_number))
        if champion := self.champion():
            raise IllegalMoveError("match-win", message("illegal.after_match", colour=champion.label))
        number = self.round_number + 1
        placement = Placement.begin(self.rules, self.next_seats(), number)
        return Match(self.rules, placement, number, self.wins, self.logs())
