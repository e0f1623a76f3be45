"""The kinds of state that a hunt can be after."""

from malpy.model.board import Token
from malpy.reach.dead import dead_colouring
from malpy.reach.goals.forward_searches import Target, Tested
from malpy.search.states import Packed, StateSpace
from malpy.search.winning import effort_to_win
from malpy.smt.bounded import Ending
from malpy.support.budget import Budget

_HOPELESS = 1 << 20
_GLANCE, _LONG_LOOK = 150, 20_000


def _mobility(space: StateSpace, state: Packed, fewest: int) -> int:
    """How many jumps there are, the ban aside; with fewer than `fewest` the state is of no use."""
    tokens = state & space.everything
    jumps = len(space.shape.jumps(tokens)) + (space.shape.exits(tokens) & space.monkeys(state)).bit_count()
    return jumps if jumps >= fewest and state < space.won else _HOPELESS


def _is_stuck(space: StateSpace, state: Packed) -> bool:
    return state < space.won and not space.jumps(state) and not space.successors(state)


def win(space: StateSpace) -> Target:
    effort = effort_to_win(space, space.root)
    return Target(
        lambda state, _: Tested(state >= space.won),
        lambda state: 0 if state >= space.won else effort(state),
        Ending.WON,
    )


def stalemate(space: StateSpace) -> Target:
    return Target(
        lambda state, _: Tested(_is_stuck(space, state)),
        lambda state: _mobility(space, state, 0),
        Ending.STUCK,
        cramped=True,
    )


def stalemate_by_ban(space: StateSpace) -> Target:
    return Target(
        lambda state, _: Tested(_is_stuck(space, state) and bool(space.successors(space.without_ban(state)))),
        lambda state: _mobility(space, state, 1),
        Ending.STUCK_BY_BAN,
    )


def dead(space: StateSpace) -> Target:
    def test(state: Packed, thorough: bool) -> Tested:
        given = _LONG_LOOK if thorough else _GLANCE
        budget = Budget(steps=given)
        found = dead_colouring(space, state, budget)
        cost = 1 + given - int(budget.steps_left)
        return Tested(True, found, cost) if found else Tested(None if found is None else False, None, cost)

    # The jump back is always there, and under a ban it is no move.
    fewest = 2 if space.rules.bans_return and not space.rules.has_passing else 1
    return Target(
        test,
        lambda state: _mobility(space, state, fewest if state != space.without_ban(state) else 1),
        cramped=True,
        heeds_history=bool(space.rules.repetition),
    )


def empty_box(space: StateSpace) -> Target:
    """Every grey is on the board."""
    effort = effort_to_win(space, space.root)

    def is_empty(state: Packed) -> bool:
        return space.of(Token.GREY, state).bit_count() >= space.rules.greys

    return Target(
        lambda state, _: Tested(is_empty(state)),
        lambda state: 0 if is_empty(state) else _HOPELESS if state >= space.won else effort(state),
    )
