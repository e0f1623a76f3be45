"""Exact counts of the arrangements, and of the positions that two players can reach."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from malpy.deduction.counting import Totals, escapes_can_be_counted, grey_counts
from malpy.kernel import needs
from malpy.model.placement import all_draws
from malpy.model.rules import Rules
from malpy.model.traits import Trait, in_words
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.search.playouts import count_set_ups, set_ups
from malpy.support import formats
from malpy.support.arguments import as_count, as_seconds
from malpy.support.budget import Budget, OutOfBudgetError, Progress
from malpy.support.messages import Language, Message, message

if TYPE_CHECKING:
    from malpy.kernel.components import Components

FORMAT = formats.CENSUS.stamp
PLAYERS = 2
MOST_BOARDS_TO_ENUMERATE = 500_000_000
MOST_SET_UPS = 100_000

# So few boards are visited in less time than the other method takes to compile.
_FEW_BOARDS = 1_000_000
_MOST_SITUATIONS = 30_000_000
# Where far more could be reached, rules that bar most moves may still keep play within so many.
_FEW_SITUATIONS = 2_000_000


@dataclass(frozen=True)
class Census:
    """`possible` and `stalemates` are indexed by the number of greys.

    What was not counted is None. `obstacle` then says why, unless only the components were asked for, or
    only they are missing: there are none where a jump cannot always be jumped back.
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

    def sentences(self) -> Iterator[Message]:
        places = len(self.rules.layout.monkey_fields)
        yield message("census.arrangements", monkeys=self.monkeys, fields=places, count=self.arrangements)
        if self.components and self.largest:
            share = 100 * self.largest / self.arrangements
            yield message("census.components", count=self.components, largest=self.largest, share=share)
        if self.possible and self.stalemates:
            yield message("census.totals", possible=sum(self.possible), stalemates=sum(self.stalemates))
        if self.obstacle:
            yield self.obstacle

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
    from malpy.kernel.components import Components
    from malpy.kernel.forecast import refuse_what_cannot_fit

    placed, first_part = (monkeys, 1.0) if monkeys else (rules.monkeys_placed(PLAYERS), 0.05)
    result, found = Census(rules, placed, math.comb(len(rules.layout.monkey_fields), placed)), None
    if rules.has(Trait.FACE_DOWN | Trait.PRINTED_BAN):
        rules = rules.changed(chain=1)  # where the turn does not matter, a chain reaches nothing new
    try:
        if rules.has(needs.COMPONENTS):
            refuse_what_cannot_fit(rules.layout, placed)
            found = Components(rules.layout, placed, lambda share: tick(first_part * share))
            result = replace(result, components=len(found.sizes), largest=int(found.sizes.max()))
        elif monkeys:
            raise OutOfBudgetError(message("census.needs", needs=in_words(rules.lacks(needs.COMPONENTS))))
        if monkeys is None:
            # Where an escape brings no grey, several stages have the same number of greys.
            possible, stalemates = ([0] * (1 + max(stage.greys for stage in stages(rules))) for _ in range(2))
            counts = _counts(rules, found, lambda share: tick(first_part + (1 - first_part) * share))
            for greys, reached, stuck in counts:
                possible[greys] += reached
                stalemates[greys] += stuck
            result = replace(result, possible=tuple(possible), stalemates=tuple(stalemates))
    except OutOfBudgetError as error:
        return replace(result, obstacle=message("census.unknown", cause=error.message))
    return result


def stages(rules: Rules) -> dict[Totals, int]:
    """What can stand on the board after 0, 1, … escapes while nobody has won, and in how many ways.

    A number of escapes has several stages where a grey may have been turned away.
    """
    placed, room = rules.monkeys_placed(PLAYERS), len(rules.layout.monkey_fields)
    return {
        Totals(monkeys, greys, won=False): math.comb(room, monkeys) * math.comb(room - monkeys, greys)
        for monkeys in reversed(range(PLAYERS * escapes_can_be_counted(rules), placed + 1))
        for greys in grey_counts(placed - monkeys, False, PLAYERS, rules)
        if monkeys + greys <= room
    }


def _counts(
    rules: Rules, found: "Components | None", tick: Callable[[float], None]
) -> Iterator[tuple[int, int, int]]:
    """By the quickest method that fits: numbers of greys, of boards with them, and of stalemates."""
    from malpy.kernel.boards import EveryBoard
    from malpy.kernel.stages import count_by_components
    from malpy.kernel.whole_rounds import count_by_playing

    boards, lacking = sum(stages(rules).values()), rules.lacks(needs.COUNTING_BY_COMPONENTS)
    cause = message("census.needs", needs=in_words(lacking)) if lacking else message("census.same_monkey")
    too_many = OutOfBudgetError(message("census.too_many", cause=cause, boards=boards))
    most_situations = _MOST_SITUATIONS if boards < _MOST_SITUATIONS else _FEW_SITUATIONS

    def held(situations: int) -> None:
        if situations > most_situations:
            raise too_many
        tick(situations / most_situations)

    if found and not lacking and not rules.bans_jumper and boards > _FEW_BOARDS:
        return count_by_components(rules, found, stages(rules), tick)
    if rules.has(needs.ENUMERATING_BOARDS) and boards <= MOST_BOARDS_TO_ENUMERATE:
        return EveryBoard(rules, stages(rules), tick).counts()
    if rules.has(needs.ENUMERATING_BOARDS) or count_set_ups(rules) > MOST_SET_UPS:
        raise too_many
    draws = list(all_draws(PLAYERS))[: None if any(clause.colours for clause in rules.clauses) else 1]
    positions = ([each.position for each in set_ups(rules, PLAYERS, seats)] for seats in draws)
    return count_by_playing(rules, positions, held)
