"""The two ways in which an answer can fail, and readers of its JSON that object to what is malformed."""

from collections.abc import Mapping
from typing import Any, TypeVar

from malpy.support.errors import MalpyError
from malpy.support.messages import message

Json = Mapping[str, Any]
_Value = TypeVar("_Value")


class InvalidError(MalpyError):
    """The answer does not prove its verdict."""


class UnconfirmedError(MalpyError):
    """Nothing is wrong with the answer's evidence, but its verdict rests on more."""


def invalid(key: str, **facts: object) -> InvalidError:
    return InvalidError(message(f"check.{key}", **facts))


def unconfirmed(key: str, **facts: object) -> UnconfirmedError:
    return UnconfirmedError(message(f"check.{key}", **facts))


def part(data: Json, key: str, kind: type[_Value]) -> _Value:
    """`data[key]`, which must be there and of exactly this JSON type."""
    value = data.get(key)
    if type(value) is not kind:
        raise invalid("bad_part", part=key)
    return value


def optional(data: Json, key: str, kind: type[_Value]) -> _Value | None:
    return None if data.get(key) is None else part(data, key, kind)


def items(data: Json, key: str, kind: type[_Value]) -> tuple[_Value, ...]:
    values = tuple(part(data, key, list))
    if set(map(type, values)) - {kind}:
        raise invalid("bad_part", part=key)
    return values
