"""Counts the possible positions by components. This holds where a shortest way breaks no ban."""

from collections.abc import Iterator, Sequence
from functools import partial

from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.components import Components, Tick, components, within
from malpy.kernel.escapes import Side, escape
from malpy.kernel.shuffles import shuffles
from malpy.kernel.stages import ALL, empty_stage, positions, stalemates
from malpy.model.rules import Rules
from malpy.support.budget import OutOfBudgetError
from malpy.support.messages import message

# A set of labels is one word.
_MOST_LABELS = 62


def count_by_components(
    rules: Rules, found: Components, stages: Sequence[Totals], tick: Tick
) -> Iterator[tuple[int, int]]:
    """The possible boards of each stage, and the stalemates among them.

    `stages` go by the number of escapes, and `found` is for the first.
    """

    assert rules.has(needs.COUNTING_BY_COMPONENTS)
    assert not rules.bans_jumper

    def tick_in(step: int, share: float, done: int = 0, parts: int = 1) -> None:
        tick((step + (done + share) / parts) / (3 * len(stages)))

    if found.monkeys > _MOST_LABELS:
        raise OutOfBudgetError(message("census.too_many_monkeys", monkeys=found.monkeys, most=_MOST_LABELS))
    with_greys = any(stage.greys for stage in stages)
    listing = shuffles(found, with_greys=with_greys, tick=lambda share: tick_in(0, 3 * share))
    side = Side(found, listing, empty_stage(found, listing, 0))
    side.stage.holds[within(found, rules.layout, rules.start_fields)] = ALL
    yield positions(found, side.stage), stalemates(*side)
    sides = {stages[0]: side}
    for number, stage in enumerate(stages[1:], 1):
        sides = {each: side for each, side in sides.items() if each.monkeys <= stage.monkeys + 1}
        sources = [
            side
            for each, side in sides.items()
            if each.monkeys == stage.monkeys + 1 and stage.greys - each.greys in (0, 1)
        ]
        tokens = stage.monkeys + stage.greys
        if alike := [side for side in sides.values() if side.found.monkeys == tokens]:
            found, listing, _ = alike[0]
        else:
            found = components(rules.layout, tokens, partial(tick_in, 3 * number))
            listing = shuffles(found, with_greys=with_greys, tick=partial(tick_in, 3 * number + 1))
        sides[stage] = side = Side(found, listing, empty_stage(found, listing, stage.greys))
        for done, source in enumerate(sources):
            escape(source, side, rules, partial(tick_in, 3 * number + 2, done=done, parts=len(sources)))
        yield positions(found, side.stage), stalemates(*side)
        tick_in(3 * number + 2, 1)
