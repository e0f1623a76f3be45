"""The tie of the Z3 jump to the model's."""

import z3

from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.model.field import DIRECTIONS, Direction
from malpy.smt.radii import fits_every_radius, radii
from malpy.support.messages import message


@guarantee(
    "The Z3 jump equals the model's, from every field, in every direction, however the board is filled.",
    pl="Skok w Z3 jest równy skokowi w modelu: z każdego pola, w każdym kierunku i przy każdym układzie.",
    rules=["jump"],
    method="solver",
    cost=3,
)
def z3_jumps_equal_the_models(context: Context) -> Outcome:
    """Both land on the first point that is not taken, unless that is the very next."""
    from malpy.claims.comparison import ModelComparison
    from malpy.smt.model_step import ModelStep

    rules, by_hand = context.rules, None
    for number, direction in enumerate(DIRECTIONS):
        if not _formula_lands_past_the_row(context, direction, f"direction {number + 1} of 6"):
            return refuted(detail=message("ties.formula_lands", way=message(f"ties.direction{number}")))
    others = (
        [rules.changed(radius=n) for n in radii() if n != rules.radius] if fits_every_radius(rules) else []
    )
    for each in (rules, *others):
        model = ModelStep(each, context.check_time)
        comparison = ModelComparison(context, model)
        if failure := comparison.failure(model.landings(), f"{len(each.layout.fields)} fields"):
            return failure
        by_hand = by_hand or comparison.by_hand
    cases = sum(len(each.layout.fields) * len(DIRECTIONS) for each in (rules, *others))
    note = message("ties.radii", low=radii()[0], high=radii()[-1]) if others else None
    return proved(context.scope(every_radius=True, cases=cases, note=note), by_hand=by_hand)


def _formula_lands_past_the_row(context: Context, direction: Direction, name: str) -> bool:
    from malpy.smt.leaps import Leap, any_occupancy, longest_row

    occupied, leap, longest = any_occupancy(), Leap.named("leap"), longest_row(context.rules)
    ahead = [leap.origin.ahead(direction, steps) for steps in range(1, longest + 2)]
    offered, cases = leap.is_offered(occupied, longest), []
    for length, end in enumerate(ahead):
        row_is_so_long = z3.And(*map(occupied, ahead[:length]), z3.Not(occupied(end)))
        lands = z3.And(length > 0, leap.length == length, leap.landing.is_at(end))
        cases.append(z3.Implies(row_is_so_long, offered == lands))
    return context.solver.prove(name, [leap.direction.is_at(direction)], z3.And(cases)) is None
