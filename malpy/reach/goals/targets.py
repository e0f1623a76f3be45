"""The endings that `find` and the findings look for. Two of them are more than a condition can say."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.reach.dead import dead_colouring
from malpy.reach.goals.fit import Ending, Fit, Tested, mobility
from malpy.reach.seating import Seating
from malpy.search.states import Packed
from malpy.search.winning import Effort
from malpy.support.budget import Budget

Aim = Callable[[Seating], Fit]

_GLANCE, _LONG_LOOK = 150, 20_000


def _where(seating: Seating, text: str) -> Seating:
    return replace(seating, condition=read_condition(text, seating.rules))


def win(seating: Seating) -> Fit:
    return Fit(_where(seating, "won"))


def stalemate(seating: Seating) -> Fit:
    return Fit(_where(seating, "stuck"))


def empty_box(seating: Seating) -> Fit:
    return Fit(_where(seating, f"count(grey) >= {seating.rules.greys}"))


class StalemateByBan(Fit):
    """Stuck, though the board offers a jump."""

    candidates = None
    ending = Ending.STUCK_BY_BAN

    def __init__(self, seating: Seating) -> None:
        super().__init__(_where(seating, "stuck"))

    def test(self, state: Packed, thorough: bool) -> Tested:
        tested = super().test(state, thorough)
        return (
            tested
            if not tested.reached or self.space.successors(self.space.without_ban(state))
            else Tested(False)
        )

    @cached_property
    def effort(self) -> Effort:
        return lambda state: mobility(self.space, state, 1)


class Dead(Fit):
    """There are moves, but no way to a win."""

    is_guided = True

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self.reads_ban, self.heeds_history = True, bool(seating.rules.repetition)
        self.listed_colours = (
            self.space.colours
        )  # a win may be there under each colouring, yet not the same one

    @cached_property
    def candidates(self) -> Condition | None:
        """Many dead boards are like this, and many boards like this are dead."""
        if self.heeds_history:  # a way back to a set-up may pass its last position twice
            return None
        return read_condition("count(jumpers) == 1 and count(leavers) == 0", self.space.rules)

    def test(self, state: Packed, thorough: bool) -> Tested:
        given = _LONG_LOOK if thorough else _GLANCE
        budget = Budget(steps=given)
        found = dead_colouring(self.space, state, budget)
        cost = 1 + given - int(budget.steps_left)
        return Tested(True, found, cost) if found else Tested(None if found is None else False, None, cost)

    @cached_property
    def effort(self) -> Effort:
        space = self.space
        # The jump back is always there, and under a ban it is no move.
        fewest = 2 if space.rules.bans_return and not space.rules.has_passing else 1
        return lambda state: mobility(space, state, fewest if state != space.without_ban(state) else 1)
