"""Turns what a caller of the Python API gives (text, a path, or a model value) into model values."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from malpy.cores import JOBS_LIMIT, cores
from malpy.errors import InputError, choices_hint
from malpy.files import located, read_text
from malpy.messages import excerpt, message
from malpy.model.counting import assume
from malpy.model.move import Move
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.moves import read_move
from malpy.notation.positions import POSITION_LIMIT, read_pattern

RulesLike = str | Path | Rules
PositionLike = str | Path | Position | Pattern

_Choice = TypeVar("_Choice", bound=str)


def wrong_type(name: str, expected: str, given: object) -> InputError:
    return InputError(message("input.wrong_type", name=name, expected=expected, given=type(given).__name__))


def as_pattern(given: PositionLike, rules: Rules) -> Pattern:
    """A `str` is always the text itself; only a `Path` is a file."""
    if isinstance(given, Path):
        text = read_text(given, POSITION_LIMIT)
        with located(str(given)):
            return read_pattern(text, rules.radius)
    if isinstance(given, str):
        return read_pattern(given, rules.radius)
    if not isinstance(given, Position | Pattern):
        raise wrong_type("position", "str, Path, Position", given)
    _require_radius(given.board.radius, rules)
    return given.pattern() if isinstance(given, Position) else given


def as_position(given: PositionLike, rules: Rules) -> Position:
    """With missing words assumed: the fewest players that fit, seat 1 to move, no ban."""
    pattern = as_pattern(given, rules)
    if pattern.open_fields:
        raise InputError(message("notation.pattern_here", field=min(pattern.open_fields)))
    return assume(pattern, rules)


def as_move(given: str | Move, rules: Rules) -> Move:
    if not isinstance(given, str | Move):
        raise wrong_type("move", "str, Move", given)
    if origin := getattr(given, "origin", None):
        _require_radius(origin.radius, rules)
    return read_move(given, rules.radius) if isinstance(given, str) else given


def _require_radius(radius: int, rules: Rules) -> None:
    if radius != rules.radius:
        raise InputError(message("notation.other_radius", found=radius, needed=rules.radius))


def as_jobs(given: int | None) -> int:
    """None is one for each core."""
    return cores() if given is None else as_count("jobs", given, 1, JOBS_LIMIT)


def as_count(name: str, given: int, low: int, high: int) -> int:
    if type(given) is not int or not low <= given <= high:
        raise InputError(
            message("input.bad_number", name=name, given=excerpt(str(given)), low=low, high=high)
        )
    return given


def as_seconds(given: float) -> float:
    if not isinstance(given, int | float) or not 0 < given < math.inf:
        raise InputError(message("input.bad_seconds", given=excerpt(str(given))))
    return float(given)


def as_choice(name: str, given: str, choices: Collection[_Choice]) -> _Choice:
    for choice in choices:
        if choice == given:
            return choice
    hint = choices_hint(str(given), choices)
    raise InputError(message("input.bad_choice", name=name, given=excerpt(str(given)), hint=hint))
