"""Whether anybody can still win a round."""

from collections.abc import Iterator

from malpy.board.tokens import Token
from malpy.model.history import History
from malpy.model.position import Position
from malpy.model.round import occurrence
from malpy.model.rules import Rules
from malpy.search.states import Packed, StateSpace
from malpy.search.winning import seek_win
from malpy.support.budget import Budget

# A state costs time in proportion to the number of lines on the board.
_STATES_TIMES_LINES = 105_000
_COST_OF_LOOKING_BACK = 5


def is_dead(
    position: Position, rules: Rules, earlier: History | None = None, budget: Budget | None = None
) -> bool | None:
    """Moves go on, but nobody can ever win. None: a short search cannot tell, or hidden colours decide.

    `earlier` is the round's history, which under `repetition` can void a line that would win. With none,
    the round is taken to begin here.
    """
    space = StateSpace(position, rules)
    if space.root >= space.won or not space.has_a_move(space.root):
        return False
    budget = (budget or Budget()).at_most(steps=_STATES_TIMES_LINES // len(rules.layout.lines))
    prospect = seek_win(space, space.root, budget)
    if prospect.hopeless:
        return True if not space.may_be_won else None
    if earlier and rules.repetition:
        return _is_dead_after(earlier, StateSpace(position, rules, keeps_turn=True), budget)
    if prospect.exhausted:
        each_wins = all(seek_win(space, each, budget).path for each in _colourings(space, space.root))
        return False if each_wins else None
    return False if prospect.path else None


def _is_dead_after(earlier: History, space: StateSpace, budget: Budget) -> bool | None:
    """A shortest win repeats nothing, so only the positions that came before it can stand in its way."""
    rules, root = space.rules, space.root

    def following(state: Packed) -> list[Packed]:
        budget.spend(_COST_OF_LOOKING_BACK)
        times = earlier.count(occurrence(space.position(state), rules)) + 1
        return [] if times >= rules.repetition else space.successors(state)

    prospect = seek_win(space, root, budget, following=following)
    if prospect.path:
        return False
    # Face-down boards that look alike may differ in their colours, and then nothing has been repeated.
    return True if prospect.exhausted and not space.of(Token.FACE_DOWN, root) else None


def _colourings(space: StateSpace, state: Packed) -> Iterator[Packed]:
    return filter(space.can_go_on, space.painted(state))


def dead_colouring(space: StateSpace, state: Packed, budget: Budget) -> Packed | bool | None:
    """The state with colours that make it dead; False if there are none; None if the budget ends."""
    if state >= space.won or not space.has_a_move(state):
        return False
    prospect = seek_win(space, state, budget)
    if prospect.path or not prospect.exhausted:
        return False if prospect.path else None
    if prospect.hopeless:
        return next(_colourings(space, state))
    for painted in _colourings(space, state):
        if not (prospect := seek_win(space, painted, budget)).path:
            return painted if prospect.hopeless else None
    return False
