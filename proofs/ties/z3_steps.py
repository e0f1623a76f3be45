"""The ties of a whole move: the model's source, the Z3 step and the bounded formula are one and the same.

Each is proved equal to the rules as `smt/field_step.py` states them.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from malpy import specification
from malpy.claims import Context, Outcome, Scope, guarantee, proved, refuted
from malpy.model.rules import Rules, named_rules
from malpy.support.messages import Message, message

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
_SETTINGS_OF_A_MOVE = ("grey_fields", "undo_ban", "stuck", "grey_after_win")
# A gap, two stones and no symmetry.
_SMALL_BOARD = " s . s\n. @ . s\n s   @"


@guarantee(
    "In every position, the model's own code allows the moves that the Z3 step does, with the same board, "
    "turn, ban and winner after each.",
    pl="W każdej pozycji kod samego modelu dopuszcza te same ruchy co krok w Z3, a po każdym z nich plansza, "
    "tura, zakaz i zwycięzca są takie same.",
    rules=_RULES,
    method="solver",
    needs=["z3_steps_follow_the_rules_field_by_field"],
    cost=10,
)
def z3_steps_equal_the_models(context: Context) -> Outcome:
    return _model_follows_the_rules(context, context.rules)


def _model_follows_the_rules(context: Context, rules: Rules) -> Outcome:
    from malpy.claims.comparison import ModelComparison
    from malpy.smt.model_step import MOST_OCCURRENCES, ModelStep

    model = ModelStep(rules, context.check_time)
    comparison = ModelComparison(context, model)
    name = "the model" if rules == context.rules else f"the model, {rules.undo_ban}, {rules.grey_fields}"
    if failure := comparison.failure(model.cases(), name) or comparison.failure_of_following():
        return failure
    by_hand = comparison.by_hand
    if rules.repetition > MOST_OCCURRENCES:
        by_hand = message("ties.many_occurrences", n=MOST_OCCURRENCES)
    note = message("ties.plausible_positions" if comparison.by_hand else "ties.every_position")
    return proved(context.scope(note=note), by_hand=by_hand)


@guarantee(
    "The Z3 step keeps its tokens in order, and does to each field what the rules say.",
    pl="Krok w Z3 utrzymuje porządek wśród żetonów i robi z każdym polem to, co mówią zasady.",
    rules=_RULES,
    method="solver",
    cost=8,
)
def z3_steps_follow_the_rules_field_by_field(context: Context) -> Outcome:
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


@guarantee(
    "On a small board, the model and both formulas allow the same moves under each named value of the "
    "settings that a move heeds.",
    pl="Na małej planszy model i obie formuły dopuszczają te same ruchy przy każdej nazwanej wartości "
    "ustawień, od których zależy ruch.",
    rules=_RULES,
    method="solver",
    cost=5,
)
def steps_agree_under_other_settings(context: Context) -> Outcome:
    from ._bounded_lemmas import formula_differs
    from ._token_lemmas import legality_differs

    rule_sets = list(other_rule_sets())
    by_hand = None
    for rules in rule_sets:
        outcome = _model_follows_the_rules(context, rules)
        fault: Message | str | None = (
            outcome.detail or legality_differs(context, rules) or formula_differs(context, rules)
        )
        if fault:
            detail = message("ties.under_rules", fault=fault, rules=rules)
            return replace(outcome, detail=detail) if outcome.detail else refuted(detail=detail)
        by_hand = by_hand or outcome.by_hand
    players = rule_sets[0].player_counts
    note = message("ties.small_board", fields=len(rule_sets[0].layout.fields), n=len(rule_sets))
    return proved(Scope(None, players, note=note, is_drawn=True), by_hand=by_hand)


def other_rule_sets() -> Iterator[Rules]:
    """Between them, each value of each setting that a move heeds."""
    values: dict[str, list[object]] = {
        name: [*specification.settings()[name].named_values] for name in _SETTINGS_OF_A_MOVE
    }
    values["grey_fields"].append(("a2", "b3"))
    numbers: dict[str, list[object]] = {"greys": [10, 1, 0, 2], "repetition": [0, 2, 0, 3]}
    columns = [cycle(each) for each in (values | numbers).values()]
    small = named_rules().changed(board=_SMALL_BOARD, monkeys=2)
    for _, *row in zip(range(max(map(len, values.values()))), *columns, strict=False):
        yield small.changed(**dict(zip(values | numbers, row, strict=True)))
