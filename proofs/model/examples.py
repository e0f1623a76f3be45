"""The examples in `spec/` are what the model does."""

from collections.abc import Iterable

from malpy import specification
from malpy.claims import Context, Outcome, Scope, exhausted, guarantee, refuted
from malpy.model.rules import PLAYER_COUNTS, named_rules
from malpy.notation.records import read_example
from malpy.refereeing.records import referee
from malpy.specification import Reading, Rule, RuleExample, spelled
from malpy.support.errors import InputError
from malpy.support.messages import Message, message

from ._printed import for_the_printed_game


def _promised(example: RuleExample) -> str:
    if not example.accepted:
        return f"refused={example.rule}"
    return _result(example.ends, example.state, example.winner, example.champion)


def _result(ends: object, state: str, winner: str | None, champion: str | None) -> str:
    return f"{ends} state={state} winner={winner or 'none'} champion={champion or 'none'}"


def _observed(example: RuleExample) -> str:
    ruling = referee(read_example(example.record))
    if refusal := ruling.refusal:
        early = "" if ruling.is_played_out else " early=true"
        return f"refused={','.join(reason.rule for reason in refusal.reasons)}{early}"
    assert ruling.match
    return _result(ruling.match.position, ruling.match.state, ruling.match.winner, ruling.match.champion())


def mismatch(name: str, example: RuleExample) -> Message | None:
    """How the model departs from the example, if it does."""
    observed: str | Message
    try:
        observed = _observed(example)
    except InputError as error:
        observed = error.message
    if observed == _promised(example):
        return None
    record = " | ".join(example.record.strip().splitlines())
    return message(
        "model_claims.example_fails", name=name, record=record, due=_promised(example), found=observed
    )


def _judged(examples: Iterable[tuple[str, RuleExample]]) -> Outcome:
    results = [mismatch(name, example) for name, example in examples]
    if failures := [failure for failure in results if failure]:
        said = message("model_claims.examples_fail", first=failures[0], n=len(failures), of=len(results))
        return refuted(detail=said)
    note = message("model_claims.own_rules")
    return exhausted(Scope(named_rules().radius, PLAYER_COUNTS, cases=len(results), note=note))


@guarantee(
    "The model accepts each legal example, and refuses each illegal one at its last step, naming the rule.",
    pl="Model przyjmuje poprawne przykłady, a niepoprawne odrzuca w ostatnim kroku, podając zasadę.",
    rules=specification.rules(),
    method="examples",
    cost=0.1,
)
@for_the_printed_game
def the_examples_hold(context: Context) -> Outcome:
    topics: list[Rule | Reading] = [*specification.rules().values(), *specification.readings().values()]
    return _judged((topic.id, example) for topic in topics for example in topic.examples)


@guarantee(
    "Each named value of every setting, and at least one number or list where it takes those, changes the "
    "result of some record.",
    pl="Każda nazwana wartość każdego ustawienia, a z liczb i list co najmniej jedna, zmienia wynik jakiegoś "
    "zapisu.",
    rules=dict.fromkeys(setting.rule for setting in specification.settings().values()),
    method="examples",
    cost=0.1,
)
@for_the_printed_game
def every_setting_matters(context: Context) -> Outcome:
    examples = []
    for name, setting in specification.settings().items():
        telling = [each for each in setting.examples if _promised(each.default) != _promised(each.changed)]
        shown = {setting.kind(each.value) for each in telling}
        # The default's own kind needs no example, unless it is "number", which has other values.
        needed = set(setting.says) - ({setting.kind(setting.default)} - {"number"})
        if missing := tuple(sorted(needed - shown)):
            return refuted(detail=message("model_claims.no_contrast", name=name, values=missing))
        for each in setting.examples:
            examples += [(f"{name}={spelled(each.value)}", side) for side in (each.default, each.changed)]
    return _judged(examples)
