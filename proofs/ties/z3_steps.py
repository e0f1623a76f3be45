"""The tie for "every radius": the step over tokens, which is written by hand, against the skeleton."""

from collections.abc import Iterator
from functools import partial
from itertools import count, product, takewhile

from malpy.board.field import DIRECTIONS, Field, Outline, bits_of
from malpy.board.tokens import Token
from malpy.claims import Context, Outcome, guarantee, proved, refuted, skipped
from malpy.conditions.logic import NOWHERE, given, has_any, is_empty, truth
from malpy.model.moment import Action, Row
from malpy.model.referee import Referee
from malpy.model.rows import rows_from
from malpy.model.traits import Trait, in_words
from malpy.smt.circuits import Fact, alike, every, some
from malpy.support.messages import message

from ._any_position import best_refutation, breach
from ._trials import RULES_OF_A_MOVE

_OF_ALL_FIELDS = ("near", "jumpers", "leavers", "stuck")


@guarantee(
    "In every position, the Z3 step over tokens allows the model's moves, and does what the model does.",
    pl="W każdej pozycji krok w Z3 oparty na żetonach dopuszcza ruchy modelu i robi to samo co model.",
    rules=RULES_OF_A_MOVE,
    method="solver",
    cost=5,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    from ._token_step import difference  # it loads Z3

    rules = context.rules
    # A clause that is edited in `spec/` may be a slip, so it is held against the step if that can be done.
    is_comparable = rules == rules.printed and not any(each.uses(*_OF_ALL_FIELDS) for each in rules.clauses)
    if not is_comparable:
        return skipped(message("ties.only_printed", needs=in_words(rules.lacks(Trait.PRINTED))))
    outline = rules.layout.outline
    if set(rows_from(outline, outline.everywhere, with_steps=False)) != set(_straight_rows(outline)):
        return refuted(detail=message("ties.other_rows"))
    failure = best_refutation(context, partial(difference, context))
    failure = failure or breach(context, _without_a_jump, of_moves=False)
    return failure or proved(context.scope(note=message("ties.every_position")))


def _straight_rows(outline: Outline) -> Iterator[Row]:
    for origin, (down, right) in product(outline.fields, DIRECTIONS):
        points = (Field(origin.r + n * down, origin.q + n * right, outline) for n in count(1))
        ahead = list(takewhile(lambda field: not field.in_forest, points))
        for length, landing in enumerate([*(field.bit for field in ahead), NOWHERE]):
            if length:
                yield Row(origin.bit, bits_of(ahead[:length]), landing)


def _without_a_jump(referee: Referee, _: Action) -> Iterator[Fact]:
    """What the skeleton works out from all rows at once, which the step cannot be held against."""
    rules, now = referee.rules, referee.moment
    says = "The jumps that are listed are those that are allowed."
    yield Fact(
        "the_jumps", says, every(alike(listed, referee.may_jump(row)) for row, listed in referee.jumps)
    )
    has_no_jump = ~referee.is_won & ~some(listed for _, listed in referee.jumps)
    are_banned = (
        referee.offers(row) & (has_any(row.landing) | is_empty(row.origin & now.holding(Token.GREY)))
        for row in referee.rows
    )
    may_pass = given(truth(rules.has_passing and rules.bans_return), lambda: some(are_banned))
    says = "A player may pass just if the rules have passing, and the ban bars the only jump."
    yield Fact(
        "the_pass", says, alike(referee.allows(Action()), has_no_jump & may_pass & has_any(now.last_landing))
    )
    says = "A round is stuck just if nobody has won, and there is neither a jump nor a pass."
    yield Fact("being_stuck", says, alike(referee.is_stuck, has_no_jump & ~may_pass))
