"""The protocol's question about a match: rounds that may stop anywhere, and what has come of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from malpy.interop.vectors.protocol import is_whole, malformed
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Move, Place
from malpy.model.position import Seats
from malpy.model.record import Record, RecordedRound, RecordedStep
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.records import read_record
from malpy.refereeing.records import Ruling, referee


class PlayedRound(NamedTuple):
    seats: Seats
    steps: tuple[Place | Move, ...] = ()

    def to_json(self) -> dict[str, object]:
        return {
            "seats": "".join(self.seats),
            "placement": [str(step) for step in self.steps if isinstance(step, Place)],
            "moves": [str(step) for step in self.steps if not isinstance(step, Place)],
        }


class MatchResult(NamedTuple):
    """`state` and `winner` are those of the last round."""

    state: str
    winner: str | None
    bananas: Mapping[str, int]
    champion: str | None

    @staticmethod
    def of(match: Match) -> "MatchResult":
        bananas = {str(colour): count for colour, count in match.bananas().items()}
        return MatchResult(match.state, match.winner, bananas, match.champion())


@dataclass(frozen=True)
class MatchQuestion:
    rounds: tuple[PlayedRound, ...]

    @staticmethod
    def about(game: Game) -> "MatchQuestion":
        """With a placement that gives each round's set-up."""
        steps = (tuple(step.action for step in played.steps) for played in read_record(game.record).rounds)
        games = (*game.earlier, game)
        return MatchQuestion(tuple(map(PlayedRound, (each.start.seats for each in games), steps)))

    def __len__(self) -> int:
        """The beginning of a round counts as a step too."""
        return sum(1 + len(played.steps) for played in self.rounds)

    @property
    def last_step(self) -> Place | Move | None:
        """None is the beginning of a round."""
        return self.rounds[-1].steps[-1] if self.rounds[-1].steps else None

    def up_to(self, length: int) -> "MatchQuestion":
        rounds = []
        for seats, steps in self.rounds:
            if length > 0:
                rounds.append(PlayedRound(seats, steps[: length - 1]))
            length -= 1 + len(steps)
        return MatchQuestion(tuple(rounds))

    def at_each_rounds_end(self) -> Iterator["MatchQuestion"]:
        return (MatchQuestion(self.rounds[:number]) for number in range(1, len(self.rounds) + 1))

    def then(self, *steps: Place | Move) -> "MatchQuestion":
        *earlier, last = self.rounds
        return MatchQuestion((*earlier, PlayedRound(last.seats, (*last.steps, *steps))))

    def then_a_round(self, seats: Seats) -> "MatchQuestion":
        return MatchQuestion((*self.rounds, PlayedRound(seats)))

    def record(self, rules: Rules) -> Record:
        rounds = (
            RecordedRound(len(seats), seats, None, tuple(map(RecordedStep, steps)))
            for seats, steps in self.rounds
        )
        return Record(rules, tuple(rounds))

    def ruling(self, rules: Rules) -> Ruling:
        return referee(self.record(rules))

    def to_json(self) -> dict[str, object]:
        return {"ask": "match", "rounds": [played.to_json() for played in self.rounds]}

    def answer(self, rules: Rules) -> MatchResult | None:
        """The model's. None is illegal."""
        ruling = self.ruling(rules)
        return MatchResult.of(ruling.match) if ruling.match and not ruling.refusal else None

    def read(self, reply: Mapping[str, object]) -> MatchResult | None:
        """The engine's. It may leave out a colour that has no bananas."""
        if reply.get("illegal") is True:
            return None
        state, winner, bananas, champion = (reply.get(key, ...) for key in MatchResult._fields)
        if not isinstance(state, str) or state not in set(State):
            raise malformed(reply, "state")
        if not isinstance(winner, str | None):
            raise malformed(reply, "winner")
        if not isinstance(bananas, dict) or not all(map(is_whole, bananas.values())):
            raise malformed(reply, "bananas")
        if not isinstance(champion, str | None):
            raise malformed(reply, "champion")
        counts = dict.fromkeys(map(str, self.rounds[-1].seats), 0)
        return MatchResult(state, winner, counts | {c: int(n) for c, n in bananas.items() if n}, champion)
