"""The one question: can play lead from the start to a position that fits the pattern and the condition?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from malpy.board.tokens import Token
from malpy.conditions.condition import Condition, Term
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import Totals, allowed_totals, faults, first_totals, piece_faults, start_endings
from malpy.deduction.draws import allowed_draws, every_draw, seats_matter, unlike_draws
from malpy.model.placement import leader_tokens
from malpy.model.position import Last, Pattern, Position, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.support.errors import Reason
from malpy.support.messages import Message, message

# The two endings that a condition cannot state, since they speak of a game's future or of its past.
Ending = Literal["dead", "loop"]


def anywhere(rules: Rules, players: int | None = None) -> Pattern:
    """The pattern that every board fits."""
    seats = usual_seats(players) if players else None
    return Pattern(rules.layout.bare_board(), seats, open_fields=frozenset(rules.layout.monkey_fields))


@dataclass(frozen=True)
class Case:
    """The part of a question that has one draw of the leaders, and one seat to move at the start."""

    pattern: Pattern
    seats: Seats
    rules: Rules
    condition: Condition | None = None
    start: Position | None = None
    goal: Ending | None = None

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def conjuncts(self) -> list[Term]:
        return self.condition.conjuncts if self.condition else []

    @cached_property
    def first(self) -> Totals:
        return first_totals(self.players, self.rules, self.start)

    @cached_property
    def totals(self) -> list[Totals]:
        return allowed_totals(self.pattern, self.seats, self.rules, self.start)

    @property
    def faults(self) -> list[Reason]:
        return faults(self.pattern, self.seats, self.rules, self.start)


@dataclass(frozen=True)
class Question:
    """With no `pattern` any board will do, of `players` if that is given. With no `start`, any set-up.

    A `start` that is a `Pattern` stands for every position that fits it and has no other last move.
    """

    rules: Rules
    pattern: Pattern | None = None
    condition: Condition | None = None
    start: Pattern | Position | None = None
    within: int | None = None
    players: int | None = None
    goal: Ending | None = None

    @staticmethod
    def of_goal(goal: str, rules: Rules, players: int) -> "Question":
        """That of `find`: can a round end in a `win`, in a `stalemate`, `dead` or in a `loop`?"""
        if where := {"win": "won", "stalemate": "stuck"}.get(goal):
            return Question(rules, condition=read_condition(where, rules), players=players)
        return Question(rules, players=players, goal="dead" if goal == "dead" else "loop")

    @property
    def is_about_matches(self) -> bool:
        return self.condition is not None and self.condition.is_about_matches

    @property
    def sought(self) -> Pattern:
        return self.pattern or anywhere(self.rules, self.players)

    @property
    def where(self) -> str | None:
        return self.condition.text if self.condition else None

    @property
    def starts(self) -> Pattern | None:
        """What the first position of a game must fit, if that is not a set-up."""
        if isinstance(self.start, Position):
            return as_given(self.start, self.rules)
        return self.start and replace(self.start, last=self.start.last or Last.NONE)

    def cases(self) -> list[Case]:
        """Those that a no must cover: the usual draws, fewest players first, and then the other draws."""
        pattern, cases = self.sought, []
        for seats, start in sorted(self._beginnings(), key=lambda each: each[0] != usual_seats(len(each[0]))):
            seated = pattern.seated(seats) if pattern.mover and pattern.allows_draw(seats) else pattern
            cases.append(Case(seated, seats, self.rules, self.condition, start, self.goal))
        return cases

    def _beginnings(self) -> Iterator[tuple[Seats, Position | None]]:
        """Of the draws and the starts that the question cannot tell apart, one stands for all."""
        pattern, condition, starts, rules = self.sought, self.condition, self.starts, self.rules
        named = condition.colours if condition else ()
        if starts is None:
            yield from ((seats, None) for seats in every_draw(pattern, rules, named))
            return
        unlike = unlike_draws(allowed_draws(starts, rules), rules, [starts, pattern], named)
        draws = [seats for seats in unlike if not start_fault(starts, seats, rules)]
        reads_turn = pattern.turn or pattern.mover or (condition and condition.reads_turn)
        reads_turn = reads_turn or seats_matter(rules) or rules.reads("turn")
        for seats in list(filter(pattern.allows_draw, draws)) or draws[:1]:
            given = starts.turn_under(seats)
            for turn in [given] if given else range(1, len(seats) + 1) if reads_turn else [1]:
                yield seats, Position(starts.board, seats, turn, starts.last or Last.NONE)


def as_given(position: Position, rules: Rules) -> Pattern:
    """The pattern that leaves nothing open. Its draw is written out only where that matters."""
    draw_matters = len(leader_tokens(position.players)) > position.players or seats_matter(rules)
    return position.pattern().seated(position.seats) if draw_matters else position.pattern()


def whether_anybody_wins(position: Position, rules: Rules) -> Question:
    """A no shows that the round is dead. It is taken to go on, even if face-down colours leave that open."""
    escapes = rules.monkeys_placed(position.players) - len(position.board.monkeys())
    where = f"won and escapes > {escapes}" if True in start_endings(position, rules) else "won"
    return Question(rules, condition=read_condition(where, rules), start=as_given(position, rules))


def start_fault(start: Pattern, seats: Seats, rules: Rules) -> Message | None:
    """Why no round of these seats can go on from here, or end here, if so. No game need reach it."""
    if fault := next(piece_faults(start, seats, rules), None):
        return fault.message
    absent = sum(not start.board.count(colour) for colour in seats) - start.board.count(Token.FACE_DOWN)
    return message("faults.several_winners", winners=absent, players=len(seats)) if absent > 1 else None
