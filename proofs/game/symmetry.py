"""Turning or mirroring the board changes nothing."""

from contextlib import suppress

from malpy.board.field import Symmetry, bits
from malpy.claims import Context, Outcome, UndecidedError, exhausted, guarantee, refuted, tested
from malpy.conditions.logic import Fields, Truth, any_of
from malpy.model.moment import Action, Moment, Row
from malpy.model.referee import Referee
from malpy.reach.properties import Property, played_to
from malpy.smt.circuits import every, field_set, has, same_fields
from malpy.support.messages import message

from .jumps import never_on_any_board

_SECONDS_FOR_THE_SOLVER, _SAMPLES = 20.0, 500


@guarantee(
    "The rules respect the board's symmetries: turn or mirror a position, and its moves follow.",
    pl="Zasady szanują symetrie planszy: wraz z pozycją obracają się i odbijają jej ruchy.",
    rules=["jump", "escape", "grey-enters", "no-undo", "round-win"],
    method="solver",
    cost=4,
)
def the_rules_respect_the_symmetries(context: Context) -> Outcome:
    """Those that keep the fields which a clause names. What holds for a few holds for their products."""
    rules = context.rules
    group = rules.layout.symmetries_keeping(*rules.named_fields, *[rules.start_fields] * rules.reads("start"))
    if len(group) == 1:
        return exhausted(context.scope(cases=1), detail=message("guarantees.no_symmetry"))
    generators = _generators(list(group))

    def has_another_image(referee: Referee, _: Action) -> Truth:
        return any_of(_differs_under(symmetry, referee) for symmetry in generators)

    says = "the position's image has other jumps, greys or winners"
    wanted = Property(says, has_another_image, reads_last=True, heeds_seats=False)
    # A solver is slow to see that a count is the same in another order, so such a clause may be too hard.
    with suppress(UndecidedError), context.solver.within(context.budget.at_most(_SECONDS_FOR_THE_SOLVER)):
        return never_on_any_board(context, wanted, "is_symmetric")
    trail = played_to(rules, wanted.holds_after, context.budget.at_most(steps=_SAMPLES))
    return refuted(trail.game()) if trail else tested(context.scope(samples=_SAMPLES))


def _differs_under(symmetry: Symmetry, referee: Referee) -> Truth:
    """A chain, a pass and the box follow from what is compared here."""
    images = {field.bit: image.bit for field, image in symmetry.items()}

    def turned(fields: Fields) -> Fields:
        if isinstance(fields, int):
            return sum(images[place] for place in bits(fields))
        return field_set({image: has(fields, place) for place, image in images.items()})

    rules, now = referee.rules, referee.moment
    tokens = {token: turned(fields) for token, fields in now.tokens.items()}
    ends = turned(now.last_origin), turned(now.last_landing)
    twin = Referee(rules, Moment(now.outline, now.seats, tokens, now.turns, *ends))
    pairs = [(allowed, twin.may_jump(Row(*map(turned, row)))) for row, allowed in referee.jumps]
    pairs += zip(referee.winners, twin.winners, strict=True)
    for origin in dict.fromkeys(row.origin for row in referee.rows if not row.landing):
        fields = referee.fields_for_grey(origin, rules.grey_on)
        pairs.append((turned(fields), twin.fields_for_grey(images[origin], rules.grey_on)))
    return ~every(same_fields(*pair) for pair in pairs)


def _generators(group: list[Symmetry]) -> list[Symmetry]:
    chosen: list[Symmetry] = []
    reached = [group[0]]
    for candidate in group:
        if candidate not in reached:
            chosen.append(candidate)
            for known in reached:  # grows as it is read
                products = ({field: each[image] for field, image in known.items()} for each in chosen)
                reached += [product for product in products if product not in reached]
    return chosen
