"""One wrong answer of an engine, as it is reported."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from malpy.interop.vectors.match_questions import MatchQuestion, MatchResult
from malpy.interop.vectors.protocol import (
    Answer,
    EngineQuestion,
    MoveListing,
    exact_move,
    one_for_each_jump,
    reply_for,
)
from malpy.model.game import Game
from malpy.model.move import Move, Place
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Language


@dataclass(frozen=True)
class Mismatch:
    """`game` leads to the position. `move` is the one that was played, or None if all were asked for."""

    game: Game
    question: EngineQuestion
    expected: Answer
    got: Answer
    reason: Reason

    @property
    def position(self) -> Position:
        return self.question.position

    @property
    def move(self) -> Move | None:
        return self.question.move

    @property
    def rule(self) -> str:
        return self.reason.rule

    @property
    def record(self) -> str:
        return self.game.record

    @property
    def missing(self) -> tuple[str, ...]:
        """Legal moves that the engine does not allow."""
        return self._surplus(self.expected, self.got)

    @property
    def extra(self) -> tuple[str, ...]:
        """Moves that only the engine allows, and those that it lists twice."""
        return self._surplus(self.got, self.expected)

    def replies(self) -> dict[str, dict[str, object]]:
        return {"expected": reply_for(self.expected), "got": reply_for(self.got)}

    def _surplus(self, one: Answer, other: Answer) -> tuple[str, ...]:
        if isinstance(one, MoveListing) and isinstance(other, MoveListing):
            return tuple(Counter(one.moves) - Counter(other.moves))
        return (str(self.move),) if other is None else ()

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            **self.reason.to_json(lang),
            "position": self.position.spelled_out(),
            "move": None if self.move is None else str(self.move),
            "missing": list(self.missing),
            "extra": list(self.extra),
            "asked": self.question.to_json(),
            **self.replies(),
            "game": self.game.to_json(),
        }

    def svg(self, lang: Language = "en") -> str:
        """Arrows for the missing moves, and barred arrows for the extra ones."""
        from malpy.diagrams.board import board_svg

        played = [str(self.move)] if self.move and not self.extra else []
        arrows, barred = self._drawable(self.missing or played), self._drawable(self.extra)
        rules, title = self.game.rules, self.reason.text(lang)
        return board_svg(self.position, rules, arrows=arrows, barred=barred, lang=lang, title=title)

    def _drawable(self, texts: Iterable[str]) -> list[Move]:
        return one_for_each_jump(filter(None, (exact_move(text, self.game.rules) for text in texts)))

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True)
class MatchMismatch:
    """The engine is right about the match until its last step, and wrong after it."""

    rules: Rules
    question: MatchQuestion
    expected: MatchResult | None
    got: MatchResult | None
    reason: Reason

    @property
    def position(self) -> Position:
        """After the last legal step."""
        return self._position_in(self.question)

    @property
    def rule(self) -> str:
        return self.reason.rule

    @property
    def record(self) -> str:
        return str(self.question.record(self.rules))

    def replies(self) -> dict[str, dict[str, object]]:
        answers = {"expected": self.expected, "got": self.got}
        return {key: answer._asdict() if answer else reply_for(None) for key, answer in answers.items()}

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        seats, steps = self.question.rounds[-1]
        moves = [str(step) for step in steps if not isinstance(step, Place)]
        start = self._position_in(self.question.up_to(len(self.question) - len(moves)))
        return {
            **self.reason.to_json(lang),
            "position": self.position.spelled_out(),
            "move": None,
            "missing": [],
            "extra": [],
            "asked": self.question.to_json(),
            **self.replies(),
            "game": {"start": str(start), "players": len(seats), "moves": moves, "record": self.record},
        }

    def svg(self, lang: Language = "en") -> str:
        from malpy.diagrams.board import board_svg

        return board_svg(self.position, self.rules, lang=lang, title=self.reason.text(lang))

    def _position_in(self, question: MatchQuestion) -> Position:
        match = question.ruling(self.rules).match
        return match.position if match else Position(self.rules.layout.bare_board(), question.rounds[0].seats)

    def _repr_svg_(self) -> str:
        return self.svg()
