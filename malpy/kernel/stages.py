"""Counts the possible boards by components. This holds where a shortest way to a board breaks no ban.

A stage is the boards with some numbers of monkeys and greys, and follows from earlier ones by every escape.
In it a component holds NONE, SOME or ALL of the ways to choose its greys. SOME is spelt out by labels.
"""

from collections.abc import Collection, Iterator
from math import comb

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry, helper, require_indexable
from malpy.kernel.components import Components
from malpy.kernel.grid import NOWHERE, Fields
from malpy.kernel.objects import Compiled
from malpy.kernel.ranks import Ranking
from malpy.kernel.running import Meter, Tick
from malpy.kernel.shuffles import Shuffles
from malpy.kernel.wide_words import as_number, places_in, room_for_a_list, size
from malpy.model.rules import Rules
from malpy.support.budget import OutOfBudgetError, require_memory
from malpy.support.messages import message

NONE, SOME, ALL = range(3)

_MOST_LABELS = 62  # a set of them is one number
# Looking back stops at a component's first witness, and so wins unless witnesses are this rare.
_RARE = 50
_STEPS_A_VISIT = 10


def count_by_components(
    rules: Rules, found: Components, stages: Collection[Totals], tick: Tick
) -> Iterator[tuple[int, int, int]]:
    """For each stage its greys, its possible boards, and the stalemates among them.

    `stages` go by the number of escapes, and `found` is for the first.
    """
    assert rules.has(needs.COUNTING_BY_COMPONENTS)
    assert not rules.bans_jumper
    if found.monkeys > _MOST_LABELS:
        raise OutOfBudgetError(message("census.too_many_monkeys", monkeys=found.monkeys, most=_MOST_LABELS))
    done, with_greys, earlier = 0, any(totals.greys for totals in stages), dict[Totals, Stage]()
    meter = Meter(lambda _: tick(done / len(stages)))
    for totals in stages:
        earlier = {each: stage for each, stage in earlier.items() if each.monkeys <= totals.monkeys + 1}
        tokens = totals.monkeys + totals.greys
        shuffles = next((each.shuffles for each in earlier.values() if each.found.monkeys == tokens), None)
        if not shuffles:
            found = Components(rules.layout, tokens, lambda _: meter.listener(0)) if done else found
            shuffles = Shuffles(found, meter, with_greys=with_greys)
        stage = Stage(shuffles, totals.greys)
        if not done:
            stage.holds[found.has_set_up] = ALL
        for each, source in earlier.items():
            if each.monkeys == totals.monkeys + 1 and totals.greys - each.greys in (0, 1):
                Escapes(source, stage, rules).add()
        earlier[totals], done = stage, done + 1
        tick(done / len(stages))
        yield totals.greys, stage.count_boards(), stage.count_stalemates()


class Stage(Compiled):
    def __init__(self, shuffles: Shuffles, greys: int) -> None:
        self.shuffles, self.found, self.meter, self.greys = shuffles, shuffles.found, shuffles.meter, greys
        components = len(shuffles.mixing)
        choices = 0 if shuffles.mixing.all() else comb(self.found.monkeys, greys)
        require_memory(components * (choices // 8 + 10) + 12 * choices)
        require_indexable(choices)
        # Each set of labels that could be the greys, by its rank.
        self.ranking, self.choices = Ranking(self.found.grid), np.empty(choices, np.int64)
        self.holds = np.zeros(components, np.int8)
        self.sure = np.zeros(components, np.int64)  # a set of labels; each choice with one of them is reached
        # A bit for each choice. Where a component holds SOME, they are complete once the stage is settled.
        self.reached = np.zeros((components, (choices + 7) // 8), np.uint8)
        _list_sets(self.ranking, greys, self.choices)

    def count_boards(self) -> int:
        sizes, some = self.found.sizes, self.holds == SOME
        choices = np.bitwise_count(self.reached[some]).sum(axis=1, dtype=np.int64)
        whole = int(sizes[self.holds == ALL].sum()) * comb(self.found.monkeys, self.greys)
        return whole + int(sizes[some] @ choices)

    def is_reached(self, component: int, choice: int) -> bool:
        return bool(self.reached[component, choice >> 3] >> (choice & 7) & 1)

    def reach(self, component: int, choice: int) -> None:
        self.reached[component, choice >> 3] |= 1 << (choice & 7)

    @entry
    def settle(self, some: Array, stack: Array) -> None:
        """Add what jumps lead to in the components that hold `some`. `stack` has room for each choice."""
        for component in some:
            begin, end = self.shuffles.generators_of[component]
            generators, before = self.shuffles.generators[begin:end], 0
            while self.sure[component] != before:
                before = self.sure[component]
                for generator in generators:
                    self.sure[component] |= _relabelled(before, generator)
            reached = waiting = 0
            self.meter.spend(len(self.choices))
            for choice, labels in enumerate(self.choices):
                if labels & self.sure[component]:
                    self.reach(component, choice)
                    reached += 1
                elif self.is_reached(component, choice):
                    stack[waiting], waiting = choice, waiting + 1
            while waiting:
                waiting, reached = waiting - 1, reached + 1
                labels = self.choices[stack[waiting]]
                for generator in generators:
                    choice = self.ranking.rank(_relabelled(labels, generator))
                    if not self.is_reached(component, choice):
                        self.reach(component, choice)
                        stack[waiting], waiting = choice, waiting + 1
            if reached == len(self.choices):
                self.holds[component] = ALL

    @entry
    def count_stalemates(self) -> int:
        """An arrangement with no jump on the board is a component alone. Its exits must then all be grey."""
        found, grid, count = self.found, self.found.grid, 0
        for component, arrangement in enumerate(found.examples):
            exits = grid.ways_out(arrangement | grid.stones) & arrangement
            if found.sizes[component] > 1 or size(exits) > self.greys:
                continue
            if self.holds[component] == ALL:
                count += self.ranking.choose[found.monkeys - size(exits), self.greys - size(exits)]
            elif self.holds[component] == SOME:
                self.meter.spend(len(self.choices))
                leavers = 0
                for label, place in enumerate(places_in(arrangement)):
                    leavers |= size(exits & grid.single(place)) << label
                for choice, labels in enumerate(self.choices):
                    count += self.is_reached(component, choice) and labels & leavers == leavers
        return count


class Escapes(Compiled):
    """All that lead from one stage to another."""

    def __init__(self, before: Stage, after: Stage, rules: Rules) -> None:
        self.before, self.after, self.grid = before, after, after.found.grid
        self.for_greys, self.grey_on_vacated = self.grid.word(rules.grey_targets), rules.grey_may_take_vacated
        self.grey_comes = after.greys > before.greys
        # If the box has a grey and none comes, only those escapes count that leave it no field.
        self.is_turned_away = not self.grey_comes and before.greys < rules.greys

    def add(self) -> None:
        before, after = self.before, self.after
        # Whole components come first: they are cheap, and leave little for the others to decide.
        for self.sources in (ALL, SOME):
            known = int(before.found.sizes[before.holds == self.sources].sum())
            in_doubt = int(after.found.sizes[after.holds != ALL].sum())
            self.forwards = known * _RARE < in_doubt
            if known and in_doubt:
                self._sweep(before if self.forwards else after)
                after.settle(np.flatnonzero(after.holds == SOME), np.empty(len(after.choices), np.int32))

    @entry
    def _sweep(self, stage: Stage) -> None:
        """Visit the arrangements that are sources; or backwards, those that are still in doubt."""
        found, first, second = stage.found, stage.found.first, stage.found.second
        for group in range(len(first.sizes)):
            for partner in range(found.first_partner[group], found.end_of_partners[group]):
                component, across = found.of_cell[found.first_cell[group] + partner], second.sizes[partner]
                for nth in range(first.sizes[group] * across):
                    holds = stage.holds[component]
                    if holds != self.sources if self.forwards else holds == ALL:
                        break
                    stage.meter.spend(_STEPS_A_VISIT + len(self.before.choices) * (self.sources == SOME))
                    self._visit(first.filling(group, nth // across) | second.filling(partner, nth % across))

    def _visit(self, here: Fields) -> None:
        """Lift a monkey, then put one down. Forwards that is the escape and then the grey; backwards the
        grey is taken back and then the escape. Where no grey comes, its half of this is left out.
        """
        grid, tokens, no_grey = self.grid, here | self.grid.stones, self.grid.single(NOWHERE)
        if self.forwards:
            to_lift = grid.ways_out(tokens) & here
        else:
            to_lift = here & self.for_greys if self.grey_comes else no_grey
        for lifted in places_in(to_lift):
            rest = tokens & ~grid.single(lifted)
            if self.forwards:
                to_put = self.for_greys & ~rest if self.grey_comes else no_grey
            else:
                to_put = grid.ways_out(rest) & ~rest
            for put in places_in(to_put if self.grey_on_vacated else to_put & ~grid.single(lifted)):
                there = (rest | grid.single(put)) & grid.fields & ~grid.stones
                source, target = (here, there) if self.forwards else (there, here)
                origin, grey = (lifted, put) if self.forwards else (put, lifted)
                vacated = grid.single(origin)
                in_the_way = tokens & ~vacated if self.grey_on_vacated else tokens | vacated
                if self.is_turned_away and self.for_greys & ~in_the_way:
                    continue
                if self._carry(source, origin, target, grey) and not self.forwards:
                    break

    def _carry(self, source: Fields, origin: int, target: Fields, grey: int) -> bool:
        """Carry the greys' choices over one escape. True if no other to this target and grey can add any."""
        old, new, left = self.before, self.after, self.before.found.of(source)
        if old.holds[left] != self.sources:
            return False
        entered = new.found.of(target)
        mixing = new.shuffles.mixing[entered]
        if new.holds[entered] == ALL or (self.sources == ALL and (mixing or grey == NOWHERE)):
            new.holds[entered] = ALL
            return True
        label_on, images, newest, escaper = room_for_a_list(), room_for_a_list(), 0, 0
        if not mixing:
            for label, place in enumerate(new.shuffles.places[new.shuffles.row_of(target)]):
                label_on[place] = label
            newest = 0 if grey == NOWHERE else 1 << label_on[grey]
        if self.sources == ALL:
            new.sure[entered] |= newest
            new.holds[entered] = ALL if size(new.sure[entered]) + new.greys > new.found.monkeys else SOME
        if new.sure[entered] & newest:
            return True
        for label, place in enumerate(old.shuffles.places[old.shuffles.row_of(source)]):
            images[label] = label_on[place]
            escaper |= (place == origin) << label
        for choice, greys in enumerate(old.choices):
            if old.is_reached(left, choice) and not greys & escaper:
                new.holds[entered] = ALL if mixing else SOME
                if mixing:
                    return True
                new.reach(entered, new.ranking.rank(_relabelled(int(greys), images) | newest))
        return False


@entry
def _list_sets(ranking: Ranking, members: int, sets: Array) -> None:
    for rank in range(len(sets)):
        sets[rank] = as_number(ranking.with_rank(members, rank))


@helper
def _relabelled(labels: int, images: Array) -> int:
    result = 0
    for label in places_in(labels):
        result |= 1 << images[label]
    return result
