"""One seating's part of a question: the boards that would answer it, a batch at a time."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from malpy.checker.completions import COMPLETIONS_LIMIT, Completions
from malpy.deduction.counting import Totals, allowed_totals
from malpy.model.board import Board
from malpy.model.field import Field
from malpy.model.position import Last, Pattern, Seats
from malpy.model.rules import Rules
from malpy.reach.backwards import Backwards, Node, backwards
from malpy.reach.closed_fields import ClosedFields

_BATCH = 16


@dataclass(frozen=True)
class Seating:
    pattern: Pattern
    seats: Seats
    rules: Rules

    @property
    def players(self) -> int:
        return len(self.seats)

    @property
    def backwards(self) -> Backwards:
        return backwards(self.rules, self.players)

    def completions(self) -> list[tuple[Totals, Completions]]:
        """Fewest escapes first, without the totals that plainly cannot end in the escape that they need."""
        found = []
        for totals in allowed_totals(self.pattern, self.seats, self.rules):
            completions = Completions.of(self.pattern, totals, self.rules)
            must_escape = totals.won or self.pattern.last is Last.OUT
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
        at_start = self.pattern.last in (None, Last.NONE) and self.pattern.turn in (None, 1)
        return at_start and self.backwards.is_set_up(node)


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
