"""A game's states as a condition sees them, for the claims that look ahead."""

from collections.abc import Iterator
from functools import cache, cached_property

from malpy.claims.context import Context
from malpy.conditions.condition import Condition
from malpy.model.position import Seats
from malpy.model.traits import Trait
from malpy.model.vocabulary import Vocabulary
from malpy.search.orbits import Orbits
from malpy.search.playouts import set_ups
from malpy.search.states import Packed, StateSpace

MOST_STATES = 2_000_000


class Rounds:
    """The rounds of these seats, all colours known. A state has the turn if the condition reads it."""

    def __init__(self, context: Context, seats: Seats, condition: Condition) -> None:
        rules, self._context, self._condition = context.rules, context, condition
        # Under a rule of the user's own, who has won can depend on the turn and on the last jump.
        has_own_win = not rules.has(Trait.PRINTED_WIN)
        self.space = StateSpace(
            next(set_ups(rules, len(seats), seats)).position,
            rules,
            keeps_turn=condition.reads_turn or has_own_win,
            keeps_last=condition.uses("last_origin", "last_landing"),
        )
        self._reads_last = condition.reads_ban or has_own_win
        self._meets = cache(lambda state: bool(condition.value(Vocabulary(self.space.referee(state)))))
        # Only troops that the rules and the condition treat alike may change places.
        unnamed = [colour for colour in seats if colour not in condition.colours]
        self._alike = [self.space.shifts[colour] for colour in unnamed if rules.has(Trait.FACE_DOWN)]

    def set_ups(self) -> Iterator[Packed]:
        for trail in set_ups(self.space.rules, len(self.space.seats), self.space.seats):
            self._context.check_time()
            yield self.space.state_of(trail.position)

    def following(self, state: Packed) -> list[Packed]:
        self._context.check_time()
        return self.space.successors(state)

    def meets(self, state: Packed) -> bool:
        return self._meets(state if self._reads_last else self.space.without_ban(state))

    def least(self, state: Packed) -> Packed:
        """The same for states that neither the rules nor the condition can tell apart."""
        images = self._orbits.images(state)
        return min(map(self._with_troops_sorted, images) if len(self._alike) > 1 else images)

    def _with_troops_sorted(self, state: Packed) -> Packed:
        troops = [state >> shift & self.space.everything for shift in self._alike]
        for shift, old, new in zip(self._alike, troops, sorted(troops), strict=True):
            state ^= (old ^ new) << shift
        return state

    @cached_property
    def _orbits(self) -> Orbits:
        named = [part.fields for part in self._condition.term.parts() if part.fields]
        return Orbits(self.space, self.space.rules.start_fields, *named)
