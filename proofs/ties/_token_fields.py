"""The first half of the tie of the step over tokens: field by field, it says what the skeleton says.

The step is legal if a monkey stands on its origin and its `Surroundings` allow it. Here those are filled from
a position of the skeleton. `_token_lemmas` shows that a state's tokens fill them alike, and move alike.
"""

from collections.abc import Callable
from functools import partial
from itertools import compress
from operator import invert

import z3

from malpy.board.field import DIRECTIONS, bits_of
from malpy.board.tokens import Token
from malpy.claims import Context, Outcome, refuted
from malpy.conditions.logic import (
    FALSE,
    TRUE,
    Truth,
    are_equal,
    at_most,
    choose,
    count,
    has_any,
    is_empty,
    is_within,
)
from malpy.model.moment import Row
from malpy.model.position import usual_seats
from malpy.model.rows import rays
from malpy.model.rules import Rules
from malpy.smt.circuits import (
    Fact,
    Variable,
    alike,
    every,
    has,
    how_many,
    same_fields,
    some,
    unknown_fields,
)
from malpy.smt.leaps import Coordinates, Leap, any_occupancy, longest_row
from malpy.smt.positions import SymbolicMove, SymbolicPosition
from malpy.smt.solving import Solver
from malpy.smt.terms import Formula, all_of, any_of, as_formula, constant, filled_in, replaced
from malpy.smt.tokens import Surroundings, TokenState, TokenStep
from malpy.support.messages import message

from ._differences import refutation

_PLAIN_FACTS = ("is_won", "mover_is_grey", "leaving_wins", "box_has_grey", "has_free_field")
_SAME = "The step over tokens is given the skeleton's position and move."
_OTHER_MOVES = "Suppose that one of the two allows the move, and the other does not."
_WRONG_RESULT = (
    "Suppose that the winner is other than the seat with no monkey, or that a legal move does other than "
    "move one token, put its grey down, become the last move and pass the turn on."
)


def fields_differ(context: Context) -> Outcome | None:
    rules = context.rules
    step = TokenStep.unknown(TokenState.unknown(rules, context.players[0]))
    if _has_other_leaps(context, step.leap):
        return refuted(detail=message("ties.other_leaps"))
    points = _Points(step)
    allows = {row: [*map(points.circuit, each)] for row, each in _allowed_rows(step).items()}
    for players in context.players:
        move = SymbolicMove(SymbolicPosition.unknown(rules, usual_seats(players)))
        now, is_pass, is_legal = move.before, is_empty(move.action.rows[0].origin), move.is_legal.truth
        jumps = some(move.choices[0][row] & allowed for row, (allowed, _) in allows.items())
        # The step lets a player pass more freely than the rules do, which only adds moves.
        may_pass = some(entitles for _, entitles in allows.values())
        differs = ~alike(is_legal & ~is_pass, jumps) | is_legal & is_pass & ~may_pass
        same = Fact(
            "both_see_the_same", _SAME, move.is_well_formed & points.are_those_of(move) & _facts(move)
        )
        wrong = ~_winners(now) | is_legal & ~_result(move)
        for name, says, failure in (("moves", _OTHER_MOVES, differs), ("results", _WRONG_RESULT, wrong)):
            facts = [now.is_well_formed, same, Fact(f"the_{name}_differ", says, failure)]
            if context.solver.example(f"{players} players, the same {name}", facts):
                return refutation(context, move, partial(Solver(facts).example, context.budget))
    return None


def _leaps(rules: Rules) -> dict[Row, list[int]]:
    """For each row of the board, the values of a leap's terms."""
    return {
        row: [
            *origin[:2],
            *way,
            length,
            origin.r + (length + 1) * way.down,
            origin.q + (length + 1) * way.right,
        ]
        for origin in rules.layout.monkey_fields
        for way, ray in zip(DIRECTIONS, rays(rules.layout.outline)[origin.bit], strict=True)
        for length, row in enumerate(ray)
        if row.over and not row.landing & rules.layout.stone_bits
    }


def _terms(leap: Leap) -> list[z3.ArithRef]:
    return [*leap.origin, *leap.direction, leap.length, *leap.landing]


def _has_other_leaps(context: Context, leap: Leap) -> bool:
    """Whether a leap can be offered that follows no row of the board."""
    layout, is_taken = context.rules.layout, any_occupancy()
    offered = leap.is_offered(
        lambda p: z3.And(p.is_among(layout.fields), is_taken(p)), longest_row(context.rules)
    )
    stones = [is_taken(Coordinates(*stone[:2])) for stone in layout.stones]
    rows = (
        all_of(map(z3.ArithRef.__eq__, _terms(leap), values)) for values in _leaps(context.rules).values()
    )
    premises = [leap.origin.is_among(layout.monkey_fields), offered, *stones]
    return bool(context.solver.solve("a leap follows a row", [*premises, z3.Not(any_of(rows))]))


def _allowed_rows(step: TokenStep) -> dict[Row, tuple[z3.BoolRef, z3.BoolRef]]:
    """For each row, that the step allows its jump with the step's grey; and that it lets the player pass."""
    state, rules = step.before, step.before.rules
    point, fields = Coordinates.named("point"), rules.layout.fields
    taken = {field: Variable(f"taken_{field}") for field in fields}
    is_taken = as_formula(some(Formula(point.is_at(field)) & taken[field] for field in fields))
    seen = Surroundings(
        rules,
        lambda each: each.is_among(fields),
        lambda each: replaced(is_taken, point, each),
        (state.jumped, state.last_origin, state.last_landing),
        **{name: z3.Bool(name) for name in _PLAIN_FACTS},
    )
    allowed = z3.And(
        seen.occupied(step.leap.origin), seen.allow(step.leap, step.passes, step.brings_grey, step.grey)
    )
    found = {}
    for row, values in _leaps(rules).items():
        along_it = filled_in(allowed, _terms(step.leap), values)
        entitles = (
            filled_in(along_it, [step.passes, step.brings_grey], [True, False])
            if rules.has_passing
            else constant(False)
        )
        found[row] = filled_in(along_it, [step.passes], [False]), entitles
    return found


class _Points:
    """Turns a formula of the step into a circuit. Its only numbers are three points, each on some field."""

    def __init__(self, step: TokenStep) -> None:
        state, self._fields = step.before, step.before.rules.layout.fields
        self._points = (state.last_origin, state.last_landing, step.grey)
        self._are_there = (state.jumped, state.jumped, step.brings_grey)
        self._places = [unknown_fields(f"{point.r}_at", self._fields) for point in self._points]
        self._circuits: dict[z3.BoolRef, Truth] = {}

    def are_those_of(self, move: SymbolicMove) -> Truth:
        now = move.before.moment
        sets = zip(
            self._places, self._are_there, (now.last_origin, now.last_landing, move.action.grey), strict=True
        )
        return every(
            are_equal(count(place), 1) & same_fields(self.circuit(is_there) & place, fields)
            for place, is_there, fields in sets
        )

    def circuit(self, formula: z3.BoolRef) -> Truth:
        if formula not in self._circuits:
            self._circuits[formula] = self._converted(formula)
        return self._circuits[formula]

    def _converted(self, formula: z3.BoolRef) -> Truth:
        kind, operands = formula.decl().kind(), formula.children()
        if not operands:
            return {z3.Z3_OP_TRUE: TRUE, z3.Z3_OP_FALSE: FALSE}.get(kind, Variable(str(formula.decl())))
        if z3.is_bool(operands[-1]):
            return _GATES[kind](*map(self.circuit, operands))
        for point, place in zip(self._points, self._places, strict=True):
            values = [filled_in(formula, point, field[:2]) for field in self._fields]
            if all(z3.is_true(value) or z3.is_false(value) for value in values):
                return has_any(place & bits_of(compress(self._fields, map(z3.is_true, values))))
        raise AssertionError(formula)


_GATES: dict[int, Callable[..., Truth]] = {
    z3.Z3_OP_AND: lambda *parts: every(parts),
    z3.Z3_OP_OR: lambda *parts: some(parts),
    z3.Z3_OP_NOT: invert,
    z3.Z3_OP_EQ: alike,
    z3.Z3_OP_ITE: choose,
}


def _facts(move: SymbolicMove) -> Truth:
    """What `_token_lemmas` shows that a state's surroundings say."""
    now, origin = move.before, move.action.rows[0].origin
    greys = now.holding(Token.GREY)
    facts = {f"taken_{field}": has(now.moment.taken, field.bit) for field in now.rules.layout.fields}
    facts |= {
        "is_won": now.has_empty_troop,
        "mover_is_grey": has_any(origin & greys),
        "leaving_wins": some(is_within(now.holding(colour), origin) for colour in now.seats),
        "box_has_grey": ~at_most(now.rules.greys, count(greys & ~origin)),
        "has_free_field": has_any(now.moment.free),
    }
    return every(alike(Variable(name), truth) for name, truth in facts.items())


def _winners(now: SymbolicPosition) -> Truth:
    """Somebody has won just if a seat has no monkey; and if one alone has none, it is that seat."""
    empty = [is_empty(now.holding(colour)) for colour in now.seats]
    is_that_seat = every(map(alike, now.referee.winners, empty))
    return alike(now.referee.is_won, some(empty)) & (~at_most(how_many(empty), 1) | is_that_seat)


def _result(move: SymbolicMove) -> Truth:
    """What `_token_lemmas` shows that the step does."""
    now, after, (origin, _, landing) = move.before.moment, move.after.moment, move.action.rows[0]
    parts = [
        same_fields(after.last_origin, has_any(landing) & origin),
        same_fields(after.last_landing, landing),
    ]
    parts += map(alike, after.turns, (now.turns[-1], *now.turns[:-1]))
    for token, fields in now.tokens.items():
        due = fields & ~origin | has_any(fields & origin) & landing
        parts.append(
            same_fields(after.holding(token), due | move.action.grey if token is Token.GREY else due)
        )
    return every(parts)
