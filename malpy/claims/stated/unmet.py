"""The part of a game's graph in which a condition is not met, for the claims that look ahead."""

from collections import defaultdict
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from malpy.claims.context import Context
from malpy.conditions.condition import Condition
from malpy.deduction.draws import every_draw
from malpy.model.position import Pattern, Position, Seats
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.model.vocabulary import Vocabulary
from malpy.search.breadth_first import breadth_first
from malpy.search.orbits import Orbits
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.tree import Tree

MOST_STATES = 2_000_000


def all_seatings(context: Context, condition: Condition) -> list[Seats]:
    """One draw of the leaders for each that the condition could tell apart."""
    if context.seats:
        return [context.seats]
    draws = every_draw(Pattern(context.rules.layout.bare_board()), context.rules, condition.colours)
    return [seats for seats in draws if len(seats) in context.players]


class Rounds:
    """Rounds with the seats of `first`, all colours known. A state has the turn if the condition reads it."""

    def __init__(self, first: Position, rules: Rules, condition: Condition) -> None:
        # Who has won can depend on the turn, under a rule of the user's own.
        keeps_turn = condition.reads_turn or not rules.has(Trait.PRINTED_WIN)
        keeps_last = condition.uses("last_origin", "last_landing")
        self.space, self.condition = (
            StateSpace(first, rules, keeps_turn=keeps_turn, keeps_last=keeps_last),
            condition,
        )
        self.state_of, self.following = self.space.state_of, self.space.successors
        self._reads_last = condition.reads_ban or not rules.has(Trait.PRINTED_WIN)
        # Only troops that the rules treat alike may change places.
        are_alike = rules.has(Trait.FACE_DOWN)
        self._unnamed = [
            self.space.shifts[c] for c in first.seats if are_alike and c not in condition.colours
        ]
        self._met: dict[Packed, bool] = {}

    def meets(self, state: Packed) -> bool:
        space = self.space
        seen = state if self._reads_last else space.without_ban(state)
        if seen not in self._met:
            self._met[seen] = bool(self.condition.value(Vocabulary(space.referee(seen))))
        return self._met[seen]

    def representative(self, state: Packed) -> Packed:
        """The same for states that neither the rules nor the condition can tell apart."""
        images = self._orbits.images(state)
        return min(map(self._with_colours_sorted, images) if len(self._unnamed) > 1 else images)

    def _with_colours_sorted(self, state: Packed) -> Packed:
        troops = [state >> shift & self.space.everything for shift in self._unnamed]
        for shift, old, new in zip(self._unnamed, troops, sorted(troops), strict=True):
            state ^= (old ^ new) << shift
        return state

    @cached_property
    def _orbits(self) -> Orbits:
        named = [part.fields for part in self.condition.term.parts() if part.fields]
        return Orbits(self.space, self.space.rules.start_fields, *named)


class UnmetGraph:
    """States that do not meet the condition, each with the states after it. It grows as a search goes on."""

    def __init__(self) -> None:
        self.following: dict[Packed, list[Packed]] = {}

    def traps(self) -> set[Packed]:
        """The states from which no play leaves the graph. What has not been added counts as a way out."""
        leading_to = defaultdict(list)
        for state, afterwards in self.following.items():
            for each in afterwards:
                leading_to[each].append(state)
        outside = [state for state in leading_to if state not in self.following]
        can_leave = breadth_first(outside, lambda state: leading_to.get(state, ()), Tree())
        return self.following.keys() - {state for _, state in can_leave}

    def loop(self) -> Path | None:
        """A path that ends where it began, if there is one."""
        try:
            TopologicalSorter(self.following).prepare()
        except CycleError as error:
            return list(reversed(error.args[1]))
        return None
