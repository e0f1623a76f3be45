"""The certificate of an "impossible", and its JSON form. `docs/reference/certificates.md` explains it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.support.errors import InputError, MalpyError
from malpy.support.messages import excerpt, message

FORMAT = 1
BOARDS_LIMIT = 500_000
CLOSED_SETS_LIMIT = 2_000

_Value = TypeVar("_Value")


class InvalidError(MalpyError):
    """The answer does not prove its verdict."""


def invalid(key: str, **facts: object) -> InvalidError:
    return InvalidError(message(f"check.{key}", **facts))


def part(data: object, key: str, kind: type[_Value]) -> _Value:
    """`data[key]`, which must be there and of exactly this JSON type."""
    value = data.get(key) if isinstance(data, Mapping) else None
    if type(value) is not kind:
        raise invalid("bad_part", part=key)
    return value


def items(data: object, key: str, kind: type[_Value]) -> tuple[_Value, ...]:
    values = tuple(part(data, key, list))
    if any(type(value) is not kind for value in values):
        raise invalid("bad_part", part=key)
    return values


@dataclass(frozen=True)
class Closure:
    """For these player counts, no game gets to the listed boards, or keeps within one of the closed sets."""

    players: tuple[int, ...]
    closed_fields: tuple[tuple[str, ...], ...]
    boards: tuple[str, ...]


@dataclass(frozen=True)
class Certificate:
    """Every player count that the position leaves open fails by counting, or has a closure."""

    position: Pattern
    rules: Rules
    counting: tuple[int, ...]
    closures: tuple[Closure, ...]

    def to_json(self) -> dict[str, object]:
        closures = [
            {
                "players": list(closure.players),
                "closed_fields": [list(names) for names in closure.closed_fields],
                "boards": list(closure.boards),
            }
            for closure in self.closures
        ]
        return sealed(
            {
                "format": FORMAT,
                "position": str(self.position),
                "rules": self.rules.to_json(),
                "counting": list(self.counting),
                "closures": closures,
            }
        )

    @staticmethod
    def from_json(data: Mapping[str, Any], position: Pattern, rules: Rules) -> "Certificate":
        """Read a certificate that must be for this position under these rules."""
        require_format(part(data, "format", int))
        closures = tuple(map(_closure, items(data, "closures", dict)))
        boards = sum(len(closure.boards) for closure in closures)
        if (
            boards > BOARDS_LIMIT
            or sum(len(closure.closed_fields) for closure in closures) > CLOSED_SETS_LIMIT
        ):
            raise InputError(message("check.too_large", boards=BOARDS_LIMIT, sets=CLOSED_SETS_LIMIT))
        if data != sealed(data):
            raise invalid("edited")
        if data.get("position") != str(position):
            raise invalid("other_position", position=excerpt(str(data.get("position")), 200))
        if data.get("rules") != rules.to_json():
            raise invalid("other_rules")
        return Certificate(position, rules, items(data, "counting", int), closures)


def _closure(data: Mapping[str, Any]) -> Closure:
    closed = (
        items({"closed_fields": names}, "closed_fields", str) for names in items(data, "closed_fields", list)
    )
    return Closure(items(data, "players", int), tuple(closed), items(data, "boards", str))


def require_format(version: int) -> None:
    if version != FORMAT:
        raise InputError(message("input.newer_format", given=excerpt(str(version)), known=FORMAT))


def sealed(data: Mapping[str, Any]) -> dict[str, Any]:
    """With a digest of the rest. It shows any edit, even a harmless one; the proof is checked regardless."""
    rest = {key: value for key, value in data.items() if key != "sha256"}
    text = json.dumps(rest, sort_keys=True, separators=(",", ":"))
    return rest | {"sha256": hashlib.sha256(text.encode()).hexdigest()}
