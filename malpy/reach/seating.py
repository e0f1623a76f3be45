"""One draw's part of a question, and the boards that would answer its pattern, a batch at a time."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.checker.question import Case, Question
from malpy.conditions.condition import Condition, Term
from malpy.conditions.evaluation import holds
from malpy.deduction.counting import Totals, allowed_totals
from malpy.model.board import COLOURS, Board
from malpy.model.field import Field
from malpy.model.position import Last, Position
from malpy.model.rules import Rules
from malpy.reach.backwards import Backwards, Node, backwards
from malpy.reach.closed_fields import ClosedFields

_BATCH = 16


@dataclass(frozen=True)
class Seating(Case):
    @property
    def backwards(self) -> Backwards:
        return backwards(self.rules, self.players, self.start)

    @property
    def is_plain(self) -> bool:
        """Whether it asks only for a pattern, from the set-ups."""
        return self.condition is None and self.start is None

    @property
    def is_anywhere(self) -> bool:
        """Whether the pattern leaves everything open."""
        pattern = self.pattern
        return len(pattern.open_fields) == len(self.rules.layout.monkey_fields) and not (
            pattern.turn or pattern.last
        )

    @cached_property
    def needs(self) -> list[Term]:
        """The parts of the condition that must all hold, but for those that only count the players."""
        return [term for term in self._conjuncts() if not _is_about_players(term)]

    def has_the_players(self) -> bool:
        """Whether the parts that only count the players hold."""
        position = Position(self.rules.layout.bare_board(), self.seats)
        parts = filter(_is_about_players, self._conjuncts())
        return all(holds(Condition("", term), position, self.rules) for term in parts)

    def has_every_game_of(self, other: "Seating") -> bool:
        """Fewer players with the same monkeys have every game of more, as long as nobody wins it."""
        pattern, condition, placed = self.pattern, self.condition, self.rules.monkeys_placed
        if (
            self.start
            or self.players >= other.players
            or placed(self.players) != placed(other.players)
            or not condition
        ):
            return False
        tells_seats = condition.colours or condition.uses("turn", "players", "next") or pattern.turn
        is_face_down = not any(token in COLOURS for token in pattern.board.values())
        return is_face_down and not tells_seats and any(term.operator == "stuck" for term in self.needs)

    def _conjuncts(self) -> Iterator[Term]:
        waiting = [self.condition.term] if self.condition else []
        for term in waiting:
            if term.operator == "and":
                waiting += term.operands
            else:
                yield term

    def completions(self) -> list[tuple[Totals, Completions]]:
        """Fewest escapes first, without the totals that plainly cannot end in the escape that they need."""
        found = []
        for totals in allowed_totals(self.pattern, self.seats, self.rules, self.start):
            completions = Completions.of(self.pattern, totals, self.rules, self.start)
            has_escaped = totals.monkeys < self.backwards.placed
            must_escape = has_escaped and (totals.won or self.pattern.last is Last.OUT)
            if completions.count and (not must_escape or completions.allows_last_escape()):
                found.append((totals, completions))
        return found

    def batches(self, closed_fields: ClosedFields) -> Iterator[list[Node]]:
        """Final boards. The batches end only if they have held them all; too many are sampled for ever."""
        back = self.backwards
        sources = [
            (totals.won, iter(boards) if boards.count <= COMPLETIONS_LIMIT else _samples(boards, self.rules))
            for totals, boards in self.completions()
            if totals.monkeys < back.placed
            or not closed_fields.confine(back.geometry.pack(boards.usable_fields))
        ]
        while batch := [
            back.node(board, won=won) for won, boards in sources for board in islice(boards, _BATCH)
        ]:
            yield batch

    def is_met_at_once(self, node: Node) -> bool:
        """Whether the game of no moves answers the question."""
        last, turn = (self.start.last, self.start.turn) if self.start else (Last.NONE, 1)
        at_start = self.pattern.last in (None, last) and self.pattern.turn in (None, turn)
        return at_start and self.backwards.is_set_up(node)


def seatings_of(question: Question) -> list[Seating]:
    return [Seating(**vars(case)) for case in question.cases()]


def _is_about_players(term: Term) -> bool:
    return all(part.operands or part.operator in ("players", "number") for part in term.parts()) and not any(
        part.operator == "next" for part in term.parts()
    )


def _samples(completions: Completions, rules: Rules) -> Iterator[Board]:
    """Half of them favour the start fields, which makes for short games; the others miss nothing."""
    chance = random.Random(0)
    for number in count():
        pull = 0.9 if number % 2 == 0 else 0.0
        rank: dict[Field, float] = {
            f: chance.random() - pull * (f in rules.start_fields) for f in completions.optional
        }
        extra = sorted(rank, key=rank.__getitem__)[: completions.extra]
        yield completions.board(extra, chance.sample([*completions.forced, *extra], completions.greys))
