"""The one question: can play lead from the start to a position that fits the pattern and the condition?"""

from dataclasses import dataclass, replace

from malpy.checker.certificate import anywhere
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import every_draw, piece_faults
from malpy.model.board import Token
from malpy.model.placement import leader_tokens
from malpy.model.position import Pattern, Position, usual_seats
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, as_pattern, as_position
from malpy.reach.seating import Seating
from malpy.support.arguments import as_count
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

LONGEST_WITHIN = 1_000_000


@dataclass(frozen=True)
class Question:
    """With no `pattern` any board will do, of `players` if that is given. With no `start`, any set-up."""

    rules: Rules
    pattern: Pattern | None = None
    condition: Condition | None = None
    start: Position | None = None
    within: int | None = None
    players: int | None = None

    @staticmethod
    def read(
        rules: Rules,
        position: PositionLike | None = None,
        where: str | None = None,
        start: PositionLike | None = None,
        within: int | None = None,
    ) -> "Question":
        """From what a caller of `possible` gave."""
        pattern = None if position is None else as_pattern(position, rules)
        if (
            pattern
            and isinstance(position, Position)
            and len(leader_tokens(position.players)) > position.players
        ):
            pattern = replace(pattern, seats_given=True)  # only then does the draw make a difference
        return Question(
            rules,
            pattern,
            None if where is None else read_condition(where, rules),
            None if start is None else _as_start(start, rules, pattern),
            None if within is None else as_count("within", within, 0, LONGEST_WITHIN),
        )

    @property
    def sought(self) -> Pattern:
        return self.pattern or anywhere(self.rules, self.players)

    @property
    def where(self) -> str | None:
        return self.condition.text if self.condition else None

    def seatings(self) -> list[Seating]:
        """Those that a no must cover: the usual draws, fewest players first, and then the other draws."""
        pattern, named = self.sought, self.condition.colours if self.condition else ()
        draws = [self.start.seats] if self.start else every_draw(pattern, self.rules, named)
        draws.sort(key=lambda seats: seats != usual_seats(len(seats)))
        return [
            Seating(
                pattern.seated(s) if pattern.mover else pattern, s, self.rules, self.condition, self.start
            )
            for s in draws
        ]


def _as_start(given: PositionLike, rules: Rules, sought: Pattern | None) -> Position:
    """No game need reach it, but it must be made of this game's tokens."""
    try:
        start = as_position(with_players_of(sought, as_pattern(given, rules)), rules)
        if fault := start_fault(start, rules):
            raise InputError(message("possible.odd_start", cause=fault))
    except InputError as error:
        raise error.at("from") from None
    return start


def with_players_of(sought: Pattern | None, start: Pattern) -> Pattern:
    """Who plays need be said only once, beside either of the two boards."""
    if (
        sought is None
        or sought.seats is None
        or start.seats_given
        or start.players not in (None, sought.players)
    ):
        return start
    return replace(start, seats=sought.seats, seats_given=sought.seats_given)


def start_fault(start: Position, rules: Rules) -> Message | None:
    """Why no question can be asked from here, if so."""
    if fault := next(piece_faults(start.pattern(), start.seats, rules), None):
        return fault.message
    absent = sum(not start.board.count(colour) for colour in start.seats) - start.board.count(Token.FACE_DOWN)
    return message("faults.several_winners", winners=absent, players=start.players) if absent > 1 else None
