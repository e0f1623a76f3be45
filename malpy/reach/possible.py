"""Is this position possible? The one question, as a caller puts it."""

from malpy.checker.question import Question, as_given, start_fault
from malpy.conditions.reading import read_condition
from malpy.deduction.draws import assume
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_pattern
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.support.arguments import as_count, as_seconds, as_truth, refuse_without
from malpy.support.budget import Budget, Progress
from malpy.support.errors import InputError
from malpy.support.messages import message

DEFAULT_TIMEOUT = 30.0
LONGEST_WITHIN = 1_000_000


def possible(
    position: PositionLike | None = None,
    rules: RulesLike = "standard",
    *,
    timeout: float = DEFAULT_TIMEOUT,
    shortest: bool = False,
    where: str | None = None,
    start: PositionLike | None = None,
    within: int | None = None,
    nearest: bool = False,
    progress: Progress | None = None,
) -> Answer:
    """Whether play can reach the position or pattern. Words that are left out may have any value.

    The position reached must also meet the condition `where`; with no `position`, any board will do.
    Play begins at `start`, or else at any set-up, and may take at most `within` moves. With `nearest`,
    a no comes with the possible boards that differ least.
    """
    if position is None and where is None:
        raise InputError(message("possible.nothing_asked"))
    shortest, nearest = as_truth("shortest", shortest), as_truth("nearest", nearest)
    if position is None:
        refuse_without("position", nearest=nearest)
    question = read_question(load_rules(rules), position, where, start, within, shortest=shortest)
    if question.condition and question.condition.is_about_matches and nearest:
        raise InputError(message("matches.no_nearest"))
    budget = Budget(as_seconds(timeout), progress)
    found = answer(question, budget, shortest=shortest)
    if not (nearest and found.verdict is Verdict.IMPOSSIBLE and question.pattern):
        return found
    from malpy.reach.nearest import with_nearest  # only now, since it loads the solver

    return with_nearest(found, question, budget)


def read_question(
    rules: Rules,
    position: PositionLike | None = None,
    where: str | None = None,
    start: PositionLike | None = None,
    within: int | None = None,
    *,
    shortest: bool = False,
) -> Question:
    is_of_one_round = start is not None or within is not None or shortest
    return Question(
        rules,
        None if position is None else _as_given(position, rules),
        None if where is None else read_condition(where, rules, allow_match=not is_of_one_round),
        None if start is None else _as_start(start, rules),
        None if within is None else as_count("within", within, 0, LONGEST_WITHIN),
    )


def _as_given(given: PositionLike, rules: Rules) -> Pattern:
    pattern = as_pattern(given, rules)
    return as_given(given, rules) if isinstance(given, Position) else pattern


def _as_start(given: PositionLike, rules: Rules) -> Pattern:
    """No game need reach it, but it must be made of this game's tokens."""
    try:
        start = _as_given(given, rules)
        if start.open_fields:
            raise InputError(message("notation.pattern_here", field=min(start.open_fields)))
    except InputError as error:
        raise error.at(message("possible.start_label")) from None
    if not Question(rules, start=start).cases():
        fault = start_fault(start, assume(start, rules).seats, rules)
        raise InputError(message("possible.odd_start", cause=fault))
    return start
