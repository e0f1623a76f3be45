"""The certificate of a no, and its JSON form. `docs/reference/certificates.md` explains it."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from malpy import specification
from malpy.board.tokens import COLOURS, Token
from malpy.checker.objections import Json, invalid, items, optional, part
from malpy.checker.question import Question
from malpy.model.position import Seats
from malpy.model.rules import Rules, named_rules
from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.messages import message

BOARDS_LIMIT = 500_000
CLOSED_SETS_LIMIT = 2_000
QUESTION_KEYS = ("position", "where", "from", "goal")
_YOUNGER_THAN_FORMAT_1 = {"board", "steps", "chain"}

# A question as text: a value for each of the `QUESTION_KEYS`.
Wording = tuple[str | None, ...]


@dataclass(frozen=True)
class Closure:
    """A set of boards that play never enters (`backwards`) or never leaves (`forwards`, or by `jumps`).

    `colours` has the signs that its boards tell apart; every other monkey is written `m`. `ends` are final
    positions whose every way in starts in the set. A set closed forwards leaves out the boards with fewer
    monkeys of a sign than `least` says, where `m` counts them all. With `seats`, such as "yr", it serves only
    that draw.
    """

    players: tuple[int, ...]
    closed_fields: tuple[tuple[str, ...], ...]
    boards: tuple[str, ...]
    ends: tuple[str, ...] = ()
    colours: str = ""
    direction: str = "backwards"
    least: tuple[tuple[str, int], ...] = ()
    seats: str = ""

    def serves(self, seats: Seats) -> bool:
        return len(seats) in self.players and self.seats in ("", "".join(seats))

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
    def from_json(data: Json, version: int) -> "Closure":
        sets = items(data, "closed_fields", list)
        closed = tuple(items({"closed_fields": names}, "closed_fields", str) for names in sets)
        players, boards = items(data, "players", int), items(data, "boards", str)
        if version == 1:
            return Closure(players, closed, boards)
        ends, colours, least = items(data, "ends", str), part(data, "colours", str), part(data, "least", dict)
        direction, seats = part(data, "direction", str), optional(data, "seats", str) or ""
        is_backwards, signs = direction == "backwards", {Token.FACE_DOWN, *colours}
        sound = {
            "direction": is_backwards or direction in ("forwards", "jumps"),
            "colours": set(colours) <= set(COLOURS),
            "least": all(not is_backwards and sign in signs and type(n) is int for sign, n in least.items()),
            "ends": is_backwards or not ends,
            "closed_fields": is_backwards or not closed,
        }
        for key, is_sound in sound.items():
            if not is_sound:
                raise invalid("bad_part", part=key)
        return Closure(players, closed, boards, ends, colours, direction, tuple(least.items()), seats)


@dataclass(frozen=True)
class Certificate:
    """Why the question that is `asked` has no game.

    Counting rules out the player counts in `counting`, and the closures rule out the others. One about
    matches has only `rounds`: a certificate for each question about one round that it comes down to.
    """

    asked: Wording
    rules: Rules
    counting: tuple[int, ...]
    closures: tuple[Closure, ...]
    rounds: tuple["Certificate", ...]
    # Of one that was read: its format, and whether its digest fails to match.
    format: int = field(default=formats.ANSWER.version, compare=False)
    is_edited: bool = False

    @staticmethod
    def of(
        question: Question,
        counting: tuple[int, ...] = (),
        closures: tuple[Closure, ...] = (),
        rounds: tuple["Certificate", ...] = (),
    ) -> "Certificate":
        return Certificate(wording(question), question.rules, counting, closures, rounds)

    @property
    def boards(self) -> int:
        return sum(len(closure.boards) + len(closure.ends) for closure in self.closures)

    @property
    def is_too_large(self) -> bool:
        closed_sets = sum(len(closure.closed_fields) for closure in self.closures)
        return self.boards > BOARDS_LIMIT or closed_sets > CLOSED_SETS_LIMIT

    def to_json(self) -> dict[str, object]:
        data: dict[str, object] = {"format": formats.ANSWER.version}
        data |= zip(QUESTION_KEYS, self.asked, strict=True)
        data |= {"rules": self.rules.to_json(), "counting": list(self.counting)}
        if self.rounds:
            data["rounds"] = [each.to_json() for each in self.rounds]
        return sealed(data | {"closures": [closure.to_json() for closure in self.closures]})

    @staticmethod
    def from_json(data: Json) -> "Certificate":
        version = formats.ANSWER.read(part(data, "format", int))
        rounds = items(data, "rounds", dict) if "rounds" in data else ()
        if any("rounds" in each for each in rounds):
            raise invalid("bad_part", part="rounds")
        certificate = Certificate(
            tuple(optional(data, key, str) for key in QUESTION_KEYS),
            rules_in(data),
            items(data, "counting", int),
            tuple(Closure.from_json(each, version) for each in items(data, "closures", dict)),
            tuple(map(Certificate.from_json, rounds)),
            version,
            is_edited=data != sealed(data),
        )
        if certificate.is_too_large:
            raise InputError(message("check.too_large", boards=BOARDS_LIMIT, sets=CLOSED_SETS_LIMIT))
        return certificate


def wording(question: Question) -> Wording:
    start = str(question.starts) if question.start else None
    return str(question.sought), question.where, start, question.goal


def rules_in(data: Json) -> Rules:
    settings = part(data, "rules", dict)
    if missing := specification.settings().keys() - settings.keys() - _YOUNGER_THAN_FORMAT_1:
        raise invalid("bad_part", part=f"rules.{min(missing)}")
    return _rules_of(json.dumps(settings))


@lru_cache(maxsize=64)
def _rules_of(settings: str) -> Rules:
    return named_rules().changed(**json.loads(settings))


def sealed(data: Json) -> dict[str, Any]:
    """With a digest of the rest. It shows any edit, even a harmless one."""
    rest = {key: value for key, value in data.items() if key != "sha256"}
    text = json.dumps(rest, sort_keys=True, separators=(",", ":"))
    return rest | {"sha256": hashlib.sha256(text.encode()).hexdigest()}
