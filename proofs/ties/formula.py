"""Ties the counts in the checker's formula to the plain translation of conditions."""

from itertools import product

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted
from malpy.model.position import usual_seats
from malpy.model.rules import named_rules
from malpy.support.messages import message

# Every kind of move can be made here, and two monkeys of a colour can stand side by side.
_DRAWING = "s s s s @"
_WORDS = ("red", "monkeys", "free", "{a1, a2, a5}", "leavers", "near(grey)", "next(free)")


@guarantee(
    "The variables that the checker's formula has for counts can always take the true counts.",
    pl="Zmienne, którymi formuła weryfikatora zastępuje liczby pól, zawsze mogą przyjąć prawdziwe wartości.",
    rules=["troops"],
    method="enumeration",
    needs=["conditions_mean_the_same_to_z3"],
    cost=2,
)
def the_formulas_counts_are_the_true_counts(context: Context) -> Outcome:
    import z3

    from malpy.checker.tallies import CountingVocabulary, Numbers, OrderedTally, Unary
    from malpy.conditions.reading import read_condition
    from malpy.conditions.translation import said_of
    from malpy.smt.moves import SymbolicMove
    from malpy.smt.positions import SymbolicPosition
    from malpy.smt.truths import Truth, alike, at_least, at_most, both, every, formula, negated
    from malpy.smt.vocabulary import Tally, Vocabulary

    rules, most, cases = named_rules().changed(board=_DRAWING, monkeys=2), 3, 0
    state = SymbolicPosition.unknown(rules, usual_seats(2))
    move, numbers = SymbolicMove.unknown(state), Numbers(state, most)

    def has_its_value(number: Unary) -> Truth:
        return every(alike(bit, at_least(number.truths, n)) for n, bit in enumerate(number.bits, 1))

    given = [state.is_well_formed(), move.is_legal, at_most(map(state.taken, state.fields), most)]
    given += [at_most(state.tokens[colour].values(), rules.troop(2)) for colour in state.seats]
    given += map(has_its_value, [*numbers.of.values(), numbers.monkeys, numbers.tokens])
    plain = Vocabulary(state), Vocabulary(move.after)
    # Here `turn` stands for any number that a count can be.
    plain[0].turn = any_number = Tally(
        tuple((z3.Bool(f"any_{n}"), 1) for n in range(len(rules.layout.fields)))
    )
    context.solver.require_satisfiable("counts", map(formula, given), logic="QF_FD")
    for left, sign, right in product(_WORDS, "&|-", _WORDS):
        facts: list[Truth] = []
        now = CountingVocabulary(state, numbers, facts)
        following = CountingVocabulary(move.after, numbers, facts, move)
        now.turn, counted = OrderedTally.of(any_number), f"count({left} {sign} {right})"
        # The second count is there for what is said of two counts together.
        text = f"{counted} == turn" + " and count(jumpers) > 0" * (left == right)
        condition = read_condition(text, rules, allow_next=True)
        agrees = alike(said_of(condition, now, following), said_of(condition, *plain))
        wrong = both(*given, *map(has_its_value, now.made + following.made), negated(both(agrees, *facts)))
        if context.solver.solve(counted, [formula(wrong)]):
            return refuted(detail=message("checker_claims.counts_differ", counted=counted))
        cases += 1
    if context.solver.solve("totals", [formula(both(*given, negated(numbers.definition)))]):
        return refuted(detail=message("checker_claims.counts_differ", counted="count(taken)"))
    return exhausted(context.scope(cases=cases), by_hand=message("checker_claims.field_by_field"))
