"""Short loops of jumps. Played before a face-down game, they make it end on the right seat's turn."""

from functools import lru_cache
from itertools import islice, pairwise

from malpy.model.rules import Rules
from malpy.reach.way_back.past import Node, WayBack
from malpy.search.bitboard import BitMove
from malpy.search.loops import loops_through
from malpy.search.states import Packed, StateSpace

Loop = tuple[BitMove, ...]

_LONGEST = 5
_LOOPS_OF_A_LENGTH = 12


def with_loops(back: WayBack, set_up: Node, turn: int) -> Node | None:
    """The same game, made longer at its beginning; None if no short loops do it."""
    loops: list[Loop] = []
    # The loops are kept, and serve all player counts unless a clause tells them apart.
    players = len(back.seats) if back.rules.reads("players", "escapes") else back.rules.player_counts[0]
    for length in range(2, _LONGEST + 1):
        loops += short_loops(
            back.rules, players, set_up.state & back.space.everything, length, _LOOPS_OF_A_LENGTH
        )
        if looped := _looped(back, set_up, loops, turn):
            return looped
    return None


def _looped(back: WayBack, set_up: Node, loops: list[Loop], turn: int) -> Node | None:
    space, players = back.space, len(back.seats)
    waiting, tried = [set_up], set()
    for node in waiting:
        if node.depth % players == turn - 1:
            return node
        for loop in loops:
            attempt, home = (
                ((node.depth + len(loop)) % players, loop[0]),
                node.state | space.last_after(loop[-1]),
            )
            if attempt in tried:
                continue
            if node.move and node.later and not back.arrivals.allows(home, node.move, node.later.state):
                continue
            tried.add(attempt)
            longer = node
            for move in reversed(loop):
                longer = longer.before(move, space.without_ban(space.jumped(longer.state, move[1], move[0])))
            waiting.append(longer)
    return None


@lru_cache(maxsize=256)
def short_loops(rules: Rules, players: int, tokens: int, length: int, most: int) -> list[Loop]:
    """Runs of that many jumps that bring face-down tokens back to these fields. They begin with no ban."""
    space = StateSpace.of_set_ups(rules, players)
    home = space.face_down(tokens & ~space.stones)

    def following(state: Packed) -> list[Packed]:
        return [home if each & space.everything == tokens else each for each in space.jumps(state)]

    def fields_to_fill(state: Packed) -> int:
        return (tokens & ~state).bit_count()

    def jump(before: Packed, after: Packed) -> BitMove:
        return before & ~after & space.everything, after & ~before & space.everything, 0

    paths = loops_through(home, following, length, every=True, moves_needed=fields_to_fill)
    whole = (path for path in paths if len(path) == length + 1 and home not in path[1:-1])
    return [tuple(jump(*step) for step in pairwise(path)) for path in islice(whole, most)]
