"""Rechecks saved answers against their own position and rules."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from malpy import specification
from malpy.checker.certificate import Certificate, InvalidError, invalid, items, part, require_format
from malpy.checker.closure import check_certificate
from malpy.deduction.counting import candidate_seats
from malpy.model.position import Last, Pattern, Position
from malpy.model.rules import Rules, named_rules
from malpy.notation.cleaning import is_fence, tidy
from malpy.notation.moves import read_move
from malpy.notation.positions import read_pattern
from malpy.notation.records import read_record
from malpy.records.game import Game
from malpy.records.refereeing import referee
from malpy.support.arguments import wrong_type
from malpy.support.errors import IllegalMoveError, InputError
from malpy.support.files import MIB, located, read_text, too_large
from malpy.support.messages import Language, Message, excerpt, message

ANSWERS_LIMIT = 256 * MIB


@dataclass(frozen=True)
class CheckedAnswer:
    """`valid` is None for an `unknown` answer, which asserts nothing."""

    line: int
    position: Pattern
    rules: Rules
    verdict: str
    valid: bool | None
    why: Message

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        facts = {"line": self.line, "position": str(self.position), "verdict": self.verdict}
        return facts | {"rules": self.rules.to_json(), "valid": self.valid, "text": self.why.text(lang)}


@dataclass(frozen=True)
class Check:
    """`errors` has the lines for which a batch wrote an error instead of an answer."""

    answers: tuple[CheckedAnswer, ...]
    errors: tuple[Message, ...] = ()

    @property
    def valid(self) -> bool | None:
        """False if any answer is invalid, else None if any is unknown or missing."""
        results = {answer.valid for answer in self.answers}
        return False if False in results else None if None in results or self.errors else True

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "valid": self.valid,
            "answers": [answer.to_json(lang) for answer in self.answers],
            "errors": [error.text(lang) for error in self.errors],
        }


def check(answers: str | Path | Mapping[str, Any]) -> Check:
    """Recheck what `possible` answered: its JSON as data, text or a file (one answer, or one a line)."""
    if isinstance(answers, Path):
        text = read_text(answers, ANSWERS_LIMIT)
        with located(str(answers)):
            return check(text)
    if not isinstance(answers, str | Mapping):
        raise wrong_type("answers", "str, Path, dict", answers)
    checked, errors = [], []
    for line, answer in _objects(answers) if isinstance(answers, str) else [(1, dict(answers))]:
        place = message("input.line", line=line)
        if isinstance(answer, dict) and "error" in answer:
            said = message("check.error_line", error=excerpt(str(answer["error"]), 200))
            errors.append(InputError(said).at(place).message)
            continue
        with located(place):
            checked.append(_check_answer(line, answer))
    if not checked:
        raise InputError(errors[0] if errors else message("input.empty"))
    return Check(tuple(checked), tuple(errors))


def _objects(text: str) -> Iterator[tuple[int, object]]:
    """Each JSON value, on one line or on many, with the line that it begins on."""
    if len(text) > ANSWERS_LIMIT:
        raise too_large(ANSWERS_LIMIT)
    decoder = json.JSONDecoder()
    lines = tidy(text).split("\n") if not text.isascii() or "\r" in text else text.split("\n")
    text = "\n".join("" if line.lstrip()[:1] == "#" or is_fence(line[:99]) else line for line in lines)
    at, line = 0, 1
    while at < len(text):
        if text[at].isspace():
            end = at + 1
        else:
            try:
                value, end = decoder.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                place = message("input.line", line=getattr(error, "lineno", line))
                raise InputError(message("check.not_json", cause=excerpt(str(error), 200))).at(
                    place
                ) from None
            yield from ((line, each) for each in (value if isinstance(value, list) else [value]))
        at, line = end, line + text.count("\n", at, end)


def _check_answer(line: int, answer: object) -> CheckedAnswer:
    pattern, rules, verdict = _question(answer)
    try:
        if verdict == "unknown":
            return CheckedAnswer(line, pattern, rules, verdict, None, message("check.unknown"))
        if (
            isinstance(answer, dict)
            and answer.get("certificate" if verdict == "possible" else "game") is not None
        ):
            raise invalid("both")
        if verdict == "possible":
            game = _check_game(part(answer, "game", dict), pattern, rules)
            if isinstance(answer, dict) and answer.get("completed", str(game.end)) != str(game.end):
                raise invalid("completed_differs")
            why = message("check.good_game", moves=len(game.moves))
        else:
            check_certificate(Certificate.from_json(part(answer, "certificate", dict), pattern, rules))
            why = message("check.good_certificate")
    except InvalidError as error:
        return CheckedAnswer(line, pattern, rules, verdict, False, error.message)
    return CheckedAnswer(line, pattern, rules, verdict, True, why)


def _question(answer: object) -> tuple[Pattern, Rules, str]:
    try:
        verdict, position = part(answer, "verdict", str), part(answer, "position", str)
        settings = part(answer, "rules", dict)
        if verdict not in ("possible", "impossible", "unknown"):
            raise invalid("bad_part", part="verdict")
        version = part(answer, "format", int) if isinstance(answer, dict) and "format" in answer else 1
        if missing := specification.settings().keys() - settings.keys():
            raise invalid("bad_part", part=f"rules.{min(missing)}")
    except InvalidError as error:
        raise InputError(message("check.not_an_answer", cause=error.message)) from None
    require_format(version)
    rules = named_rules().changed(**settings)
    pattern = read_pattern(position, rules.radius)
    return pattern, rules, verdict


def _check_game(data: Mapping[str, Any], pattern: Pattern, rules: Rules) -> Game:
    try:
        candidate_seats(pattern, rules)
        start = read_pattern(part(data, "start", str), rules.radius)
        if start.seats is None or len(start.seats) != part(data, "players", int) or start.open_fields:
            raise invalid("bad_part", part="start")
        moves = tuple(read_move(text, rules.radius) for text in items(data, "moves", str))
        game = Game(
            rules, Position(start.board, start.seats, start.turn or 1, start.last or Last.NONE), moves
        )
        record = read_record(part(data, "record", str), rules, rules.settings())
        ruling = referee(record)
    except IllegalMoveError as error:
        raise invalid("illegal_game", cause=error.message, rule=error.rule) from None
    except InputError as error:
        raise invalid("unreadable", cause=error.message) from None
    if not pattern.matches(game.end):
        raise invalid("ends_elsewhere", end=game.end)
    recorded_moves = tuple(step.action for step in record.rounds[-1].steps)[len(start.board.monkeys()) :]
    if ruling.refusal or ruling.match is None or (ruling.match.position, recorded_moves) != (game.end, moves):
        raise invalid("record_differs")
    return game
