"""The tie for "every radius": the step over tokens, which is written by hand, against the skeleton."""

from malpy.claims import Context, Outcome, guarantee, proved, refuted, skipped
from malpy.model.traits import Trait, in_words
from malpy.support.messages import message

from .circuits import RULES


@guarantee(
    "In every position, the Z3 step over tokens allows the model's moves, and does what the model does.",
    pl="W każdej pozycji krok w Z3 oparty na żetonach dopuszcza ruchy modelu i robi to samo co model.",
    rules=RULES,
    method="solver",
    cost=8,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    from ._token_fields import fields_differ
    from ._token_lemmas import slots_differ

    if lacking := context.rules.lacks(Trait.PRINTED):
        return skipped(message("ties.only_printed", needs=in_words(lacking)))
    if failure := fields_differ(context):
        return failure
    for players in context.players:
        if lemma := slots_differ(context, players):
            detail = message("ties.lemma_fails", name=lemma, players=players)
            return refuted(detail=detail, scope=context.scope(players=[players]))
    return proved(context.scope(note=message("ties.every_position")))
