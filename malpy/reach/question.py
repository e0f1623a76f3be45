"""Reads what a caller of `possible` gave as a `Question`."""

from dataclasses import replace

from malpy.checker.question import Question as Question
from malpy.checker.question import start_fault
from malpy.conditions.reading import read_condition
from malpy.model.placement import leader_tokens
from malpy.model.position import Last, Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, as_pattern, as_position
from malpy.support.arguments import as_count
from malpy.support.errors import InputError
from malpy.support.messages import message

LONGEST_WITHIN = 1_000_000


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
    """A `Position` has its draw, which is written out wherever it makes a difference."""
    pattern = as_pattern(given, rules)
    if isinstance(given, Position) and len(leader_tokens(given.players)) > given.players:
        return pattern.seated(given.seats)
    return pattern


def _as_start(given: PositionLike, rules: Rules) -> Pattern:
    """No game need reach it, but it must be made of this game's tokens."""
    try:
        start = _as_given(given, rules)
        likeliest = as_position(start, rules)
        if not Question(rules, start=start).cases():
            raise InputError(message("possible.odd_start", cause=start_fault(start, likeliest.seats, rules)))
    except InputError as error:
        raise error.at("from") from None
    return replace(start, last=start.last or Last.NONE)
