"""Holds the step over tokens against the skeleton, which is run on the very same tokens."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import z3

from malpy.board.tokens import Token
from malpy.claims import Context, Outcome, refuted
from malpy.claims.breaches import way_to_a_breach
from malpy.claims.token_induction import Argument, by_mover, stated, the_board, unknown_step
from malpy.conditions.logic import FALSE, truth
from malpy.model.moment import Action, Moment, Row
from malpy.model.position import usual_seats
from malpy.model.referee import Referee
from malpy.smt.circuits import Fact, alike, denial, every
from malpy.smt.invariants import BOOKKEEPING, no_grey_is_turned_away, tokens_stand_apart, troops_add_up
from malpy.smt.leaps import Coordinates, longest_row
from malpy.smt.radii import fits_every_radius
from malpy.smt.snapshots import move_in, position_in
from malpy.smt.terms import Formula, all_of, as_formula, equal, negated, replaced
from malpy.smt.token_sets import TokenSet
from malpy.smt.tokens import TokenState, TokenStep
from malpy.support.messages import message

_MOVES_TRIED_FOR_A_GAME, _SECONDS_FOR_A_MOVE = 12, 10.0
_ONLY_SLOW_THE_SOLVER = (tokens_stand_apart, troops_add_up, no_grey_is_turned_away)


def difference(context: Context, players: int) -> Outcome | None:
    """None if the step keeps the bookkeeping, and agrees with the skeleton in every state that has it."""
    step = unknown_step(context.rules, players)
    state, scope = step.before, context.scope(players=[players])
    if not Argument(BOOKKEEPING, known=()).succeeds(context, players, fits_every_radius(context.rules)):
        return refuted(detail=message("ties.bookkeeping_fails", players=players), scope=scope)
    needed = stated([each for each in BOOKKEEPING if each not in _ONLY_SLOW_THE_SOLVER], state)
    premises = [the_board(state, every_radius=False), *needed, _is_a_move(step)]
    for same in _agreements(step):
        breach = denial(replace(same, truth=_whatever_is_taken(state, same.truth)))
        if context.solver.solve(f"{players} players, {same.name}", [*premises, breach]):
            outcome = _refutation(context, step, z3.Implies(_is_a_move(step).truth, same.truth))
            if outcome:
                return replace(outcome, scope=scope)
    return None


def _moment(state: TokenState) -> Moment:
    """The position that a state stands for."""

    def troop(number: int) -> TokenSet:
        return TokenSet.of_tokens(state, lambda slot: truth(slot.colour == number) & ~Formula(slot.grey))

    seats = usual_seats(state.players)
    tokens = {colour: troop(number) for number, colour in enumerate(state.rules.colours(seats))}
    tokens[Token.GREY] = TokenSet.of_tokens(state, lambda slot: Formula(slot.grey))
    tokens[Token.STONE] = TokenSet.of_tokens(state, lambda slot: truth(slot.colour is None))
    turns = tuple(Formula(state.turn == seat) for seat in range(1, state.players + 1))
    ends = (TokenSet.of_points(state, (end, state.jumped)) for end in (state.last_origin, state.last_landing))
    return Moment(state.rules.layout.outline, seats, tokens, turns, *ends)


def _action(step: TokenStep, origin: TokenSet) -> Action:
    """The move that a step stands for."""
    state, leap, moves = step.before, step.leap, ~Formula(step.passes)
    over = TokenSet.of_points(state, *leap.row(longest_row(state.rules)))
    row = Row(origin & moves, over & moves, TokenSet.of_points(state, (leap.landing, step.jumps)))
    return Action((row,), TokenSet.of_points(state, (step.grey, step.brings_grey)))


def _is_a_move(step: TokenStep) -> Fact:
    state, leap, longest = step.before, step.leap, longest_row(step.before.rules)
    parts = [
        z3.And(leap.is_straight, leap.length >= 0, leap.length <= longest, state.is_field(leap.origin)),
        *(z3.Implies(is_in_the_row, state.is_field(point)) for point, is_in_the_row in leap.row(longest)),
        *(pick == slot.stands_on(leap.origin) for pick, slot in step.picks),
        state.is_field(step.grey),
    ]
    says = "The leap follows a row of the board, and `mover` is the token on its origin, if there is one."
    return Fact("it_is_a_move", says, all_of(parts))


class _RefereeOfJumps(Referee):
    may_pass = FALSE  # it would take every row of the board, so `z3_steps` has the circuits judge it


def _agreements(step: TokenStep) -> Iterator[Fact]:
    state, origin, picks = step.before, step.leap.origin, {id(slot): pick for pick, slot in step.picks}
    referee = _RefereeOfJumps(state.rules, _moment(state))
    winners = (as_formula(wins) == state.has_won(seat) for seat, wins in enumerate(referee.winners, 1))
    yield Fact("the_same_winner", "The skeleton and the state name the same winner.", all_of(winners))

    from_nowhere = _action(step, TokenSet.of_points(state, (origin, ~state.occupied(origin))))
    says = "The skeleton allows no jump from a free field."
    yield Fact("no_jump_without_a_token", says, as_formula(~referee.allows(from_nowhere)))

    action = _action(step, TokenSet.of_tokens(state, lambda slot: Formula(picks[id(slot)])))
    is_legal = all_of(fact.truth for fact in step.legality)
    is_same = replaced(is_legal == as_formula(referee.allows(action)), [step.passes], [False])
    is_a_jump = z3.And(~step.passes, state.occupied(origin))
    says = "The step is legal just if the skeleton allows it."
    yield Fact("the_same_moves", says, z3.Implies(is_a_jump, by_mover(step, is_same)))

    found, due, field = _moment(step.after), referee.moment.after(action), Coordinates.named("any_field")
    sets = [(fields, due.holding(token)) for token, fields in found.tokens.items()]
    sets += [(found.last_origin, due.last_origin), (found.last_landing, due.last_landing)]
    are_alike = [alike(one.contains(field), other.contains(field)) for one, other in sets]
    is_same = as_formula(every([*are_alike, *map(alike, found.turns, due.turns)]))
    says = "After a legal step, any field, the last jump and the turn are as the skeleton has them."
    yield Fact("the_same_results", says, z3.Implies(z3.And(is_legal, state.is_field(field)), is_same))


def _whatever_is_taken(state: TokenState, formula: z3.BoolRef) -> z3.BoolRef:
    """With a variable for each field, or the solver would be lost in how few tokens can cover many fields."""
    fields = state.rules.layout.monkey_fields  # a stone's field is never free
    taken = [z3.Bool(f"taken_{field}") for field in fields]
    terms = [state.has_a_free_field(), *map(state.occupied, fields)]
    return replaced(formula, terms, [negated(all_of(taken)), *taken])


def _refutation(context: Context, step: TokenStep, agreement: z3.BoolRef) -> Outcome | None:
    """None if no real state breaks the agreement. A game ends in one that does, or with the move from it."""
    state, outcome = step.before, None
    movers = (z3.If(slot.stands_on(step.leap.origin), n, 0) for n, slot in enumerate(state.slots, 1))
    agreement, terms = replaced(agreement, [step.mover], [z3.Sum(*movers) - 1]), step.terms()[1:]
    left = [the_board(state, every_radius=False), *stated(BOOKKEEPING, state), z3.Not(agreement)]
    for _ in range(_MOVES_TRIED_FOR_A_GAME):
        if not (found := context.solver.solve(f"{state.players} players, a difference", left)):
            break
        move, values = move_in(found, step), [found.eval(term, model_completion=True) for term in terms]
        said = message("ties.differs", position=position_in(found, state), move=move)
        outcome = outcome or refuted(detail=message("ties.no_game", fault=said))
        aside = context.apart(_SECONDS_FOR_A_MOVE)
        with suppress(Exception):  # a faulty model may fail in any way
            answer = way_to_a_breach(aside, replaced(agreement, terms, values), state.players)
            if answer and (game := answer.game):
                said = message("ties.differs", position=game.end, move=move)
                with suppress(Exception):
                    game = replace(game, moves=(*game.moves, move))
                return refuted(game, detail=said)
        left.append(negated(all_of(map(equal, step.leap.terms(), values))))
    return outcome
