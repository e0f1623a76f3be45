"""What stays true throughout a round, as formulas. None is ever assumed without being proved."""

import z3

from malpy.smt.radii import greys_go_anywhere
from malpy.smt.terms import all_of
from malpy.smt.tokens import TokenState


def stones_stay(state: TokenState) -> z3.BoolRef:
    stones = zip(state.stones, state.rules.layout.stones, strict=True)
    return all_of(z3.And(slot.on_board, z3.Not(slot.grey), slot.at.is_at(field)) for slot, field in stones)


def tokens_are_on_the_board(state: TokenState) -> z3.BoolRef:
    return z3.And([z3.Implies(slot.on_board, state.is_field(slot.at)) for slot in state.slots])


def tokens_stand_apart(state: TokenState) -> z3.BoolRef:
    pairs = [(slot, other) for n, slot in enumerate(state.slots) for other in state.slots[:n]]
    return z3.And([z3.Not(z3.And(a.on_board, b.on_board, a.at.is_at(b.at))) for a, b in pairs])


def troops_add_up(state: TokenState) -> z3.BoolRef:
    troop = state.rules.troop(state.players)
    return z3.And([state.standing(colour) + gone == troop for colour, gone in enumerate(state.escaped)])


def greys_add_up(state: TokenState) -> z3.BoolRef:
    box = z3.And(state.greys_in_box == state.rules.greys - state.brought, state.greys_in_box >= 0)
    return z3.And(state.greys == state.brought, state.brought <= state.escapes, box)


def at_most_one_has_won(state: TokenState) -> z3.BoolRef:
    return state.winners <= 1


def seats_take_turns(state: TokenState) -> z3.BoolRef:
    return z3.And(state.turn >= 1, state.turn <= state.players)


def no_grey_is_turned_away(state: TokenState) -> z3.BoolRef:
    """Where the field just left always has room for it."""
    rules = state.rules
    if not (greys_go_anywhere(rules) and rules.grey_may_take_vacated):
        return z3.BoolVal(True)
    calls = state.escapes if rules.grey_after_win else state.escapes - z3.If(state.is_won, 1, 0)
    return state.brought == z3.If(calls < rules.greys, calls, rules.greys)


def last_jump_shows(state: TokenState) -> z3.BoolRef:
    """The monkey stands where it landed, and the field that it left is free."""
    left_free = z3.And(state.is_field(state.last_origin), z3.Not(state.occupied(state.last_origin)))
    landed = z3.Or([z3.And(slot.on_board, slot.at.is_at(state.last_landing)) for slot in state.monkeys])
    return z3.Implies(state.jumped, z3.And(left_free, landed))


# The claim `z3_steps_equal_the_models` proves these, so a proof that needs it may assume them.
# The proof of each uses only those before it.
WHERE_TOKENS_STAND = (stones_stay, tokens_are_on_the_board, tokens_stand_apart, last_jump_shows)
BOOKKEEPING = (
    *WHERE_TOKENS_STAND,
    troops_add_up,
    greys_add_up,
    at_most_one_has_won,
    seats_take_turns,
    no_grey_is_turned_away,
)
