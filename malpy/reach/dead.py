"""Whether anybody can still win a round."""

from itertools import accumulate

from malpy.model.history import History
from malpy.model.moving import after
from malpy.model.position import Position
from malpy.model.round import occurrence
from malpy.model.rules import Rules
from malpy.search.states import Packed, Path, StateSpace
from malpy.search.winning import Allowance, seek_win

# A state costs time in proportion to the radius.
_STATES_TIMES_RADIUS = 15_000


def is_dead(position: Position, rules: Rules, earlier: History | None = None) -> bool | None:
    """Moves go on, but nobody can ever win. None: a short search cannot tell, or hidden colours decide.

    `earlier` is the round's history, which under `repetition` can void a line that would win.
    """
    space = StateSpace(position, rules)
    if not space.successors(space.root):
        return False
    allowance = Allowance(_STATES_TIMES_RADIUS // rules.radius)
    prospect = seek_win(space, space.root, allowance)
    if prospect.path:
        return None if earlier and _is_voided(space, prospect.path, earlier) else False
    if prospect.hopeless:
        return True if space.winners == {None} else None
    if prospect.exhausted and not (earlier and rules.repetition):
        each_wins = all(seek_win(space, painted, allowance).path for painted in space.painted(space.root))
        return False if each_wins else None
    return None


def _is_voided(space: StateSpace, path: Path, earlier: History) -> bool:
    """The path itself repeats nothing, so only what came before it can."""
    limit = space.rules.repetition
    positions = accumulate(space.moves(path), after, initial=space.origin)
    return limit > 0 and any(earlier.count(occurrence(p, space.rules)) + 1 >= limit for p in positions)


def dead_colouring(space: StateSpace, state: Packed, allowance: Allowance) -> Packed | bool | None:
    """The state with colours that make it dead; False if there are none; None if the allowance ends."""
    if not space.successors(state):
        return False
    prospect = seek_win(space, state, allowance)
    if prospect.path or not prospect.exhausted:
        return False if prospect.path else None
    if prospect.hopeless:
        return next(space.painted(state))
    for painted in space.painted(state):
        if not (prospect := seek_win(space, painted, allowance)).path:
            return painted if prospect.hopeless else None
    return False
