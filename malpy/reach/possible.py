"""Is this position possible? The one question, as a caller puts it."""

from malpy.notation.given import PositionLike, RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.reach.question import read_question
from malpy.support.arguments import as_seconds, as_truth, refuse_without
from malpy.support.budget import Budget, Progress
from malpy.support.errors import InputError
from malpy.support.messages import message

DEFAULT_TIMEOUT = 30.0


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
