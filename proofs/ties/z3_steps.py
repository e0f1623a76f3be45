"""The ties of a whole move: the Z3 step and the bounded formula are one and the same.

Each is proved equal to the rules as `smt/field_step.py` states them.
"""

from malpy.claims import Context, Outcome, guarantee, proved, refuted
from malpy.support.messages import message

_RULES = [
    "turn",
    "any-monkey",
    "jump",
    "escape",
    "grey-enters",
    "grey-stays",
    "no-undo",
    "round-win",
    "stone",
    "box",
]


@guarantee(
    "The Z3 step keeps its tokens in order, and does to each field what the rules say.",
    pl="Krok w Z3 utrzymuje porządek wśród żetonów i robi z każdym polem to, co mówią zasady.",
    rules=_RULES,
    method="solver",
    cost=8,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    from malpy.smt.radii import fits_every_radius

    from ._token_lemmas import bookkeeping_fails, legality_differs, slots_differ

    if fault := legality_differs(context, context.rules):
        return refuted(detail=fault)
    for players in context.players:
        if fault := bookkeeping_fails(context, players, fits_every_radius(context.rules)) or slots_differ(
            context, players
        ):
            return refuted(detail=fault, scope=context.scope(players=[players]))
    return proved()


@guarantee(
    "The bounded formula's set-ups, moves, wins and stalemates are the model's, in every position.",
    pl="Rozstawienia, ruchy, wygrane i paty w formule ograniczonej są w każdej pozycji takie jak w modelu.",
    rules=_RULES,
    method="solver",
    needs=["z3_steps_equal_the_models"],
    cost=4,
)
def bounded_steps_equal_the_models(context: Context) -> Outcome:
    from ._bounded_lemmas import formula_differs

    fault = formula_differs(context, context.rules)
    return refuted(detail=fault) if fault else proved(context.scope(note=message("ties.every_position")))
