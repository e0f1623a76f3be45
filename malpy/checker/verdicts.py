"""Rechecks one answer against its own question and rules, and notes which of its parts that confirms."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from malpy.checker.certificate import (
    Certificate,
    Evidence,
    InvalidError,
    UnconfirmedError,
    invalid,
    optional,
    part,
    read_certificate,
    rules_in,
    sealed,
    unconfirmed,
)
from malpy.checker.closure import check_as_named
from malpy.checker.games import check_death, loop_start, require_answer, require_dead, saved_game
from malpy.checker.lengths import games_by_length
from malpy.checker.question import Question, anywhere, start_fault, whether_anybody_wins
from malpy.conditions.condition import Condition
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import piece_faults, start_endings
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern, as_position
from malpy.support import formats
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, excerpt, message

# The condition that each goal of `find` amounts to, where there is one.
_GOALS = {"win": "won", "stalemate": "stuck", "dead": None, "loop": None}
# These keys put the question or label the answer, so they assert nothing.
_QUESTION = {"format", "line", "columns", "rules", "position", "where", "from", "within", "goal", "players"}
_PARTS_NAMED = 20


@dataclass(frozen=True)
class CheckedAnswer:
    """`valid` is None if the answer is `unknown`, or its verdict rests on something unconfirmed.

    `confirmed` and `unconfirmed` name the keys of the answer that assert something.
    """

    line: int
    position: Pattern
    rules: Rules
    verdict: str
    valid: bool | None
    why: Message
    confirmed: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    claim: str | None = None  # its id, in a report of `verify`
    files: tuple[str, ...] = ()  # those that were exported for it
    evidence: Evidence | None = field(default=None, compare=False, repr=False)  # until it is exported

    def parts(self) -> Message | None:
        """Which parts were confirmed, and which not. Of an invalid answer nothing more is said."""
        if self.valid is False or not (self.confirmed or self.unconfirmed):
            return None
        share = "none" if not self.confirmed else "some" if self.unconfirmed else "all"
        return message(f"check.{share}_confirmed", confirmed=self.confirmed, unconfirmed=self.unconfirmed)

    def summary(self) -> Message:
        parts = self.parts()
        return message("check.with_parts", why=self.why, parts=parts) if parts else self.why

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "line": self.line,
            "claim": self.claim,
            "position": str(self.position),
            "verdict": self.verdict,
            "rules": self.rules.to_json(),
            "valid": self.valid,
            "confirmed": list(self.confirmed),
            "unconfirmed": list(self.unconfirmed),
            "files": list(self.files),
            "text": self.summary().text(lang),
        }


def as_answer(certificate: object) -> object:
    """A certificate by itself stands for the no that it proves."""
    if not isinstance(certificate, dict) or "closures" not in certificate or "verdict" in certificate:
        return certificate
    question = {key: value for key, value in certificate.items() if key in _QUESTION}
    if counted := re.search(r"players=([2-6])", str(certificate.get("position"))):
        question["players"] = int(counted[1])  # which a goal needs
    return question | {"verdict": "impossible", "certificate": certificate}


def check_answer(line: int, answer: object, budget: Budget) -> CheckedAnswer:
    """Raises `InputError` for what is no answer at all."""
    try:
        audit = Audit(answer, budget)
    except InvalidError as error:
        raise InputError(message("check.not_an_answer", cause=error.message)) from None
    valid: bool | None
    try:
        valid, why = True, audit.confirm()
    except (InvalidError, UnconfirmedError) as error:
        valid, why = False if isinstance(error, InvalidError) else None, error.message
    except OutOfBudgetError:
        valid, why = None, message("check.out_of_time")
    confirmed = [key for key in audit.asserted if valid and key in audit.confirmed]
    others = [excerpt(key, 30) for key in audit.asserted if key not in confirmed][:_PARTS_NAMED]
    asked = line, audit.shown, audit.rules, audit.verdict
    return CheckedAnswer(*asked, valid, why, (*confirmed,), (*others,), evidence=audit.evidence)


class Audit:
    """An answer of `possible` or `find`, or a ruling of `moves` or `replay` that a position is dead."""

    def __init__(self, answer: object, budget: Budget) -> None:
        data: Mapping[str, Any] = answer if isinstance(answer, dict) else {}
        self.data, self.budget = data, budget
        self.evidence: Evidence | None = None
        self.verdict = "dead" if "verdict" not in data and data.get("dead") is True else _verdict_of(data)
        self.rules = rules = rules_in(data)
        if "format" in data:
            formats.ANSWER.read(part(data, "format", int))
        self.goal, self.within = optional(data, "goal", str), optional(data, "within", int)
        where, start = optional(data, "where", str), optional(data, "from", str)
        self.start = None if start is None else as_pattern(start, rules)
        self.confirmed = {"dead" if self.verdict == "dead" else "verdict"}
        self.asserted = [str(k) for k, value in data.items() if k not in _QUESTION and _asserts(value)]
        if self.goal is not None:
            if self.goal not in _GOALS or where is not None or self.start or self.verdict == "dead":
                raise invalid("bad_part", part="goal")
            rules.require_players(players := part(data, "players", int))
            self.pattern, where = anywhere(rules, players), _GOALS[self.goal]
        elif data.get("position") is None and (where is not None or self.start):
            self.pattern = anywhere(rules)
        else:
            self.pattern = as_pattern(part(data, "position", str), rules)
        self.shown, self.where = self.pattern, where
        self.condition = self._condition(where)
        ending: Any = self.goal if where is None else None
        self.question = Question(rules, self.pattern, self.condition, self.start, self.within, goal=ending)
        if self.verdict == "unknown":
            self.asserted.remove("verdict")
            self.asserted = [key for key in self.asserted if key != "summary"]

    def _condition(self, where: str | None) -> Condition | None:
        if where is None:
            return None
        is_of_one_round = self.start is not None or self.within is not None or bool(self.data.get("shortest"))
        return read_condition(where, self.rules, allow_next=True, allow_match=not is_of_one_round)

    def confirm(self) -> Message:
        if self.verdict == "unknown":
            raise unconfirmed("unknown")
        if self.verdict == "dead":
            return self._confirm_dead(as_position(self.pattern, self.rules))
        opposite = "game" if self.verdict == "impossible" else None if self.goal == "dead" else "certificate"
        if opposite and self.data.get(opposite) is not None:
            raise invalid("both")
        if self.start and (self.start.open_fields or not self.question.cases()):
            raise invalid(
                "odd_start",
                cause=start_fault(self.start, as_position(self.start, self.rules).seats, self.rules),
            )
        return self._confirm_yes() if self.verdict == "possible" else self._confirm_no()

    def _confirm_no(self) -> Message:
        if self.data.get("certificate") is None and self.within is not None and not self.question.goal:
            self.evidence = Evidence(self.question, None, self.within)
            if (fewest := self._fewest_moves(self.within + 1)) <= self.within:
                why = message("check.only_within", moves=self.within)
                raise unconfirmed("length_left", why=why, moves=fewest)
            return message("check.good_within", moves=self.within)
        if self.data.get("certificate") is None and self.goal:
            raise unconfirmed("no_certificate")
        asked = Certificate(self.pattern, self.rules, (), (), self.where, self.start, self.question.goal)
        saved = part(self.data, "certificate", dict)
        certificate = asked.filled_from(saved, edited_too=True)
        self.evidence = Evidence(self.question, certificate)  # another solver may show what an edit broke
        if saved != sealed(saved):
            raise invalid("edited")
        check_as_named(certificate, self.condition, self.budget)
        self.confirmed.add("certificate")
        if self.goal:
            return message("check.good_no_game")
        key = (
            "check.good_certificate" + ("_where" if self.condition else "") + ("_from" if self.start else "")
        )
        return message(key, where=excerpt(self.where or "", 200), start=self.start)

    def _confirm_dead(self, position: Position) -> Message:
        if any(piece_faults(position.pattern(), position.seats, self.rules)) or not self.data.get(
            "certificate"
        ):
            raise unconfirmed("no_certificate")
        if False not in start_endings(position, self.rules) or not moving.legal_moves(position, self.rules):
            raise invalid("not_playing")
        certificate = read_certificate(part(self.data, "certificate", dict), self.rules)
        self.evidence = Evidence(whether_anybody_wins(position, self.rules), certificate)
        check_death(position, certificate, self.budget)
        self.confirmed.add("certificate")
        return message("check.good_dead")

    def _confirm_yes(self) -> Message:
        saved, of_a_match = (
            part(self.data, "game", dict),
            bool(self.condition and self.condition.is_about_matches),
        )
        game = saved_game(saved, self.rules, resumed=self.start is not None, of_a_match=of_a_match)
        require_answer(self.question, game)
        end, length = game.end, len(game.moves)
        last_board = "position" if self.goal else "completed"
        if self.data.get(last_board, str(end)) != str(end):
            raise invalid("completed_differs", part=last_board)
        self.confirmed |= {"game", "completed"}
        if self.goal:
            self.shown = end.pattern()
            self._confirm_goal(game)
        key = "check.good_find" if self.goal else "check.good_game" + ("_where" if self.condition else "")
        return self._confirm_length(length, message(key, moves=length, where=excerpt(self.where or "", 200)))

    def _confirm_length(self, length: int, why: Message) -> Message:
        bound = optional(self.data, "lower_bound", int)
        if bound is not None and bound > length:
            raise invalid("bound_too_high", bound=bound, moves=length)
        claimed = length if self.data.get("shortest") else bound or 0
        if self.question.goal or (self.condition and self.condition.is_about_matches):
            fewest = claimed = 0  # no formula says that a round is dead, or that it loops
        else:
            self.evidence = Evidence(self.question, None, claimed - 1) if claimed else None
            fewest = self._fewest_moves(claimed) if claimed else 0
        self.confirmed |= {
            key for key, n in (("shortest", length), ("lower_bound", bound or 0)) if n <= fewest
        }
        return why if fewest >= claimed else message("check.length_left", why=why, moves=fewest)

    def _fewest_moves(self, claimed: int) -> int:
        """The claim that no game has fewer moves is false, or confirmed up to the number returned."""
        fewest = 0
        with suppress(OutOfBudgetError):
            for game in games_by_length(self.question, claimed - 1, self.budget):
                if game:
                    moves = " ".join(map(str, game.moves)) or "–"
                    raise invalid("shorter_game", moves=fewest, start=game.start, game=moves)
                fewest += 1
        return fewest

    def _confirm_goal(self, game: Game) -> None:
        if self.goal == "loop":
            if self.data.get("loop_start") not in (None, loop_start(game)):
                raise invalid("no_loop")
            self.confirmed.add("loop_start")
        elif self.goal == "dead" and self.data.get("certificate"):
            self._confirm_dead(game.end)
        elif self.goal == "dead":
            require_dead(game, None, self.budget)


def _verdict_of(data: Mapping[str, Any]) -> str:
    verdict = part(data, "verdict", str)
    if verdict not in ("possible", "impossible", "unknown"):
        raise invalid("bad_part", part="verdict")
    return verdict


def _asserts(value: object) -> bool:
    return value is not None and value is not False and value not in ([], {}, "")
