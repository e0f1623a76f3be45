"""One wrong answer of an engine, as it is reported."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from malpy.interop.vectors.protocol import (
    Answer,
    EngineQuestion,
    MoveListing,
    exact_move,
    one_for_each_jump,
    reply_for,
    spelled_out,
)
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.records.game import Game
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
    def missing(self) -> tuple[str, ...]:
        """Legal moves that the engine does not allow."""
        return self._surplus(self.expected, self.got)

    @property
    def extra(self) -> tuple[str, ...]:
        """Moves that only the engine allows, and those that it lists twice."""
        return self._surplus(self.got, self.expected)

    def _surplus(self, one: Answer, other: Answer) -> tuple[str, ...]:
        if isinstance(one, MoveListing) and isinstance(other, MoveListing):
            return tuple(Counter(one.moves) - Counter(other.moves))
        return (str(self.move),) if other is None else ()

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            **self.reason.to_json(lang),
            "position": spelled_out(self.position),
            "move": None if self.move is None else str(self.move),
            "missing": list(self.missing),
            "extra": list(self.extra),
            "asked": self.question.to_json(),
            "expected": reply_for(self.expected),
            "got": reply_for(self.got),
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
