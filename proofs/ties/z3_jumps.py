"""The tie of the Z3 jump to the model's."""

import z3

from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.model.field import DIRECTIONS, Direction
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
    for number, direction in enumerate(DIRECTIONS):
        if not _formula_lands_past_the_row(context, direction, f"direction {number + 1} of 6"):
            return refuted(detail=message("ties.formula_lands", way=message(f"ties.direction{number}")))
    return proved(context.scope(every_radius=True))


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
