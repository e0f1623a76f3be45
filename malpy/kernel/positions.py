"""Counts the possible positions by components. This holds where a shortest way breaks no ban."""

from collections.abc import Iterator, Sequence
from functools import partial

from malpy.deduction.counting import Totals
from malpy.kernel.components import Components, Tick, components, within, words_of
from malpy.kernel.escapes import Side, escape
from malpy.kernel.layout import grey_field_flags
from malpy.kernel.memory import TooLargeError
from malpy.kernel.shuffles import shuffles
from malpy.kernel.stages import ALL, empty_stage, positions, stalemates
from malpy.model.rules import Rules
from malpy.support.messages import message

# A set of labels is one word.
_MOST_LABELS = 62


def count_by_components(
    rules: Rules, found: Components, stages: Sequence[Totals], tick: Tick
) -> Iterator[tuple[int, int]]:
    """The possible boards of each stage, and the stalemates among them. `found` is for the first stage."""

    def tick_in(step: int, share: float) -> None:
        tick((step + share) / (3 * len(stages)))

    if found.monkeys > _MOST_LABELS:
        raise TooLargeError(message("census.too_many_monkeys", monkeys=found.monkeys, most=_MOST_LABELS))
    with_greys = any(stage.greys for stage in stages)
    for_greys, on_vacated = grey_field_flags(rules), rules.grey_fields != "not-vacated"
    listing = shuffles(found, with_greys=with_greys, tick=lambda share: tick_in(0, 3 * share))
    side = Side(found, listing, empty_stage(found, listing, 0))
    side.stage.holds[within(found, *words_of(rules.radius, rules.start_fields))] = ALL
    yield positions(found, side.stage), stalemates(*side)
    for number, stage in enumerate(stages[1:], 1):
        if stage.monkeys + stage.greys < found.monkeys:  # no grey came
            found = components(rules.radius, found.monkeys - 1, partial(tick_in, 3 * number))
            listing = shuffles(found, with_greys=with_greys, tick=partial(tick_in, 3 * number + 1))
        before, side = side, Side(found, listing, empty_stage(found, listing, stage.greys))
        escape(before, side, for_greys, on_vacated, partial(tick_in, 3 * number + 2))
        yield positions(found, side.stage), stalemates(*side)
        tick_in(3 * number + 2, 1)
