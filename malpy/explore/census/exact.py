"""Exact counts of the arrangements, and of the positions that two players can reach."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from math import comb
from typing import TYPE_CHECKING

from malpy.deduction.counting import Totals, greys_after
from malpy.model.field import fields
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count, as_seconds
from malpy.support.messages import Language, Message, message

if TYPE_CHECKING:
    from malpy.kernel.components import Components

FORMAT = "malpy-census 1"
PLAYERS = 2
MOST_BOARDS_TO_ENUMERATE = 500_000_000

# So few boards are visited in less time than the other method takes to compile.
_FEW_BOARDS = 1_000_000


@dataclass(frozen=True)
class Census:
    """`possible` and `stalemates` are indexed by the number of greys.

    What was not counted is None. `obstacle` then says why, unless only the components were asked for.
    """

    rules: Rules
    monkeys: int
    arrangements: int
    components: int | None = None
    largest: int | None = None
    possible: tuple[int, ...] | None = None
    stalemates: tuple[int, ...] | None = None
    obstacle: Message | None = None

    @property
    def complete(self) -> bool:
        return self.obstacle is None

    def sentences(self) -> list[Message]:
        places = len(fields(self.rules.radius)) - 1
        said = [message("census.arrangements", monkeys=self.monkeys, fields=places, count=self.arrangements)]
        if self.components and self.largest:
            share = 100 * self.largest / self.arrangements
            said.append(
                message("census.components", count=self.components, largest=self.largest, share=share)
            )
        if self.possible and self.stalemates:
            said.append(
                message("census.totals", possible=sum(self.possible), stalemates=sum(self.stalemates))
            )
        return [*said, self.obstacle] if self.obstacle else said

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "format": FORMAT,
            "rules": self.rules.to_json(),
            "monkeys": self.monkeys,
            "complete": self.complete,
            "arrangements": self.arrangements,
            "components": self.components,
            "largest": self.largest,
            "possible": self.possible and list(self.possible),
            "stalemates": self.stalemates and list(self.stalemates),
            "obstacle": self.obstacle and self.obstacle.text(lang),
        }


def census(
    rules: RulesLike = "standard",
    *,
    monkeys: int | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int | None], None] | None = None,
) -> Census:
    """Count exactly, or say why not. With `monkeys`, count only the components, for that many in all.

    `progress` is told how many per cent are done.
    """
    rules = load_rules(rules)
    places = len(fields(rules.radius)) - 1
    placed = rules.monkeys_placed(PLAYERS) if monkeys is None else as_count("monkeys", monkeys, 1, places)
    deadline = None if timeout is None else time.monotonic() + as_seconds(timeout)

    from malpy.kernel.components import components
    from malpy.kernel.forecast import refuse_what_cannot_fit
    from malpy.kernel.memory import TooLargeError

    def tick(share: float) -> None:
        if progress:
            progress(int(100 * share), 100)
        if deadline and time.monotonic() > deadline:
            raise TooLargeError(message("census.out_of_time", seconds=timeout))

    result, first_part = Census(rules, placed, comb(places, placed)), 1 if monkeys else 0.05
    try:
        refuse_what_cannot_fit(rules.radius, placed)
        found = components(rules.radius, placed, lambda share: tick(first_part * share))
        result = replace(result, components=len(found.sizes), largest=int(found.sizes.max()))
        if monkeys is None:
            counts = _count(rules, found, lambda share: tick(first_part + (1 - first_part) * share))
            possible, stalemates = _by_greys(stages(rules), counts)
            result = replace(result, possible=possible, stalemates=stalemates)
    except TooLargeError as error:
        return replace(result, obstacle=error.message)
    return result


def stages(rules: Rules) -> list[Totals]:
    """What stands on the board after 0, 1, … escapes, down to the one monkey each that leaves it open."""
    placed = rules.monkeys_placed(PLAYERS)
    return [
        Totals(placed - escapes, greys_after(escapes, False, PLAYERS, rules), won=False)
        for escapes in range(placed - PLAYERS + 1)
    ]


def _count(rules: Rules, found: "Components", tick: Callable[[float], None]) -> Iterator[tuple[int, int]]:
    from malpy.kernel.boards import boards_in, count_by_enumeration
    from malpy.kernel.memory import TooLargeError
    from malpy.kernel.positions import count_by_components

    boards = sum(boards_in(rules.radius, stage) for stage in stages(rules))
    if rules.undo_ban != "same-monkey" and boards > _FEW_BOARDS:
        return count_by_components(rules, found, stages(rules), tick)
    if boards > MOST_BOARDS_TO_ENUMERATE:
        raise TooLargeError(message("census.same_monkey", boards=boards, most=MOST_BOARDS_TO_ENUMERATE))
    return count_by_enumeration(rules, stages(rules), tick)


def _by_greys(
    totals: list[Totals], counts: Iterable[tuple[int, int]]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Once the box is empty, several stages have the same number of greys."""
    possible, stalemates = [0] * (totals[-1].greys + 1), [0] * (totals[-1].greys + 1)
    for stage, (reached, stuck) in zip(totals, counts, strict=True):
        possible[stage.greys] += reached
        stalemates[stage.greys] += stuck
    return tuple(possible), tuple(stalemates)
