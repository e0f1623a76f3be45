"""Bots play numbered rounds, and the model referees."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from malpy.explore.simulation.bots import BOTS
from malpy.model.match import Match
from malpy.model.move import Escape, Move
from malpy.model.moving import grey_fields
from malpy.model.placement import Placement
from malpy.model.position import usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.reach.dead import is_dead
from malpy.records.game import Game
from malpy.support.work_units import seeded


class RoundEnding(NamedTuple):
    """`state` is still PLAYING where the move cap cut the round short. `seat` is the winner's."""

    state: State
    moves: int
    seat: int | None
    dead: bool | None


@dataclass(frozen=True)
class BotTable:
    """All that a round depends on, besides its number. `bots` has a name for each seat."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int
    max_moves: int

    def endings(self, numbers: range) -> list[RoundEnding]:
        return [self._ending(number) for number in numbers]

    def game(self, number: int) -> Game:
        """That round again, move by move."""
        chance = seeded(self.seed, number)
        start = self._set_up(chance)
        return Game(self.rules, start.position, tuple(move for move, _ in self._play(start, chance)))

    def _ending(self, number: int) -> RoundEnding:
        chance = seeded(self.seed, number)
        now, moves = self._set_up(chance), 0
        for _, following in self._play(now, chance):
            now, moves = following, moves + 1
        seat = now.position.seats.index(now.winner) + 1 if now.winner else None
        if now.state not in (State.PLAYING, State.REPEATED):
            return RoundEnding(now.state, moves, seat, dead=False)
        # A dead round stays dead, so one look at its end is enough. While it goes on, its history can void
        # a line that would win; once it is void, only the position is left to judge.
        history = now.earlier if now.state is State.PLAYING else None
        return RoundEnding(now.state, moves, seat, is_dead(now.position, self.rules, history))

    def _set_up(self, chance: Random) -> Round:
        placement = Placement.begin(self.rules, usual_seats(len(self.bots)))
        while not placement.is_complete:
            placement = placement.place(chance.choice(placement.legal_steps()))
        return Round.begin(placement)

    def _play(self, now: Round, chance: Random) -> Iterator[tuple[Move, Round]]:
        for _ in range(self.max_moves):
            if now.state is not State.PLAYING:
                return
            seat = now.position.turn
            move = BOTS[self.bots[seat - 1]](view(Match(self.rules, now), seat), chance)
            if isinstance(move, Escape) and not grey_fields(now.position, move.origin, self.rules):
                move = Escape(move.origin)  # turned over, the monkey proved to be its owner's last
            now = now.play(move)
            yield move, now
