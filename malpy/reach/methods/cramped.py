"""Makes up boards on which hardly anything can move, and looks for a way to the first that is dead."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace

from malpy.checker.question import Case
from malpy.model.traits import Trait
from malpy.reach.cases import for_pattern
from malpy.reach.inquiry import Inquiry, Planned, SearchMethod, Work, method
from malpy.search.cramped import SHIFTS_TRIED, cramped_after_escapes, position_of

_PATIENCE = 50_000  # work on the way to one board


def among_cramped(plan_for: Callable[[Case], Iterable[Planned]]) -> SearchMethod:
    """`plan_for` has the methods that find a way to a board. This proves nothing."""

    @method(Trait.NO_STEPS | Trait.GREYS_STAY)
    def run(inquiry: Inquiry) -> Work:
        case, target, space = inquiry.case, inquiry.target, inquiry.target.space
        for state in cramped_after_escapes(
            space, range(case.rules.monkeys_placed(case.players)), random.Random(0)
        ):
            yield SHIFTS_TRIED
            if state is None:
                continue
            tested = target.test(state, False)
            yield tested.cost
            if tested.fits and tested.painted:
                pattern = replace(
                    position_of(space, tested.painted).pattern(), turn=space.turn(state) or None
                )
                wanted = for_pattern(case, pattern)
                if game := (yield from inquiry.aside(wanted, plan_for(wanted), _PATIENCE)).game:
                    inquiry.offer(game)
                    return

    return run
