"""Checks the plain arguments of the Python API: counts, seconds, choices, and which go together."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral, Real
from typing import TypeVar

from malpy.support.budget import JOBS_LIMIT, cores
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import excerpt, message

_Choice = TypeVar("_Choice", bound=str)
_SPELLINGS: ContextVar[Mapping[str, str] | None] = ContextVar("spellings", default=None)


def wrong_type(name: str, expected: str, given: object) -> InputError:
    return InputError(message("input.wrong_type", name=name, expected=expected, given=type(given).__name__))


def as_jobs(given: int | None) -> int:
    """None is one for each core."""
    return cores() if given is None else as_count("jobs", given, 1, JOBS_LIMIT)


def as_truth(name: str, given: bool) -> bool:
    """Python would take the text "no" for true."""
    if not isinstance(given, Hashable) or given not in (False, True):  # NumPy's truths are equal to these
        raise wrong_type(name, "bool", given)
    return bool(given)


def as_count(name: str, given: int, low: int, high: int) -> int:
    """NumPy's integers count, and `True` does not."""
    if not isinstance(given, Integral) or isinstance(given, bool) or not low <= given <= high:
        raise InputError(
            message("input.bad_number", name=name, given=excerpt(str(given)), low=low, high=high)
        )
    return int(given)


def as_seconds(given: float) -> float:
    if not isinstance(given, Real) or isinstance(given, bool) or not 0 < given < math.inf:
        raise InputError(message("input.bad_seconds", given=excerpt(str(given))))
    return float(given)


def as_choice(name: str, given: str, choices: Collection[_Choice]) -> _Choice:
    for choice in choices:
        if choice == given:
            return choice
    hint = choices_hint(str(given), choices)
    raise InputError(message("input.bad_choice", name=name, given=excerpt(str(given)), hint=hint))


def as_texts(name: str, given: object, *others: type) -> tuple[str, ...]:
    """One text or several. Values of the `others` types are taken as text too."""
    listed = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for each in listed:
        if not isinstance(each, (str, *others)):
            raise wrong_type(name, ", ".join(kind.__name__ for kind in (str, *others)), each)
    return tuple(map(str, listed))


def refuse_without(needed: str, /, **options: object) -> None:
    """For a call that lacks `needed`: refuse any of these options that was given, since it would be ignored.

    An option that is None or False was not given.
    """
    _refuse("cli.no_effect_without", needed, options)


def refuse_with(other: str, /, **options: object) -> None:
    """Likewise for a call that has `other`, which leaves these options nothing to do."""
    _refuse("cli.no_effect_with", other, options)


def _refuse(key: str, other: str, options: Mapping[str, object]) -> None:
    spellings = _SPELLINGS.get() or {}
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(message(key, name=spellings.get(name, name), other=spellings.get(other, other)))


@contextmanager
def spelling_options(spellings: Mapping[str, str]) -> Iterator[None]:
    """Inside, a refusal calls a keyword as the command line does: `--from`, and not `start`."""
    token = _SPELLINGS.set(spellings)
    try:
        yield
    finally:
        _SPELLINGS.reset(token)
