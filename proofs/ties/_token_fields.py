"""The first half of the tie of the step over tokens: field by field, it says what the skeleton says.

The step is legal if a monkey stands on its origin and its `Surroundings` allow it. Here those are filled from
a position of the skeleton. `_token_lemmas` shows that a state's tokens fill them alike, and move alike.
"""

from functools import partial

import z3

from malpy.claims import Context, Outcome, refuted
from malpy.conditions.logic import TRUE, Truth, at_most, count, has_any, is_empty, is_within
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS
from malpy.model.moment import Row
from malpy.model.position import usual_seats
from malpy.model.rows import rays
from malpy.model.rules import Rules
from malpy.smt.circuits import (
    Example,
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
_WRONG_RESULT = (
    "Suppose that the winner is other than the seat with no monkey, or that a legal move does other than "
    "move one token, put its grey down, become the last move and pass the turn on."
)


def fields_differ(context: Context) -> Outcome | None:
    rules = context.rules
    step = TokenStep.unknown(TokenState.unknown(rules, context.players[0]))
    if _has_other_leaps(context, step.leap):
        return refuted(detail=message("ties.other_leaps"))
    allows, same_ends = _allowed_rows(step), _same_ends(step)
    for players in context.players:
        move = SymbolicMove(SymbolicPosition.unknown(rules, usual_seats(players)))
        now, is_pass = move.before, is_empty(move.action.rows[0].origin)
        premises = [
            same_ends,
            as_formula(every([now.is_well_formed.truth, move.is_well_formed, _facts(move)])),
        ]
        # The step lets a player pass more freely than the rules do, which only adds moves.
        jumps = some(move.choices[0][row] & Formula(allowed) for row, (allowed, _) in allows.items())
        may_pass = Formula(any_of(entitles for _, entitles in allows.values()))
        agrees = alike(move.is_legal.truth & ~is_pass, jumps) & (~move.is_legal.truth | ~is_pass | may_pass)
        context.solver.require_satisfiable(f"{players} players, positions", premises)
        name = f"{players} players, the same moves"
        failing = partial(_example, context, name, [*premises, as_formula(~agrees)])
        if failing(TRUE):
            return refutation(context, move, failing)
        wrong = ~_winners(now) | move.is_legal.truth & ~_result(move)
        facts = [now.is_well_formed, Fact("the_result_differs", _WRONG_RESULT, wrong)]
        if context.solver.example(f"{players} players, the same results", facts):
            return refutation(context, move, partial(Solver(facts).example, context.budget))
    return None


def _example(context: Context, name: str, formulas: list[z3.BoolRef], also: Truth) -> Example | None:
    found = context.solver.solve(name, [*formulas, as_formula(also)])
    return found and Example({each.name() for each in found.decls() if z3.is_true(found[each])})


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


def _same_ends(step: TokenStep) -> z3.BoolRef:
    """The step's last jump and its grey are points, where the skeleton's are sets of one field or none."""
    state, layout = step.before, step.before.rules.layout
    ends = [
        ("now_last_origin", layout.fields, state.jumped, state.last_origin),
        ("now_last_landing", layout.fields, state.jumped, state.last_landing),
        ("move_puts_grey_on", layout.monkey_fields, step.brings_grey, step.grey),
    ]
    parts = []
    for name, fields, is_there, point in ends:
        members = unknown_fields(name, fields)
        parts += [as_formula(has(members, f.bit)) == z3.And(is_there, point.is_at(f)) for f in fields]
        parts.append(is_there == as_formula(has_any(members)))
    return all_of(parts)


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
