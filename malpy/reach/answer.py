"""The answer to "is this position possible?"."""

from dataclasses import dataclass
from enum import StrEnum

from malpy.checker.certificate import FORMAT, Certificate
from malpy.model.field import Field
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.support.errors import Reason
from malpy.support.messages import Language, Message, message


class Verdict(StrEnum):
    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Answer:
    """A yes has `game`; a no has `reasons` and `certificate`; unknown has neither.

    `lower_bound` is set when the shortest game was asked for: no game has fewer moves.
    """

    verdict: Verdict
    position: Pattern
    rules: Rules
    game: Game | None = None
    reasons: tuple[Reason, ...] = ()
    certificate: Certificate | None = None
    highlight: tuple[Field, ...] = ()
    lower_bound: int | None = None

    @property
    def shortest(self) -> bool:
        """True only when the game is proved shortest."""
        return self.game is not None and self.lower_bound == len(self.game.moves)

    def summary(self) -> Message:
        if self.game is None:
            return message(f"possible.{self.verdict}")
        if not self.game.moves:
            return message("possible.set_up", players=self.game.players)
        return message("possible.possible", moves=len(self.game.moves), players=self.game.players)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": FORMAT,
            "verdict": self.verdict.value,
            "position": str(self.position),
            "rules": self.rules.to_json(),
            "game": self.game and self.game.to_json(),
            "completed": self.game and str(self.game.end),
            "shortest": self.shortest,
            "lower_bound": self.lower_bound,
            "reasons": [reason.to_json(lang) for reason in self.reasons],
            "certificate": self.certificate and self.certificate.to_json(),
        }

    def _repr_svg_(self) -> str:
        from malpy.diagrams.board import board_svg

        shown = self.game.end if self.game else self.position
        return board_svg(shown, self.rules, highlight=self.highlight, title=self.summary().text())
