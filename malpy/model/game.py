"""A game: the witness of every yes. It is replayed when it is made, so an illegal one cannot exist."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import accumulate

from malpy.board.tokens import Token
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.moving import after
from malpy.model.placement import Placement
from malpy.model.position import Last, Position
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.support.errors import IllegalMoveError, InputError
from malpy.support.messages import message


@dataclass(frozen=True)
class Game:
    """Moves from a legal set-up with every colour known. `earlier` has the rounds of a match before it.

    A game that is `resumed` begins at any position with known colours, and its record has no placement.
    `placed` has the placement that gave `start`, where its order matters; it may stop short of the set-up.
    """

    rules: Rules
    start: Position
    moves: tuple[Move, ...]
    earlier: tuple["Game", ...] = field(default=(), repr=False, compare=False)
    resumed: bool = False
    placed: tuple[Place, ...] | None = field(default=None, repr=False, compare=False)
    match: Match = field(init=False, repr=False, compare=False)
    _rounds: tuple[RecordedRound, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(self, "earlier", tuple(self.earlier))
        games = (*self.earlier, self)
        match, rounds = Match.begin(self.rules, games[0].start.seats), []
        if (
            self.earlier
            and (last := self.earlier[-1]).rules == self.rules
            and last.earlier == self.earlier[:-1]
        ):
            match, rounds = last.match, list(last._rounds)  # or a long match would be replayed for each round
        for game in games[len(rounds) :]:
            match, placed = game._begun(match.next_round() if rounds else match)
            match = reduce(Match.play, game.moves, match)
            steps = tuple(RecordedStep(action) for action in (*placed, *game.moves))
            start = game.start.pattern() if game.resumed else None
            rounds.append(RecordedRound(game.start.players, game.start.seats, start, steps))
        object.__setattr__(self, "match", match)
        object.__setattr__(self, "_rounds", tuple(rounds))

    def _begun(self, match: Match) -> tuple[Match, Sequence[Place]]:
        if self.placed is None:
            return _resume(match, self.start) if self.resumed else set_up(match, self.start)
        match = reduce(Match.play, self.placed, match)
        if self.resumed or match.position != self.start:
            raise IllegalMoveError("placement", message("illegal.not_a_set_up", position=self.start))
        return match, self.placed

    @staticmethod
    def of(match: Match) -> "Game":
        """A whole match so far, played again from its first placement. The game is its present round."""
        games: tuple[Game, ...] = ()
        for log in match.logs():
            begun = games[-1].match.next_round() if games else Match.begin(match.rules, log.first.seats)
            placed = tuple(step for step in log.steps() if isinstance(step, Place))
            moves = tuple(step for step in log.steps() if not isinstance(step, Place))
            if log.first.board.monkeys() or (moves and not placed):
                games += (Game(match.rules, log.first, moves, games),)
            else:
                start = reduce(Match.play, placed, begun).position
                games += (Game(match.rules, start, moves, games, placed=placed),)
        again = games[-1].match
        if (again.position, again.round_number, again.wins) != (
            match.position,
            match.round_number,
            match.wins,
        ):
            raise IllegalMoveError("placement", message("illegal.not_a_set_up", position=match.position))
        return games[-1]

    @staticmethod
    def of_record(record: Record) -> "Game":
        """The game that wrote this record. So it must give its seats, and show every monkey face up."""
        rules, games = record.rules, list[Game]()
        for played in record.rounds:
            begun = (
                games[-1].match.next_round() if games else played.seats and Match.begin(rules, played.seats)
            )
            placed = tuple(step.action for step in played.steps if isinstance(step.action, Place))
            moves = tuple(step.action for step in played.steps if not isinstance(step.action, Place))
            if begun and (given := played.start):
                start = Position(given.board, begun.seats, given.turn or 1, given.last or Last.NONE)
                games.append(Game(rules, start, moves, tuple(games), resumed=True))
            elif begun:
                start = reduce(Match.play, placed, begun).position
                games.append(Game(rules, start, moves, tuple(games), placed=placed))
        if not games or games[-1].record != str(record):
            raise InputError(message("replay.not_a_games"))
        return games[-1]

    def moments(self) -> Iterator[Match]:
        """The match as it stood before and after each step of each round, the placements too."""
        match = Match.begin(self.rules, self._rounds[0].seats or ())
        for number, played in enumerate(self._rounds):
            yield (match := match.next_round() if number else match)
            for step in played.steps:
                yield (match := match.play(step.action))

    @property
    def players(self) -> int:
        return self.start.players

    @property
    def end(self) -> Position:
        return self.match.position

    def positions(self) -> list[Position]:
        """The set-up of the last round, and the position after each of its moves."""
        return list(accumulate(self.moves, after, initial=self.start))

    @property
    def record(self) -> str:
        """Text that `replay` accepts."""
        return str(Record(self.rules, self._rounds))

    @property
    def face_down_record(self) -> str:
        """The record as a table would write it, with each colour shown only as its monkey escapes."""
        return str(Record(self.rules, self._rounds).face_down())

    def to_json(self) -> dict[str, object]:
        moves = [str(move) for move in self.moves]
        return {"start": str(self.start), "players": self.players, "moves": moves, "record": self.record}


def _resume(match: Match, start: Position) -> tuple[Match, list[Place]]:
    if start.board.count(Token.FACE_DOWN) or start.seats != match.seats:
        raise IllegalMoveError("placement", message("illegal.not_a_set_up", position=start))
    return replace(match, stage=Round(match.rules, start)), []


def set_up(match: Match, start: Position) -> tuple[Match, list[Place]]:
    """Play the round's placement so that it gives `start`, and return the steps taken."""
    waiting = [Place(start.board[field], field) for field in start.board.monkeys()]
    placed = []
    while isinstance(match.stage, Placement):
        available = match.stage.available()
        step = next((step for step in waiting if step.colour in available), None)
        if step is None:
            break
        waiting.remove(step)
        placed.append(step)
        match = match.play(step)
    if isinstance(match.stage, Placement) or match.position != start:
        raise IllegalMoveError("placement", message("illegal.not_a_set_up", position=start))
    return match, placed
