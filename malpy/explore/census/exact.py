"""Exact counts of the arrangements, and of the positions that two players can reach."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from malpy.deduction.counting import Totals, grey_counts
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support import formats
from malpy.support.arguments import as_count, as_seconds
from malpy.support.budget import Budget, OutOfBudgetError, Progress
from malpy.support.messages import Language, Message, message

if TYPE_CHECKING:
    from malpy.kernel.components import Components

FORMAT = formats.CENSUS.stamp
PLAYERS = 2
MOST_BOARDS_TO_ENUMERATE = 500_000_000

# So few boards are visited in less time than the other method takes to compile.
_FEW_BOARDS = 1_000_000


@dataclass(frozen=True)
class Census:
    """`possible` and `stalemates` are indexed by the number of greys.

    What was not counted is None. `obstacle` then says why, unless only the components were asked for.
    `against` is the census under the second rule set, if there is one.
    """

    rules: Rules
    monkeys: int
    arrangements: int
    components: int | None = None
    largest: int | None = None
    possible: tuple[int, ...] | None = None
    stalemates: tuple[int, ...] | None = None
    obstacle: Message | None = None
    against: "Census | None" = None

    @property
    def complete(self) -> bool:
        return self.obstacle is None

    def sentences(self) -> list[Message]:
        places = len(self.rules.layout.monkey_fields)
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
            **({"against": self.against.to_json(lang)} if self.against else {}),
        }


def census(
    rules: RulesLike = "standard",
    *,
    monkeys: int | None = None,
    against: RulesLike | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Census:
    """Count exactly, or say why not. With `monkeys`, count only the components, for that many in all.

    `against` is a second rule set to count. `progress` is told how many per cent are done.
    """
    rule_sets = [load_rules(rules)] if against is None else [load_rules(rules), load_rules(against)]
    if monkeys is not None:
        monkeys = as_count("monkeys", monkeys, 1, min(len(each.layout.monkey_fields) for each in rule_sets))
    budget = Budget(math.inf if timeout is None else as_seconds(timeout), progress)
    counted: list[Census] = []

    def tick(share: float) -> None:
        budget.report(int(100 * (len(counted) + share) / len(rule_sets)), 100)
        budget.check()

    for each in rule_sets:
        counted.append(_census(each, monkeys, tick))
    return counted[0] if against is None else replace(counted[0], against=counted[1])


def _census(rules: Rules, monkeys: int | None, tick: Callable[[float], None]) -> Census:
    from malpy.kernel.components import components
    from malpy.kernel.forecast import refuse_what_cannot_fit

    placed, first_part = (monkeys, 1.0) if monkeys else (rules.monkeys_placed(PLAYERS), 0.05)
    result = Census(rules, placed, math.comb(len(rules.layout.monkey_fields), placed))
    try:
        refuse_what_cannot_fit(rules.layout, placed)
        found = components(rules.layout, placed, lambda share: tick(first_part * share))
        result = replace(result, components=len(found.sizes), largest=int(found.sizes.max()))
        if monkeys is None:
            counts = _count(rules, found, lambda share: tick(first_part + (1 - first_part) * share))
            possible, stalemates = _by_greys(stages(rules), counts)
            result = replace(result, possible=possible, stalemates=stalemates)
    except OutOfBudgetError as error:
        return replace(result, obstacle=message("census.unknown", cause=error.message))
    return result


def stages(rules: Rules) -> list[Totals]:
    """What can stand on the board after 0, 1, … escapes, down to one monkey each; the last has most greys.

    A number of escapes has several stages where a grey may have been turned away.
    """
    placed = rules.monkeys_placed(PLAYERS)
    return [
        Totals(placed - escapes, greys, won=False)
        for escapes in range(placed - PLAYERS + 1)
        for greys in grey_counts(escapes, False, PLAYERS, rules)
    ]


def _count(rules: Rules, found: "Components", tick: Callable[[float], None]) -> Iterator[tuple[int, int]]:
    from malpy.kernel.boards import boards_in, count_by_enumeration
    from malpy.kernel.positions import count_by_components

    boards = sum(boards_in(rules.layout, stage) for stage in stages(rules))
    if not rules.bans_jumper and boards > _FEW_BOARDS:
        return count_by_components(rules, found, stages(rules), tick)
    if boards > MOST_BOARDS_TO_ENUMERATE:
        raise OutOfBudgetError(message("census.same_monkey", boards=boards, most=MOST_BOARDS_TO_ENUMERATE))
    return count_by_enumeration(rules, stages(rules), tick)


def _by_greys(
    totals: list[Totals], counts: Iterable[tuple[int, int]]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Where an escape brings no grey, several stages have the same number of greys."""
    possible, stalemates = [0] * (totals[-1].greys + 1), [0] * (totals[-1].greys + 1)
    for stage, (reached, stuck) in zip(totals, counts, strict=True):
        possible[stage.greys] += reached
        stalemates[stage.greys] += stuck
    return tuple(possible), tuple(stalemates)
