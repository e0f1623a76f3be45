"""What stays true throughout a round, as formulas. None is ever assumed without being proved."""

import z3

from malpy.smt.leaps import Point
from malpy.smt.tokens import State


def stone_is_on_the_centre(state: State) -> z3.BoolRef:
    return z3.And(state.stone.on_board, z3.Not(state.stone.grey), state.stone.at.is_at(Point(0, 0)))


def tokens_are_on_the_board(state: State) -> z3.BoolRef:
    return z3.And([z3.Implies(slot.on_board, slot.at.within(state.radius)) for slot in state.slots])


def tokens_stand_apart(state: State) -> z3.BoolRef:
    pairs = [(slot, other) for n, slot in enumerate(state.slots) for other in state.slots[:n]]
    return z3.And([z3.Not(z3.And(a.on_board, b.on_board, a.at.is_at(b.at))) for a, b in pairs])


def troops_add_up(state: State) -> z3.BoolRef:
    troop = state.rules.troop(state.players)
    return z3.And([state.standing(colour) + gone == troop for colour, gone in enumerate(state.escaped)])


def greys_add_up(state: State) -> z3.BoolRef:
    box = z3.And(state.greys_in_box == state.rules.greys - state.brought, state.greys_in_box >= 0)
    return z3.And(state.greys == state.brought, state.brought <= state.escapes, box)


def at_most_one_has_won(state: State) -> z3.BoolRef:
    return state.winners <= 1


def seats_take_turns(state: State) -> z3.BoolRef:
    return z3.And(state.turn >= 1, state.turn <= state.players)


BOOKKEEPING = (
    stone_is_on_the_centre,
    tokens_are_on_the_board,
    tokens_stand_apart,
    troops_add_up,
    greys_add_up,
    at_most_one_has_won,
    seats_take_turns,
)
