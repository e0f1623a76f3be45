"""One wrong answer of an engine, as it is reported."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from malpy.interop.protocol import ILLEGAL, Json, PositionQuestion, Question, exact_move, one_for_each_jump
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Language


@dataclass(frozen=True)
class Mismatch:
    rules: Rules
    question: Question
    expected: Json
    got: Json
    reason: Reason

    @cached_property
    def game(self) -> Game:
        """It leads to the position."""
        return self.question.game(self.rules)

    @property
    def position(self) -> Position:
        return self.game.end

    @property
    def move(self) -> Move | None:
        """None if all moves were asked for, or a match."""
        return self.question.move if isinstance(self.question, PositionQuestion) else None

    @property
    def rule(self) -> str:
        return self.reason.rule

    @property
    def record(self) -> str:
        return self.question.record(self.rules)

    @property
    def missing(self) -> tuple[str, ...]:
        """Legal moves that the engine does not allow."""
        return self._surplus(self.expected, self.got)

    @property
    def extra(self) -> tuple[str, ...]:
        """Moves that only the engine allows, and those that it lists twice."""
        return self._surplus(self.got, self.expected)

    def _surplus(self, one: Json, other: Json) -> tuple[str, ...]:
        if "moves" in one:
            return tuple(Counter(one["moves"]) - Counter(other["moves"]))
        return (str(self.move),) if self.move and other == ILLEGAL else ()

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            **self.reason.to_json(lang),
            "position": self.position.spelled_out(),
            "move": self.move and str(self.move),
            "missing": list(self.missing),
            "extra": list(self.extra),
            "asked": self.question.to_json(),
            "expected": dict(self.expected),
            "got": dict(self.got),
            "game": self.game.to_json(),
        }

    def svg(self, lang: Language = "en") -> str:
        """Arrows for the missing moves, and barred arrows for the extra ones."""
        from malpy.diagrams.board import board_svg

        played = [str(self.move)] if self.move and not self.extra else []
        arrows, barred = self._drawable(self.missing or played), self._drawable(self.extra)
        title = self.reason.text(lang)
        return board_svg(self.position, self.rules, arrows=arrows, barred=barred, lang=lang, title=title)

    def _drawable(self, texts: Iterable[str]) -> list[Move]:
        return one_for_each_jump(filter(None, (exact_move(text, self.rules) for text in texts)))

    def _repr_svg_(self) -> str:
        return self.svg()
