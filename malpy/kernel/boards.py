"""Plain enumeration of face-down boards, a byte each.

A shortest way to a board never jumps straight back, so the exact ban is left out. Under the same-monkey ban a
board's byte says which token must stand still, counted from 1 by their places. It is FREE once there is a way
in with no ban, or two that differ.
"""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from math import comb

import numpy as np

from malpy.deduction.counting import Totals
from malpy.kernel import needs
from malpy.kernel.compiling import Array, entry
from malpy.kernel.grid import NOWHERE
from malpy.kernel.lister import lister_for
from malpy.kernel.objects import Compiled
from malpy.kernel.ranks import Ranking
from malpy.kernel.running import Tick, ticking
from malpy.kernel.situations import Situation, face_down
from malpy.kernel.wide_words import places_in, room_for_a_list, size
from malpy.model.rules import Rules
from malpy.support.budget import require_memory

_UNSEEN = 0
_FREE = 0x7F
_WAITING = 0x80


class EveryBoard(Compiled):
    """`stages` go by the number of escapes, and each has its number of boards."""

    def __init__(self, rules: Rules, stages: Mapping[Totals, int], tick: Tick) -> None:
        assert rules.has(needs.ENUMERATING_BOARDS)
        require_memory(total := sum(stages.values()))
        self.lister = lister_for(rules, 2)
        self.ban_holds_monkey = rules.bans_jumper
        self.meter = ticking(tick, total)
        self.grid = grid = self.lister.grid
        # Boards are indexed by their stage, the rank of their arrangement, and the rank of the greys in it.
        self.ways_in, self.choices = np.zeros(total, np.uint8), Ranking(grid)
        self.arrangements = Ranking(grid, grid.places(rules.layout.monkey_fields))
        self.set_ups = Ranking(grid, grid.places(rules.start_fields))
        self.first = np.full((grid.width, grid.width), -1)  # [tokens, greys], if that is a stage
        for stage, first in zip(stages, accumulate(stages.values(), initial=0), strict=False):
            self.first[stage.monkeys + stage.greys, stage.greys] = first
        self._stages = stages

    def counts(self) -> Iterator[tuple[int, int, int]]:
        """For each stage its greys, its possible boards, and the stalemates among them."""
        for number, (stage, boards) in enumerate(self._stages.items()):
            tokens = stage.monkeys + stage.greys
            ways_in = self.ways_in[self.first[tokens, stage.greys] :][:boards]
            set_ups = 0 if number else comb(len(self.lister.rules.start_fields), tokens)
            stalemates = self._visit_stage(ways_in, tokens, stage.greys, set_ups)
            yield stage.greys, int(np.count_nonzero(ways_in)), stalemates

    @entry
    def _visit_stage(self, ways_in: Array, tokens: int, greys: int, set_ups: int) -> int:
        """Make the moves of each waiting board until there is none. Gives how many had no jump."""
        lister, parts, grey_parts = self.lister, room_for_a_list(), room_for_a_list()
        for number in range(set_ups):
            self._enter(face_down(self.set_ups.with_rank(tokens, number), self.grid.nothing).at_rest(0))
        stalemates, is_any_waiting = 0, True
        while is_any_waiting:
            is_any_waiting = False
            for index in range(len(ways_in)):
                if ways_in[index] < _WAITING:
                    continue
                self.meter.spend(1)
                ways_in[index], is_any_waiting = ways_in[index] - _WAITING, True
                now = self._situation(tokens, greys, index, ways_in[index])
                count = lister.list_parts(now, parts)
                stalemates += count == 0 and ways_in[index] == _FREE
                for n in range(count):
                    later = lister.after(now, parts[n])
                    for grey in range(lister.list_parts(later, grey_parts) if later.stage else 1):
                        self._enter(lister.after(later, grey_parts[grey]) if later.stage else later)
        return stalemates

    def _situation(self, tokens: int, greys: int, index: int, way_in: int) -> Situation:
        arrangement, choice = divmod(index, self.choices.choose[tokens, greys])
        taken = self.arrangements.with_rank(tokens, arrangement)
        chosen = self.choices.with_rank(greys, choice)
        grid, grey, held = self.grid, self.grid.nothing, NOWHERE
        for nth, place in enumerate(places_in(taken)):
            grey |= grid.single(place) if chosen & grid.single(nth) else grid.nothing
            held = place if nth + 1 == way_in else held
        return Situation(face_down(taken ^ grey, grey), 0, 0, NOWHERE, held, NOWHERE)

    def _enter(self, now: Situation) -> None:
        grid, greys, taken = self.grid, now.pieces.greys, now.pieces.monkeys | now.pieces.greys
        chosen, way_in = grid.nothing, _FREE
        for nth, place in enumerate(places_in(taken)):
            chosen |= grid.single(nth) if greys & grid.single(place) else grid.nothing
            way_in = nth + 1 if self.ban_holds_monkey and place == now.last_landing else way_in
        first, choices = self.first[size(taken), size(greys)], self.choices.choose[size(taken), size(greys)]
        if first >= 0:
            index = first + self.arrangements.rank(taken) * choices + self.choices.rank(chosen)
            known = self.ways_in[index] & ~_WAITING
            if known not in (way_in, _FREE):
                self.ways_in[index] = (way_in if known == _UNSEEN else _FREE) | _WAITING
