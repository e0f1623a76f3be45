"""What `solve` gives: for one position, and for every set-up."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from malpy.explore.assumptions import premises_json
from malpy.model import moving
from malpy.model.move import Move
from malpy.model.position import Position
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.support.messages import Language, Message, message


def following(position: Position, rules: Rules) -> dict[Move, Position]:
    return {move: moving.after(position, move) for move in moving.legal_moves(position, rules)}


def voids_on_return(rules: Rules) -> bool:
    """Whether the round ends if play comes back to a position that it has had.

    No higher repetition limit matters: the quickest win never repeats a position, so only a slower move
    before it can let one recur, and only once.
    """
    return rules.repetition == 2


class Value(StrEnum):
    """How the round ends with best play, for the seat to move. One that is stuck or endless is a draw."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"


@dataclass(frozen=True)
class Solution:
    """`wins` has each move proved to force a win, quickest first, with the moves that it takes at most.

    The moves in `undecided` are known only not to win within `searched` moves, which is None if the whole
    future was seen. Without a `depth` there is a `value` too, unless it is unknown. The winner hurries and
    the loser delays, so the round ends `in_moves`; `best_moves` are those that keep to both.

    With a `depth`, `duals` has the number of each later move of the winner in the main line, and the other
    moves that would also win there within the depth. It is None if the time ran out.
    """

    position: Position
    rules: Rules
    depth: int | None
    wins: tuple[tuple[Move, int], ...]
    main_line: tuple[Move, ...]
    undecided: tuple[Move, ...]
    searched: int | None
    value: Value | None = None
    in_moves: int | None = None
    best_moves: tuple[Move, ...] = ()
    duals: tuple[tuple[int, tuple[Move, ...]], ...] | None = None

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def winning_moves(self) -> tuple[Move, ...] | None:
        """All of them, or None if some moves are undecided."""
        return tuple(move for move, _ in self.wins) if self.complete else None

    def summary(self) -> Message:
        seat = self.position.turn
        facts = {"seat": seat, "colour": self.position.seats[seat - 1].label}
        if (state := Round(self.rules, self.position).state) is not State.PLAYING:
            return message(f"solve.{state}")
        if self.depth is None:
            key = f"solve.value_{self.value or 'unknown'}"
            return message(key, moves=self.in_moves, searched=self.searched, **facts)
        if not self.complete:
            left = len(self.undecided)
            return message("solve.unknown", count=left, searched=self.searched, depth=self.depth, **facts)
        key = {0: "solve.none", 1: "solve.unique"}.get(len(self.wins), "solve.several")
        return message(key, count=len(self.wins), depth=self.depth, **facts)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        best_moves = [str(move) for move in self.best_moves]
        best_play = {"value": self.value, "in_moves": self.in_moves, "best_moves": best_moves}
        duals = {str(number): list(map(str, moves)) for number, moves in self.duals or ()}
        return {
            **premises_json(self.position, self.rules, lang),
            "depth": self.depth,
            **(best_play if self.depth is None else {"duals": None if self.duals is None else duals}),
            "complete": self.complete,
            "winning_moves": [str(move) for move, _ in self.wins] if self.complete else None,
            "wins": [{"move": str(move), "within": within} for move, within in self.wins],
            "main_line": [str(move) for move in self.main_line],
            "undecided": [str(move) for move in self.undecided],
            "searched": self.searched,
            "summary": self.summary().text(lang),
        }

    def _repr_svg_(self) -> str:
        from malpy.diagrams.board import board_svg

        return board_svg(self.position, self.rules, arrows=self.main_line[:1])


class SetUpValue(NamedTuple):
    """The value is for the starting player, and None if it is unknown."""

    position: Position
    value: Value | None = None
    in_moves: int | None = None


@dataclass(frozen=True)
class SetUpValues:
    """Each of the `count` set-ups of two players, with its value. If they are too many, none is listed."""

    rules: Rules
    count: int
    set_ups: tuple[SetUpValue, ...]

    def tally(self) -> dict[str, int]:
        found = Counter(each.value for each in self.set_ups)
        decided = {value.value: found[value] for value in Value}
        return decided | {"unknown": self.count - sum(decided.values())}

    @property
    def complete(self) -> bool:
        return not self.tally()["unknown"]

    def summary(self) -> Message:
        return message(
            "solve.set_ups" if self.set_ups else "solve.too_many_set_ups", count=self.count, **self.tally()
        )

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "rules": self.rules.to_json(),
            "complete": self.complete,
            "count": self.count,
            "tally": self.tally(),
            "set_ups": [
                {"position": str(position), "value": value, "in_moves": in_moves}
                for position, value, in_moves in self.set_ups
            ],
            "summary": self.summary().text(lang),
        }
