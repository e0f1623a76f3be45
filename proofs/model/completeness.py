"""No rule goes unchecked."""

from malpy import specification
from malpy.claims import Context, Method, Outcome, exhausted, guarantee, refuted
from malpy.claims.catalogue import claims
from malpy.support.messages import message

from ._printed import for_the_printed_game


@guarantee(
    "Every rule has an example, and a claim that rests on it.",
    pl="Każda zasada ma przykład oraz tezę, która się na niej opiera.",
    rules=[],
    method="enumeration",
)
@for_the_printed_game
def every_rule_has_a_claim_and_an_example(context: Context) -> Outcome:
    rules = specification.rules()
    # The claim that replays the examples names every rule, so it cannot count as well.
    claimed = {rule for claim in claims() if claim.method is not Method.EXAMPLES for rule in claim.rules}
    if unclaimed := tuple(rule for rule in rules if rule not in claimed):
        return refuted(detail=message("guarantees.no_claim", rules=unclaimed))
    if bare := tuple(rule.id for rule in rules.values() if not any(e.accepted for e in rule.examples)):
        return refuted(detail=message("guarantees.no_example", rules=bare))
    return exhausted(context.scope(cases=len(rules)))
