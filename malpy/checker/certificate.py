"""The certificate of a no, and its JSON form. `docs/reference/certificates.md` explains it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from malpy import specification
from malpy.board.tokens import COLOURS, Token
from malpy.model.position import Pattern, Position, Seats
from malpy.model.rules import Rules, named_rules
from malpy.notation.given import as_pattern
from malpy.support import formats
from malpy.support.errors import InputError, MalpyError
from malpy.support.messages import excerpt, message

if TYPE_CHECKING:
    from malpy.checker.question import Question

BOARDS_LIMIT = 500_000
CLOSED_SETS_LIMIT = 2_000
_YOUNGER_THAN_FORMAT_1 = {"board", "steps", "chain"}

_Value = TypeVar("_Value")


class InvalidError(MalpyError):
    """The answer does not prove its verdict."""


class UnconfirmedError(MalpyError):
    """Nothing is wrong with the answer's evidence, but its verdict rests on more."""


def invalid(key: str, **facts: object) -> InvalidError:
    return InvalidError(message(f"check.{key}", **facts))


def unconfirmed(key: str, **facts: object) -> UnconfirmedError:
    return UnconfirmedError(message(f"check.{key}", **facts))


def part(data: object, key: str, kind: type[_Value]) -> _Value:
    """`data[key]`, which must be there and of exactly this JSON type."""
    value = data.get(key) if isinstance(data, Mapping) else None
    if type(value) is not kind:
        raise invalid("bad_part", part=key)
    return value


def optional(data: Mapping[str, Any], key: str, kind: type[_Value]) -> _Value | None:
    return None if data.get(key) is None else part(data, key, kind)


def items(data: object, key: str, kind: type[_Value]) -> tuple[_Value, ...]:
    values = tuple(part(data, key, list))
    if set(map(type, values)) - {kind}:
        raise invalid("bad_part", part=key)
    return values


@dataclass(frozen=True)
class Closure:
    """A set of boards that play never enters or, if it is closed `forwards`, never leaves.

    `colours` has the signs that its boards tell apart; every other monkey is written `m`. `ends` are final
    positions whose every way in starts in the set. A set closed forwards leaves out the boards with fewer
    monkeys of a sign than `least` says, where `m` counts them all. One closed under `jumps_only` shows
    that a colour never gets out. With `seats`, such as "yr", it serves only that draw.
    """

    players: tuple[int, ...]
    closed_fields: tuple[tuple[str, ...], ...]
    boards: tuple[str, ...]
    ends: tuple[str, ...] = ()
    colours: str = ""
    forwards: bool = False
    least: tuple[tuple[str, int], ...] = ()
    jumps_only: bool = False
    seats: str = ""

    def serves(self, seats: Seats) -> bool:
        return len(seats) in self.players and self.seats in ("", "".join(seats))

    @property
    def direction(self) -> str:
        return "jumps" if self.jumps_only else "forwards" if self.forwards else "backwards"

    def to_json(self) -> dict[str, object]:
        return {
            "players": list(self.players),
            "seats": self.seats or None,
            "direction": self.direction,
            "colours": self.colours,
            "closed_fields": [list(names) for names in self.closed_fields],
            "boards": list(self.boards),
            "ends": list(self.ends),
            "least": dict(self.least),
        }

    @staticmethod
    def from_json(data: Mapping[str, Any], version: int) -> "Closure":
        sets = items(data, "closed_fields", list)
        closed = tuple(items({"closed_fields": names}, "closed_fields", str) for names in sets)
        players, boards = items(data, "players", int), items(data, "boards", str)
        if version == 1:
            return Closure(players, closed, boards)
        ends, colours, least = items(data, "ends", str), part(data, "colours", str), part(data, "least", dict)
        jumps_only = data.get("direction") == "jumps"
        forwards = jumps_only or data.get("direction") == "forwards"
        sound = {
            "direction": forwards or data.get("direction") == "backwards",
            "colours": set(colours) <= set(COLOURS),
            "least": least.keys() <= {Token.FACE_DOWN, *colours} and set(map(type, least.values())) <= {int},
        }
        sound |= {"ends": not ends, "closed_fields": not closed} if forwards else {"least": not least}
        for key, is_sound in sound.items():
            if not is_sound:
                raise invalid("bad_part", part=key)
        seats = optional(data, "seats", str) or ""
        return Closure(players, closed, boards, ends, colours, forwards, (*least.items(),), jumps_only, seats)


@dataclass(frozen=True)
class Certificate:
    """Why no play, from a set-up or from `start`, leads to a position that fits `position` and `where`.

    With a `goal` it says instead that no game of that kind exists. Counting rules out the player counts in
    `counting`, and the closures rule out the others. One about matches has only `rounds`: a certificate
    for each question about one round that it comes down to.
    """

    position: Pattern
    rules: Rules
    counting: tuple[int, ...]
    closures: tuple[Closure, ...]
    where: str | None = None
    start: Pattern | Position | None = None
    goal: Literal["dead", "loop"] | None = None
    rounds: tuple["Certificate", ...] = ()
    format: int = field(default=formats.ANSWER.version, compare=False)  # the one that it was read in

    @staticmethod
    def of(
        question: "Question",
        counting: tuple[int, ...] = (),
        closures: tuple[Closure, ...] = (),
        rounds: tuple["Certificate", ...] = (),
    ) -> "Certificate":
        asked = question.where, question.starts, question.goal
        return Certificate(question.sought, question.rules, counting, closures, *asked, rounds)

    def to_json(self) -> dict[str, object]:
        data: dict[str, object] = {"format": formats.ANSWER.version, "position": str(self.position)}
        data |= {"where": self.where, "from": self.start and str(self.start), "goal": self.goal}
        data |= {"rules": self.rules.to_json(), "counting": list(self.counting)}
        if self.rounds:
            data["rounds"] = [each.to_json() for each in self.rounds]
        return sealed(data | {"closures": [closure.to_json() for closure in self.closures]})

    def filled_from(self, data: Mapping[str, Any], *, edited_too: bool = False) -> "Certificate":
        """The certificate in `data`, which must be for the same question as this empty one."""
        version = formats.ANSWER.read(part(data, "format", int))
        closures = tuple(Closure.from_json(each, version) for each in items(data, "closures", dict))
        if (
            sum(len(closure.boards) + len(closure.ends) for closure in closures) > BOARDS_LIMIT
            or sum(len(closure.closed_fields) for closure in closures) > CLOSED_SETS_LIMIT
        ):
            raise InputError(message("check.too_large", boards=BOARDS_LIMIT, sets=CLOSED_SETS_LIMIT))
        if not edited_too and data != sealed(data):
            raise invalid("edited")
        asked = {"position": self.position, "where": self.where, "from": self.start, "goal": self.goal}
        for key, value in asked.items():
            if data.get(key) != (None if value is None else str(value)):
                raise invalid(f"other_{key}", given=excerpt(str(data.get(key) or "-"), 200))
        if rules_in(data) != self.rules:
            raise invalid("other_rules")
        counting = items(data, "counting", int)
        rounds = tuple(map(self._of_a_round, items(data, "rounds", dict))) if "rounds" in data else ()
        return replace(self, counting=counting, closures=closures, rounds=rounds, format=version)

    def _of_a_round(self, data: Mapping[str, Any]) -> "Certificate":
        if "rounds" in data or data.get("from") is not None or data.get("goal") == "dead":
            raise invalid("bad_part", part="rounds")
        return read_certificate(data, self.rules)


class Evidence(NamedTuple):
    """What a no rests on: its certificate, or with none that no game has at most so many `moves`."""

    question: "Question"
    certificate: Certificate | None
    moves: int = 0


def read_certificate(data: Mapping[str, Any], rules: Rules) -> Certificate:
    """For the question that it names itself, which the caller must hold against its own."""
    goal: Any = optional(data, "goal", str)
    if goal not in (None, "dead", "loop"):
        raise invalid("bad_part", part="goal")
    pattern, start = as_pattern(part(data, "position", str), rules), optional(data, "from", str)
    first = None if start is None else as_pattern(start, rules)
    return Certificate(pattern, rules, (), (), optional(data, "where", str), first, goal).filled_from(data)


def rules_in(data: Mapping[str, Any]) -> Rules:
    settings = part(data, "rules", dict)
    if missing := specification.settings().keys() - settings.keys() - _YOUNGER_THAN_FORMAT_1:
        raise invalid("bad_part", part=f"rules.{min(missing)}")
    return _rules_of(json.dumps(settings, default=str))


@lru_cache(maxsize=64)
def _rules_of(settings: str) -> Rules:
    return named_rules().changed(**json.loads(settings))


def sealed(data: Mapping[str, Any]) -> dict[str, Any]:
    """With a digest of the rest. It shows any edit, even a harmless one; the proof is checked regardless."""
    rest = {key: value for key, value in data.items() if key != "sha256"}
    text = json.dumps(rest, sort_keys=True, separators=(",", ":"))
    return rest | {"sha256": hashlib.sha256(text.encode()).hexdigest()}
