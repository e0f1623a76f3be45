"""The questions of the engine protocol, and the model's answers to them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from malpy.model import moving
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Escape, Move, Place
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.rules import Rules
from malpy.notation.moves import read_move
from malpy.search.playouts import Trail
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.messages import message

Json = dict[str, Any]
ILLEGAL: Json = {"illegal": True}


class PositionQuestion(NamedTuple):
    """Which moves are legal at the end of the trail; or, given `move`, what it does there."""

    trail: Trail
    move: Move | None = None

    @property
    def position(self) -> Position:
        return self.trail.position

    def to_json(self) -> Json:
        if self.move is None:
            return {"ask": "moves", "position": self.position.spelled_out()}
        return {"ask": "play", "position": self.position.spelled_out(), "move": str(self.move)}

    def answer(self, rules: Rules) -> Json:
        if self.move is None:
            return {"moves": sorted(map(str, moving.legal_moves(self.position, rules)))}
        try:
            after = moving.play(self.position, self.move, rules)
        except IllegalMoveError:
            return ILLEGAL
        winner = moving.winner(after, rules)
        return {"board": str(after.board), "turn": after.turn, "last": str(after.last), "winner": winner}

    def game(self, rules: Rules) -> Game:
        return self.trail.game()

    def record(self, rules: Rules) -> str:
        return self.trail.game().record


class NewRound(NamedTuple):
    seats: Seats


Step = NewRound | Place | Move


@dataclass(frozen=True)
class MatchQuestion:
    """How a match stands after these steps. The first begins a round, and only the last may be illegal."""

    steps: tuple[Step, ...]

    @staticmethod
    def about(game: Game) -> "MatchQuestion":
        logs = game.match.logs()
        return MatchQuestion(
            tuple(step for log in logs for step in (NewRound(log.first.seats), *log.steps()))
        )

    def up_to(self, length: int) -> "MatchQuestion":
        return MatchQuestion(self.steps[:length])

    def then(self, *steps: Step) -> "MatchQuestion":
        return MatchQuestion((*self.steps, *steps))

    def rounds(self) -> list[tuple[Seats, list[Place | Move]]]:
        rounds: list[tuple[Seats, list[Place | Move]]] = []
        for step in self.steps:
            if isinstance(step, NewRound):
                rounds.append((step.seats, []))
            else:
                rounds[-1][1].append(step)
        return rounds

    def before_last_round(self) -> "MatchQuestion":
        _, steps = self.rounds()[-1]
        return self.up_to(-len(steps) - 1)

    def to_json(self) -> Json:
        rounds = [
            {
                "seats": "".join(seats),
                "placement": [str(step) for step in steps if isinstance(step, Place)],
                "moves": [str(step) for step in steps if not isinstance(step, Place)],
            }
            for seats, steps in self.rounds()
        ]
        return {"ask": "match", "rounds": rounds}

    def answer(self, rules: Rules) -> Json:
        try:
            return result_of(played(self, rules))
        except IllegalMoveError:
            return ILLEGAL

    def refusal(self, rules: Rules) -> Reason | None:
        try:
            played(self, rules)
        except IllegalMoveError as error:
            return error.reason
        return None

    def game(self, rules: Rules) -> Game:
        """As far as it is legal. If not even the draw is, a game that has only begun."""
        legal = self.up_to(-1) if self.refusal(rules) else self
        usual_draw = NewRound(usual_seats(len(self.rounds()[0][0])))
        return Game.of(played(legal if legal.steps else legal.then(usual_draw), rules))

    def record(self, rules: Rules) -> str:
        """With an illegal last step too."""
        rounds = (
            RecordedRound(len(seats), seats, None, tuple(map(RecordedStep, steps)))
            for seats, steps in self.rounds()
        )
        return str(Record(rules, tuple(rounds)))


Question = PositionQuestion | MatchQuestion


@lru_cache(maxsize=1024)  # many questions share their earlier rounds
def played(question: MatchQuestion, rules: Rules) -> Match:
    """The match after the question's steps, or `IllegalMoveError`."""
    (seats, steps), earlier = question.rounds()[-1], question.before_last_round()
    match = played(earlier, rules).next_round() if earlier.steps else Match.begin(rules, seats)
    if match.seats != seats:
        due = {"seats": "".join(match.seats), "colours": tuple(colour.label for colour in match.seats)}
        raise IllegalMoveError("turn", message("illegal.wrong_seats", players=len(seats), **due))
    return reduce(Match.play, steps, match)


def result_of(match: Match) -> Json:
    bananas = {str(colour): count for colour, count in match.bananas().items()}
    return {"state": match.state, "winner": match.winner, "bananas": bananas, "champion": match.champion()}


def exact_move(text: str, rules: Rules) -> Move | None:
    """The move, if the text is exactly its notation."""
    with suppress(InputError):
        if str(move := read_move(text, rules.layout)) == text:
            return move
    return None


def one_for_each_jump(moves: Iterable[Move]) -> list[Move]:
    """Of an escape's many greys only one is kept."""
    return list(
        {(move.origin, move.via) if isinstance(move, Escape) else move: move for move in moves}.values()
    )
