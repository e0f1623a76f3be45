"""A question put as a condition."""

from typing import NamedTuple

from malpy.conditions.words import ConditionError
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.games import game_json
from malpy.page.notes import start_notes_json
from malpy.page.reasons import reason_json
from malpy.reach.possible import possible
from malpy.support.messages import Language

# Where the condition is looked for: in any game, later in this one, or on this very board.
SCOPES = ("any", "from", "board")


class ExampleCondition(NamedTuple):
    """`name` has a question in the catalogue. No example names a field, so each suits any board."""

    name: str
    where: str
    scope: str


EXAMPLES = (
    ExampleCondition("last_monkey", "count(red) == 1 and grey in rim", "any"),
    ExampleCondition("stuck_early", "stuck and escapes == 0", "any"),
    ExampleCondition("three_leavers", "count(leavers) >= 3", "from"),
    ExampleCondition("red_ready", "count(red & leavers) >= 1", "board"),
)

# The words of the language, in groups. The catalogue says what each group means.
VOCABULARY = {
    "colours": "red yellow blue green purple white",
    "tokens": "monkeys grey stone taken free",
    "fields": "board rim start a1 {a1, b1} near(…)",
    "movers": "jumpers leavers",
    "last": "last_origin last_landing",
    "sets": "& | -",
    "numbers": "count(…) players turn escapes escaped(red)",
    "tests": "== != < <= > >= in",
    "endings": "won won(red) stuck",
    "matches": "round bananas(red) champion seat_of(red) placing",
    "logic": "not and or implies",
}


def condition_json(
    where: str, scope: str, pattern: Pattern | None, rules: Rules, lang: Language, timeout: float
) -> dict[str, object]:
    start, pattern = (pattern, None) if scope == "from" else (None, pattern)
    notes = start_notes_json(start, rules, lang) if start else {"warnings": [], "notes": []}
    answer = possible(pattern, rules, where=where, start=start, timeout=timeout)
    ending = "page.step_met_later" if start else "page.step_met"
    return {
        "verdict": answer.verdict,
        "summary": answer.summary().text(lang),
        "reasons": [reason_json(reason, rules, lang) for reason in answer.reasons],
        **notes,
        **game_json(answer.game, ending, lang, start.board if start else None),
    }


def slip_json(slip: ConditionError, lang: Language) -> dict[str, object]:
    """The text comes in three parts, since a script counts some signs as two and would misplace an offset."""
    source, start, end = slip.source, slip.start, slip.end
    return {"error": slip.cause.text(lang), "slip": [source[:start], source[start:end], source[end:]]}
