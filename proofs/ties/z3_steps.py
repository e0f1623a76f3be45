"""The tie for "every radius": the step over tokens, which is written by hand, against the skeleton."""

from collections.abc import Iterator
from itertools import count, product, takewhile

from malpy.board.field import DIRECTIONS, Field, Outline, bits_of
from malpy.claims import Context, Outcome, guarantee, proved, refuted, skipped
from malpy.conditions.logic import NOWHERE, has_any, truth
from malpy.model.moment import Action, Row
from malpy.model.referee import Referee
from malpy.model.rows import rows_from
from malpy.model.traits import Trait, in_words
from malpy.smt.circuits import Fact
from malpy.support.messages import message

from ._any_position import breach
from ._trials import RULES_OF_A_MOVE


@guarantee(
    "In every position, the Z3 step over tokens allows the model's moves, and does what the model does.",
    pl="W każdej pozycji krok w Z3 oparty na żetonach dopuszcza ruchy modelu i robi to samo co model.",
    rules=RULES_OF_A_MOVE,
    method="solver",
    cost=5,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    from ._token_step import difference  # it loads Z3

    if lacking := context.rules.lacks(Trait.PRINTED):
        return skipped(message("ties.only_printed", needs=in_words(lacking)))
    outline = context.rules.layout.outline
    if set(rows_from(outline, outline.everywhere, with_steps=False)) != set(_straight_rows(outline)):
        return refuted(detail=message("ties.other_rows"))
    failures = (difference(context, players) for players in context.players)
    failure = next(filter(None, failures), None) or breach(context, _of_a_pass)
    return failure or proved(context.scope(note=message("ties.every_position")))


def _straight_rows(outline: Outline) -> Iterator[Row]:
    for origin, (down, right) in product(outline.fields, DIRECTIONS):
        points = (Field(origin.r + n * down, origin.q + n * right, outline) for n in count(1))
        ahead = list(takewhile(lambda field: not field.in_forest, points))
        for length, landing in enumerate([*(field.bit for field in ahead), NOWHERE]):
            if length:
                yield Row(origin.bit, bits_of(ahead[:length]), landing)


def _of_a_pass(referee: Referee, _: Action) -> Iterator[Fact]:
    rules = referee.rules
    is_banned = truth(rules.has_passing and rules.bans_return) & has_any(referee.moment.last_landing)
    says = "A player may pass only if the rules let them, a jump is banned and nobody has won."
    yield Fact("passes_are_steps", says, ~referee.allows(Action()) | is_banned & ~referee.is_won)
