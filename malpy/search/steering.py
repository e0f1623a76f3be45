"""Steers play towards a goal that random games seldom meet.

The search is blind to colours and bounded by a count, never by the clock, so it always finds the same line.
It only proposes: the model replays each line before anything is made of it.
"""

from collections.abc import Callable, Sequence
from itertools import islice

from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Escape, Move
from malpy.model.rules import Rules
from malpy.search.best_first import best_first
from malpy.search.bitboard import bits
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree
from malpy.support.dice import Dice

_USUAL_MONKEYS = 12
_EFFORT = 12_000 * _USUAL_MONKEYS  # of one search: states scored, times the monkeys in each
_GREY_CHOICES = 24
_LEGS = 3  # a long way is searched in legs, each from where the last one ended

Distance = Callable[[Packed], int]  # how far off a state is; 0 on arrival
Line = list[Move]


class Steering:
    """Searches from one set-up. It leaves a monkey for every player, so that no line has to end in a win."""

    def __init__(self, rules: Rules, players: int, taken: Sequence[Field]) -> None:
        self._space = StateSpace.of_set_ups(rules, players)
        self._shape = self._space.shape
        self._players = players
        self._start = self._space.set_up(taken)
        self._most_states = _EFFORT // max(_USUAL_MONKEYS, len(taken))

    def to_the_last_escape(self) -> Line:
        """As many escapes as can be found."""
        space, an_escape = self._space, 4 * max(1, len(self._shape.rings) - 1)

        def distance(state: Packed) -> int:
            return (space.monkeys(state).bit_count() - self._players) * an_escape + self._way_out(state)

        line, end = Line(), self._start
        for _ in range(_LEGS):
            further, end = self._search(distance, end)
            line += further
            if not further:
                break
        return line + [Escape(field) for field in self._shape.unpack(space.leavers(end))[:1]]

    def to_stalemate(self, *, by_the_ban: bool, dice: Dice, wander: int) -> Line | None:
        """The search may get bogged down, so it begins after `wander` random moves, to be tried again."""
        space = self._space

        def distance(state: Packed) -> int:
            unbanned = space.without_ban(state)
            judged = state if by_the_ban else unbanned
            jumps, leavers = space.jumps(judged), space.leavers(judged)
            if by_the_ban and not jumps and not leavers:
                return int(state == unbanned)  # a jump can always be taken back, but for the ban
            # An escape is a chance to put a grey out of reach; a grey's jump is the hardest to be rid of.
            greys = space.of(Token.GREY, state)
            return leavers.bit_count() + sum(4 if greys & ~after else 2 for after in jumps)

        path = [self._start]
        while len(path) <= wander and (choices := self._following(path[-1])):
            path.append(dice.pick(choices))
        line, end = self._search(distance, path[-1])
        return None if distance(end) else [*space.moves(path), *line]

    def to_fill(self, wanted: Sequence[Field]) -> Line:
        """Monkeys on these fields, or on as many as can be."""
        shape = self._shape
        surroundings = [shape.rings_around(bit) for bit in bits(shape.pack(wanted) & ~shape.stones)]

        def distance(state: Packed) -> int:
            monkeys = self._space.monkeys(state)
            return sum(
                next((steps for steps, ring in enumerate(rings) if ring & monkeys), len(rings))
                for rings in surroundings
            )

        return self._search(distance, self._start)[0]

    def to_two_ways_out(self) -> Line:
        """A monkey one step from the rim, with two tokens on the rim next to it."""
        rim, inside, *_ = *self._shape.rings, 0
        gates = {bit: self._shape.neighbours[bit] & rim for bit in bits(inside)}

        def distance(state: Packed) -> int:
            waiting = bits(inside & self._space.monkeys(state))
            ways = max(((gates[bit] & state).bit_count() for bit in waiting), default=-1)
            return 0 if ways >= 2 else 2 * (2 - ways) + self._way_out(state)

        return self._search(distance, self._start)[0]

    def to_a_grey_at_the_edge(self) -> Line:
        def distance(state: Packed) -> int:
            if not (greys := self._space.of(Token.GREY, state)):
                return 2 + self._way_out(state)
            return 0 if self._shape.exits(state & self._space.everything) & greys else 1

        return self._search(distance, self._start)[0]

    def to_a_loop(self) -> tuple[Line, Line] | None:
        """A first jump, and jumps that bring back the arrangement and the ban that it left."""
        space = self._space
        for home in self._jumps(self._start):
            for second in self._following(home)[:1]:
                back, end = self._search(self._back_to(home), second)
                if end == home:
                    return [space.move(self._start, home)], [space.move(home, second), *back]
        return None

    def _back_to(self, home: Packed) -> Distance:
        monkeys = self._space.monkeys
        return lambda state: (monkeys(state) ^ monkeys(home)).bit_count() + (state != home)

    def _way_out(self, state: Packed) -> int:
        """0 if a monkey can escape now; otherwise more, the further from the rim the monkeys are."""
        if self._space.leavers(state):
            return 0
        monkeys = self._space.monkeys(state)
        depths = (depth for depth, ring in enumerate(self._shape.rings) for _ in bits(ring & monkeys))
        return 1 + sum(islice(depths, 2))  # the outermost two: it takes a pair to get out

    def _search(self, distance: Distance, start: Packed) -> tuple[Line, Packed]:
        """The line to the goal or, failing that, to the state that came nearest."""
        tree: Tree[Packed] = Tree()
        ranks: dict[Packed, tuple[int, int]] = {}

        def following(state: Packed) -> list[Packed]:
            return self._following(state) if len(tree) < self._most_states else []

        for depth, state in best_first([start], following, lambda state, _: ranks[state], tree):
            ranks[state] = (distance(state), depth)
            if not ranks[state][0]:
                break
        nearest = min(ranks, key=ranks.__getitem__)
        return list(self._space.moves(tree.path_to(nearest))), nearest

    def _jumps(self, state: Packed) -> list[Packed]:
        """In reading order of the origin, and then of the landing."""
        fields = self._space.everything
        tokens = state & fields
        return sorted(self._space.jumps(state), key=lambda after: (tokens & ~after, after & ~tokens & fields))

    def _following(self, state: Packed) -> list[Packed]:
        space, found = self._space, self._jumps(state)
        monkeys, greys = space.monkeys(state), space.of(Token.GREY, state)
        for origin in bits(space.leavers(state)):
            escapes = [each for each in space.escapes(state, origin) if each < space.won]
            # A large board has too many fields for the grey. One next to a monkey is there to be jumped over.
            spacing = max(1, len(escapes) // _GREY_CHOICES)
            for number, each in enumerate(escapes):
                grey = space.of(Token.GREY, each) ^ greys
                if number % spacing == 0 or self._shape.neighbours[grey] & monkeys:
                    found.append(each)
        return found
