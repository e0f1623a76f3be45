"""Steers play towards a goal that random games seldom meet.

The search is blind to colours and bounded by a count, never by the clock, so it always finds the same line.
It only proposes: the model replays each line before anything is made of it.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from malpy.model.field import Field, centre
from malpy.model.move import Escape, Jump
from malpy.model.rules import Rules
from malpy.search.bitboard import bits, geometry
from malpy.support.dice import Dice

_USUAL_MONKEYS = 12
_EFFORT = 12_000 * _USUAL_MONKEYS  # of one search: sketches scored, times the monkeys in each
_GREY_CHOICES = 24
_LEGS = 3  # a long way is searched in legs, each from where the last one ended


class Sketch(NamedTuple):
    """A position without colours or turn, as sets of fields. `last` is (origin, landing) of a jump."""

    monkeys: int
    greys: int = 0
    last: tuple[int, int] | None = None


Goal = Callable[[Sketch], int]  # how far off a sketch is; 0 on arrival
Line = list[Jump | Escape]


class Steering:
    """Searches from one set-up. It leaves a monkey for every player, so that no line has to end in a win."""

    def __init__(self, rules: Rules, players: int, taken: Sequence[Field]) -> None:
        self._rules = rules
        self._players = players
        self._board = geometry(rules.radius)
        self._start = Sketch(self._board.pack(taken))
        self._start_fields = self._board.pack(rules.start_fields)
        self._rings = self._rings_around(centre(rules.radius))[::-1]  # the edge first
        self._neighbours = {bit: self._rings_around(field)[1] for field, bit in self._board.bit.items()}
        self._budget = _EFFORT // max(_USUAL_MONKEYS, len(taken))

    def to_the_last_escape(self) -> Line:
        """As many escapes as can be found."""

        def goal(sketch: Sketch) -> int:
            to_go = sketch.monkeys.bit_count() - self._players
            return to_go * 4 * self._rules.radius + self._way_out(sketch)

        line, end = Line(), self._start
        for _ in range(_LEGS):
            further, end = self._search(goal, end)
            line += further
            if not further:
                break
        return line + [Escape(field) for field in self._board.unpack(self._legal(end)[1])[:1]]

    def to_stalemate(self, *, by_the_ban: bool, dice: Dice, wander: int) -> Line | None:
        """The search may get bogged down, so it begins after `wander` random moves, to be tried again."""

        def goal(sketch: Sketch) -> int:
            jumps, exits = self._legal(sketch if by_the_ban else Sketch(sketch.monkeys, sketch.greys))
            if by_the_ban and not jumps and not exits:
                return 0 if sketch.last else 1  # a jump can always be taken back, but for the ban
            # An escape is a chance to put a grey out of reach; a grey's jump is the hardest to be rid of.
            return exits.bit_count() + sum(4 if origin & sketch.greys else 2 for origin, _ in jumps)

        opening, sketch = Line(), self._start
        while len(opening) < wander and (choices := list(self._after(sketch))):
            before, sketch = sketch, dice.pick(choices)
            opening.append(self._move(before, sketch))
        line, end = self._search(goal, sketch)
        return None if goal(end) else opening + line

    def to_fill(self, wanted: Sequence[Field]) -> Line:
        """Monkeys on these fields, or on as many as can be."""
        surroundings = [self._rings_around(field) for field in wanted if field.distance]

        def goal(sketch: Sketch) -> int:
            return sum(
                next(steps for steps, ring in enumerate(rings) if ring & sketch.monkeys)
                for rings in surroundings
            )

        return self._search(goal, self._start)[0]

    def to_two_ways_out(self) -> Line:
        """A monkey one step from the edge, with two tokens on the edge next to it."""
        edge, inside = self._rings[:2]
        gates = {bit: self._neighbours[bit] & edge for bit in bits(inside)}

        def goal(sketch: Sketch) -> int:
            tokens = self._tokens(sketch)
            ways = max(
                ((gates[bit] & tokens).bit_count() for bit in bits(inside & sketch.monkeys)), default=-1
            )
            return 0 if ways >= 2 else 2 * (2 - ways) + self._way_out(sketch)

        return self._search(goal, self._start)[0]

    def to_a_grey_at_the_edge(self) -> Line:
        def goal(sketch: Sketch) -> int:
            if not sketch.greys:
                return 2 + self._way_out(sketch)
            return 0 if self._board.exits(self._tokens(sketch)) & sketch.greys else 1

        return self._search(goal, self._start)[0]

    def to_a_loop(self) -> tuple[Line, Line] | None:
        """A first jump, and jumps that bring back the arrangement and the ban that it left."""
        for home in self._after(self._start):
            if home.last:
                for second in self._after(home):
                    back, end = self._search(self._back_to(home), second)
                    if end == home:
                        return [self._move(self._start, home)], [self._move(home, second), *back]
                    break
        return None

    def _rings_around(self, middle: Field) -> list[int]:
        """The fields 0, 1, 2… steps away."""
        rings: dict[int, int] = {}
        for field, bit in self._board.bit.items():
            steps = Field(field.r - middle.r, field.q - middle.q, field.radius).distance
            rings[steps] = rings.get(steps, 0) | bit
        return [rings[steps] for steps in sorted(rings)]

    @staticmethod
    def _back_to(home: Sketch) -> Goal:
        return lambda sketch: (sketch.monkeys ^ home.monkeys).bit_count() + (sketch != home)

    def _way_out(self, sketch: Sketch) -> int:
        """0 if a monkey can escape now; otherwise more, the further from the edge the monkeys are."""
        if self._legal(sketch)[1]:
            return 0
        depths = (depth for depth, ring in enumerate(self._rings) for _ in bits(ring & sketch.monkeys))
        return 1 + sum(islice(depths, 2))  # the outermost two: it takes a pair to get out

    def _search(self, goal: Goal, start: Sketch) -> tuple[Line, Sketch]:
        """The line to the goal or, failing that, to the sketch that came nearest."""
        came_from: dict[Sketch, Sketch] = {start: start}
        nearest = (goal(start), 0, 0, start)
        frontier = [nearest]
        while frontier and nearest[0] and len(came_from) < self._budget:
            _, depth, _, sketch = heapq.heappop(frontier)
            for following in self._after(sketch):
                if following not in came_from:
                    came_from[following] = sketch
                    entry = (goal(following), depth + 1, len(came_from), following)
                    nearest = min(nearest, entry)
                    heapq.heappush(frontier, entry)
        line: Line = []
        sketch = nearest[3]
        while sketch != start:
            line.append(self._move(came_from[sketch], sketch))
            sketch = came_from[sketch]
        return line[::-1], nearest[3]

    def _tokens(self, sketch: Sketch) -> int:
        return sketch.monkeys | sketch.greys | self._board.stone

    def _legal(self, sketch: Sketch) -> tuple[list[tuple[int, int]], int]:
        """The jumps on the board, and the monkeys that may escape."""
        tokens = self._tokens(sketch)
        jumps, exits = self._board.jumps(tokens), self._board.exits(tokens) & sketch.monkeys
        if sketch.last is None or self._rules.undo_ban == "off":
            return jumps, exits
        left, landed = sketch.last
        if self._rules.undo_ban == "exact":
            return [jump for jump in jumps if jump != (landed, left)], exits
        return [jump for jump in jumps if jump[0] != landed], exits & ~landed

    def _after(self, sketch: Sketch) -> Iterator[Sketch]:
        monkeys, greys, _ = sketch
        jumps, exits = self._legal(sketch)
        for origin, landing in sorted(jumps):
            if origin & greys:
                yield Sketch(monkeys, greys ^ origin ^ landing, (origin, landing))
            else:
                yield Sketch(monkeys ^ origin ^ landing, greys, (origin, landing))
        if monkeys.bit_count() > self._players:
            for origin in bits(exits):
                for grey in self._grey_fields(sketch, origin) or [0]:
                    yield Sketch(monkeys ^ origin, greys | grey)

    def _grey_fields(self, sketch: Sketch, origin: int) -> list[int]:
        if sketch.greys.bit_count() >= self._rules.greys:
            return []
        free = self._board.everything & ~self._tokens(sketch)
        if self._rules.grey_fields != "not-vacated":
            free |= origin
        if self._rules.grey_fields == "start":
            free &= self._start_fields
        # A large board has too many to try. Those next to a monkey give it something to jump over.
        spread = list(bits(free))[:: max(1, free.bit_count() // _GREY_CHOICES)]
        return [bit for bit in bits(free) if bit in spread or self._neighbours[bit] & sketch.monkeys]

    def _move(self, before: Sketch, after: Sketch) -> Jump | Escape:
        field = self._board.field
        if after.last:
            return Jump(field[after.last[0]], field[after.last[1]])
        return Escape(field[before.monkeys ^ after.monkeys], field.get(before.greys ^ after.greys))
