"""Checks the plain arguments of the Python API: counts, seconds and choices."""

import math
from collections.abc import Collection
from typing import TypeVar

from malpy.support.cores import JOBS_LIMIT, cores
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message

_Choice = TypeVar("_Choice", bound=str)


def wrong_type(name: str, expected: str, given: object) -> InputError:
    return InputError(message("input.wrong_type", name=name, expected=expected, given=type(given).__name__))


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
