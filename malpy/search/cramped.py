"""Makes up boards whose tokens can get hardly anywhere. Dead rounds are common there, and rare elsewhere."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from malpy.board.field import bits
from malpy.deduction.counting import grey_counts
from malpy.model.move import Jump
from malpy.model.position import Last, Position
from malpy.search.offers import Offers
from malpy.search.states import Packed, StateSpace
from malpy.search.tree import Tree, breadth_first

SHIFTS_TRIED = 300
_MOST_JUMPS = 3
_SMALL_COMPONENT = 100


def cramped_after_escapes(
    space: StateSpace, escapes: Iterable[int], chance: random.Random
) -> Iterator[Packed | None]:
    """States after one of these numbers of escapes, from which no monkey can ever escape.

    They never run out, and no game need reach them. None stands for a failed attempt.
    """
    rules, players = space.rules, len(space.seats)
    placed, fields = rules.monkeys_placed(players), list(bits(space.everything ^ space.stones))
    counts = [
        (placed - gone, greys)
        for gone in escapes
        if 0 < gone <= placed - players  # jumps can be undone, so only an escape leads to such a board
        for greys in grey_counts(gone, False, players, rules)
        if placed - gone + greys <= len(fields)
    ]
    while counts:
        monkeys, greys = chance.choice(counts)
        tokens = _with_few_moves(space.offers, fields, monkeys, greys, chance)
        safe = list(bits(_shut_in(space.offers, tokens)))
        if len(safe) < monkeys:
            yield None
            continue
        chosen = sum(chance.sample(safe, monkeys))
        state = space.face_down(chosen, tokens ^ space.stones ^ chosen)
        state = space.painted_at_random(state, chance) if space.is_coloured else state
        yield chance.choice([state, *space.jumps(state)[:1]]) if space.can_go_on(state) else None


def position_of(space: StateSpace, state: Packed, turn: int = 1) -> Position:
    """With no last jump, it is the position just after the escape."""
    position = space.position(state, turn)
    return position if isinstance(position.last, Jump) else replace(position, last=Last.OUT)


def _with_few_moves(
    offers: Offers, fields: list[int], monkeys: int, greys: int, chance: random.Random
) -> int:
    """Scatter the tokens, then shift one at a time unless that adds to the moves."""

    def moves(tokens: int) -> int:
        """A board with no jump is of no use. A way out does not count if a grey can be put there."""
        jumps = len(offers.ahead(tokens).jumps)
        return max(jumps, few) + (not jumps) + max(0, offers.ways_out(tokens).bit_count() - greys)

    taken, few = chance.sample(fields, monkeys + greys), chance.randint(1, _MOST_JUMPS)
    tokens = sum(taken) | offers.stones
    least = moves(tokens)
    for _ in range(SHIFTS_TRIED):
        if least == few:
            break
        which, field = chance.randrange(len(taken)), chance.choice(fields)
        shifted = tokens ^ taken[which] ^ field
        if not tokens & field and (then := moves(shifted)) <= least:
            tokens, least, taken[which] = shifted, then, field
    return tokens


def _shut_in(offers: Offers, tokens: int) -> int:
    """The tokens that no jumps can bring to a way out. None, unless the jumps lead to only a few boards."""
    met = breadth_first([tokens], lambda each: (each ^ a ^ b for a, b in offers.ahead(each).jumps), Tree())
    component = [each for _, each in islice(met, _SMALL_COMPONENT + 1)]
    if len(component) > _SMALL_COMPONENT:
        return 0
    jumps = {jump for each in component for jump in offers.ahead(each).jumps}
    exits = {field for each in component for field in bits(offers.ways_out(each))}
    leaving = breadth_first(exits, lambda field: (b for a, b in jumps if a == field), Tree())
    return tokens & ~offers.stones & ~sum(field for _, field in leaving)
