"""The searches behind a page. Their work is counted in steps, so that every machine builds the same page."""

from functools import lru_cache

from malpy.checker.question import Question
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.reach.find import Found, Goal, find
from malpy.support.budget import Budget
from malpy.support.errors import Reason

SEARCH_SECONDS = 2.0
# What an author's `timeout` is worth: about as many steps as an ordinary computer takes in that time.
_STEPS_A_SECOND = 100_000
_DEARER = 4


def steps_in(seconds: float, rules: Rules) -> int:
    """A step is dearer where clauses must be asked, and again where a position has many more moves."""
    cost = (1 if rules.has(Trait.PRINTED) else _DEARER) * (_DEARER if rules.steps or rules.chain > 1 else 1)
    return max(1, round(seconds * _STEPS_A_SECOND / cost))


@lru_cache(maxsize=32)
def game_ending(goal: Goal, rules: Rules, seconds: float) -> Found:
    return find(goal, rules, budget=Budget(steps=steps_in(seconds, rules)))


@lru_cache(maxsize=1024)
def asked(pattern: Pattern, rules: Rules, seconds: float) -> Answer:
    """Whether a game reaches the pattern."""
    return answer(Question(rules, pattern), Budget(steps=steps_in(seconds, rules)))


def why_ruled_out(pattern: Pattern, rules: Rules, seconds: float) -> Reason | None:
    """Why no game reaches the pattern, if a short search proves that."""
    found = asked(pattern, rules, seconds)
    return found.reasons[0] if found.verdict is Verdict.IMPOSSIBLE else None
