"""The answer to "is this position possible?"."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from malpy.board.field import Field
from malpy.checker.certificate import Certificate
from malpy.checker.question import Question
from malpy.model.game import Game
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.formats import ANSWER
from malpy.support.messages import Language, Message, message


class Verdict(StrEnum):
    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Nearby:
    """A possible position, what to change to get it, and the fields that this changes."""

    position: Pattern
    change: Message
    fields: tuple[Field, ...]

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {"position": str(self.position), "change": self.change.text(lang)}


@dataclass(frozen=True)
class Answer:
    """A yes has `game`; a no has `reasons` and `certificate`; unknown has neither.

    Only a no that depends on `within` has no certificate. `lower_bound` is set then, and when the shortest
    game was asked for: no game has fewer moves.
    """

    verdict: Verdict
    position: Pattern
    rules: Rules
    game: Game | None = None
    reasons: tuple[Reason, ...] = ()
    certificate: Certificate | None = None
    highlight: tuple[Field, ...] = ()
    lower_bound: int | None = None
    where: str | None = None
    start: Pattern | None = None
    within: int | None = None
    nearest: tuple[Nearby, ...] = ()
    nearest_cut: bool = False  # there may be more that are as near
    cause: Message | None = None  # why it is unknown, where more time would not help

    @staticmethod
    def to(question: Question, verdict: Verdict, **evidence: Any) -> "Answer":
        asked: dict[str, Any] = {"where": question.where, "start": question.starts, "within": question.within}
        return Answer(verdict, question.sought, question.rules, **asked, **evidence)

    @property
    def shortest(self) -> bool:
        """True only when the game is proved shortest."""
        return self.game is not None and self.lower_bound == len(self.game.moves)

    def summary(self) -> Message:
        if self.verdict is Verdict.UNKNOWN:
            return message("matches.unknown", cause=self.cause) if self.cause else message("possible.unknown")
        if self.game is None and self.certificate is None:
            return message("possible.not_within", within=self.within)
        kind = "_from" if self.start else "_where" if self.where else ""
        if self.game is None:
            return message(f"possible.impossible{kind}")
        if self.game.earlier or self.game.placed is not None:
            facts = {"round": self.game.match.round_number, "players": self.game.players}
            return message("matches.possible", is_placing=self.game.placed is not None, **facts)
        key = "possible.possible" if self.game.moves else "possible.set_up"
        return message(f"{key}{kind}", moves=len(self.game.moves), players=self.game.players)

    def about_the_nearest(self) -> Message:
        if not self.nearest:
            return message("nearest.none")
        return message("nearest.some" if self.nearest_cut else "nearest.all")

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": ANSWER.version,
            "verdict": self.verdict.value,
            "position": str(self.position),
            "where": self.where,
            "from": self.start and str(self.start),
            "within": self.within,
            "rules": self.rules.to_json(),
            "game": self.game and self.game.to_json(),
            "completed": self.game and str(self.game.end),
            "shortest": self.shortest,
            "lower_bound": self.lower_bound,
            **({"cause": self.cause.text(lang)} if self.cause else {}),
            "reasons": [reason.to_json(lang) for reason in self.reasons],
            "certificate": self.certificate and self.certificate.to_json(),
            "nearest": [nearby.to_json(lang) for nearby in self.nearest],
            **({"nearest_cut": True} if self.nearest_cut else {}),
        }

    def _repr_svg_(self) -> str:
        from malpy.diagrams.board import board_svg

        shown = self.game.end if self.game else self.position
        return board_svg(shown, self.rules, highlight=self.highlight, title=self.summary().text())
