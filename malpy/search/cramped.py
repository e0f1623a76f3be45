"""Makes up boards whose tokens can get hardly anywhere. Dead rounds are common there, and rare elsewhere."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from malpy.deduction.counting import grey_counts
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.search.bitboard import Geometry, bits
from malpy.search.breadth_first import breadth_first
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree

SHIFTS_TRIED = 300
_MOST_JUMPS = 3
_SMALL_COMPONENT = 100


def cramped_after_escapes(
    space: StateSpace, escapes: Iterable[int], chance: random.Random
) -> Iterator[Packed | None]:
    """After one of these numbers of escapes. Jumps can be undone, so only an escape leads to such a board."""
    rules, players = space.rules, len(space.seats)
    placed = rules.monkeys_placed(players)
    counts = [
        (placed - gone, greys)
        for gone in escapes
        if 0 < gone <= placed - players
        for greys in grey_counts(gone, False, players, rules)
        if placed - gone + greys <= len(rules.layout.monkey_fields)
    ]
    return cramped_states(space, counts, chance)


def position_of(space: StateSpace, state: Packed, turn: int = 1) -> Position:
    """With no last jump, it is the position just after the escape."""
    position = space.position(state, turn)
    return position if isinstance(position.last, Jump) else replace(position, last=Last.OUT)


def cramped_states(
    space: StateSpace, counts: Sequence[tuple[int, int]], chance: random.Random
) -> Iterator[Packed | None]:
    """States with one of these counts of monkeys and greys, from which no monkey can ever escape.

    They never end, and no game need reach them. None stands for a failed attempt.
    """
    shape = space.shape
    while counts:
        monkeys, greys = chance.choice(counts)
        tokens = _with_few_moves(shape, monkeys, greys, chance)
        safe = list(bits(_shut_in(shape, tokens)))
        if len(safe) < monkeys:
            yield None
            continue
        chosen = sum(chance.sample(safe, monkeys))
        state = space.face_down(chosen, tokens ^ shape.stones ^ chosen)
        state = space.painted_at_random(state, chance) if space.is_coloured else state
        yield chance.choice([state, *space.jumps(state)[:1]]) if space.can_go_on(state) else None


def _with_few_moves(shape: Geometry, monkeys: int, greys: int, chance: random.Random) -> int:
    """Scatter the tokens, then shift one at a time unless that adds to the moves."""

    def moves(tokens: int) -> int:
        """A board with no jump is of no use. A way out does not count if a grey can be put there."""
        jumps = len(shape.jumps(tokens))
        return max(jumps, few) + (not jumps) + max(0, shape.exits(tokens).bit_count() - greys)

    fields = list(bits(shape.everything ^ shape.stones))
    taken, few = chance.sample(fields, monkeys + greys), chance.randint(1, _MOST_JUMPS)
    tokens = sum(taken) | shape.stones
    least = moves(tokens)
    for _ in range(SHIFTS_TRIED):
        if least == few:
            break
        which, field = chance.randrange(len(taken)), chance.choice(fields)
        shifted = tokens ^ taken[which] ^ field
        if not tokens & field and (then := moves(shifted)) <= least:
            tokens, least, taken[which] = shifted, then, field
    return tokens


def _shut_in(shape: Geometry, tokens: int) -> int:
    """The tokens that no jumps can bring to a way out. None, unless the jumps lead to only a few boards."""
    met = breadth_first([tokens], lambda each: (each ^ a ^ b for a, b in shape.jumps(each)), Tree())
    component = [each for _, each in islice(met, _SMALL_COMPONENT + 1)]
    if len(component) > _SMALL_COMPONENT:
        return 0
    jumps = {jump for each in component for jump in shape.jumps(each)}
    exits = {field for each in component for field in bits(shape.exits(each))}
    leaving = breadth_first(exits, lambda field: (b for a, b in jumps if a == field), Tree())
    return tokens & ~shape.stones & ~sum(field for _, field in leaving)
