"""What is true of a set-up, and what stays true throughout a round. None is assumed without being proved."""

from itertools import combinations

import z3

from malpy.smt.leaps import for_any_point
from malpy.smt.radii import greys_go_anywhere
from malpy.smt.terms import all_of, any_of, negated
from malpy.smt.tokens import TokenState


def stones_stay(state: TokenState) -> z3.BoolRef:
    stones = zip(state.stones, state.rules.layout.stones, strict=True)
    return all_of(z3.And(slot.is_in_its_troop, slot.at.is_at(field)) for slot, field in stones)


def tokens_are_on_the_board(state: TokenState) -> z3.BoolRef:
    return all_of(any_of([negated(slot.on_board), state.is_field(slot.at)]) for slot in state.slots)


def tokens_stand_apart(state: TokenState) -> z3.BoolRef:
    pairs = combinations(state.slots, 2)
    return all_of(negated(all_of([one.on_board, other.stands_on(one.at)])) for one, other in pairs)


def troops_add_up(state: TokenState) -> z3.BoolRef:
    troop = state.rules.troop(state.players)
    return all_of(state.standing(colour) + gone == troop for colour, gone in enumerate(state.escaped))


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
    landed = any_of(slot.stands_on(state.last_landing) for slot in state.monkeys)
    return z3.Implies(state.jumped, z3.And(left_free, landed))


def is_set_up(state: TokenState) -> z3.BoolRef:
    """Any colouring of any of the start fields, which covers every placement, crazy or not."""
    is_on_start = for_any_point(lambda point: point.is_among(state.rules.start_fields))
    placed = (all_of([slot.is_in_its_troop, is_on_start(slot.at)]) for slot in state.monkeys)
    unplayed = [state.turn == 1, z3.Not(state.jumped), state.greys_in_box == state.rules.greys]
    unplayed += [counter == 0 for counter in (*state.escaped, state.brought)]
    return all_of([stones_stay(state), tokens_stand_apart(state), *placed, *unplayed])


# The claim `z3_steps_equal_the_models` proves these, so a proof that needs it may assume them.
BOOKKEEPING = (
    stones_stay,
    tokens_are_on_the_board,
    tokens_stand_apart,
    last_jump_shows,
    troops_add_up,
    greys_add_up,
    at_most_one_has_won,
    seats_take_turns,
    no_grey_is_turned_away,
)
