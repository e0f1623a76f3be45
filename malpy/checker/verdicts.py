"""Rechecks one answer against its own question and rules, and notes which of its parts that confirms."""

import re
from dataclasses import dataclass, field, replace

from malpy.checker.certificate import Certificate, rules_in
from malpy.checker.closure import check_certificate
from malpy.checker.games import check_death, loop_start, require_answer, require_dead, saved_game
from malpy.checker.lengths import confirmed_bound
from malpy.checker.objections import (
    InvalidError,
    Json,
    UnconfirmedError,
    invalid,
    optional,
    part,
    unconfirmed,
)
from malpy.checker.question import Question, start_fault, whether_anybody_wins
from malpy.conditions.reading import read_condition
from malpy.deduction.counting import piece_faults, start_endings
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.position import Pattern, Position
from malpy.model.rules import Rules
from malpy.notation.given import as_pattern, as_position
from malpy.support import formats
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Language, Message, excerpt, message

# What a no rests on: its certificate, or with none that no game is as short as the question's `within`.
Evidence = tuple[Question, Certificate | None]

# These keys put the question or label the answer, so they assert nothing.
_QUESTION = {"format", "line", "columns", "rules", "position", "where", "from", "within", "goal", "players"}
_GOALS = ("win", "stalemate", "dead", "loop")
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


class Audit:
    """`asserted` has the keys of `data` that assert something, and `confirmed` gathers those found true."""

    def __init__(self, data: Json, shown: Pattern, rules: Rules, verdict: str, asserted: list[str]) -> None:
        self.data, self.shown, self.rules, self.verdict, self.asserted = data, shown, rules, verdict, asserted
        self.claim: str | None = None
        self.confirmed = set[str]()
        self.evidence: Evidence | None = None

    def confirm(self, budget: Budget) -> Message:
        """Why the verdict holds. Raises `InvalidError` or `UnconfirmedError` if that is not shown."""
        raise NotImplementedError

    def checked(self, line: int, budget: Budget) -> CheckedAnswer:
        valid: bool | None
        try:
            valid, why = True, self.confirm(budget)
        except (InvalidError, UnconfirmedError) as error:
            valid, why = False if isinstance(error, InvalidError) else None, error.message
        except OutOfBudgetError:
            valid, why = None, message("check.out_of_time")
        confirmed = tuple(key for key in self.asserted if valid and key in self.confirmed)
        others = tuple(excerpt(key, 30) for key in self.asserted if key not in confirmed)[:_PARTS_NAMED]
        return CheckedAnswer(
            line, self.shown, self.rules, self.verdict, valid, why, confirmed, others, self.claim
        )

    def confirm_certificate(self, question: Question, budget: Budget) -> Message:
        certificate = Certificate.from_json(part(self.data, "certificate", dict))
        self.evidence = question, certificate  # even if it fails: another solver may show what an edit broke
        check_certificate(question, certificate, budget)
        self.confirmed.add("certificate")
        key = "check.good_certificate" + "_where" * bool(question.condition) + "_from" * bool(question.start)
        return message(key, where=excerpt(question.where or "", 200), start=question.start)


def as_answer(data: Json) -> Json:
    """A certificate by itself stands for the no that it proves."""
    if "closures" not in data or "verdict" in data:
        return data
    question = {key: value for key, value in data.items() if key in _QUESTION}
    if counted := re.search(r"players=([2-6])", str(data.get("position"))):
        question["players"] = int(counted[1])  # which a goal needs
    return question | {"verdict": "impossible", "certificate": data}


def _question_in(data: Json, rules: Rules) -> Question:
    goal, within = optional(data, "goal", str), optional(data, "within", int)
    where, start = optional(data, "where", str), optional(data, "from", str)
    if goal is not None:
        if goal not in _GOALS or "verdict" not in data or where is not None or start is not None:
            raise invalid("bad_part", part="goal")
        rules.require_players(players := part(data, "players", int))
        return replace(Question.of_goal(goal, rules, players), within=within)
    is_anywhere = data.get("position") is None and (where is not None or start is not None)
    may_be_a_match = start is None and within is None and not data.get("shortest")
    return Question(
        rules,
        None if is_anywhere else as_pattern(part(data, "position", str), rules),
        None if where is None else read_condition(where, rules, allow_next=True, allow_match=may_be_a_match),
        None if start is None else as_pattern(start, rules),
        within,
    )


class AnswerAudit(Audit):
    """An answer of `possible` or `find`, or a ruling of `moves` or `replay` that a position is dead."""

    def __init__(self, data: Json) -> None:
        is_ruling = "verdict" not in data and data.get("dead") is True
        if not (is_ruling or data.get("verdict") in ("possible", "impossible", "unknown")):
            raise invalid("bad_part", part="verdict")
        verdict, rules = "dead" if is_ruling else data["verdict"], rules_in(data)
        if "format" in data:
            formats.ANSWER.read(part(data, "format", int))
        self.question, self.goal = _question_in(data, rules), data.get("goal")
        silent = _QUESTION | {"verdict", "summary"} if verdict == "unknown" else _QUESTION
        asserted = [key for key, value in data.items() if key not in silent and _asserts(value)]
        super().__init__(data, self.question.sought, rules, verdict, asserted)
        self.confirmed.add("dead" if is_ruling else "verdict")

    def confirm(self, budget: Budget) -> Message:
        question, starts = self.question, self.question.starts
        if self.verdict == "unknown":
            raise unconfirmed("unknown")
        if self.verdict == "dead":
            return self._confirm_dead(as_position(question.sought, self.rules), budget)
        opposite = "game" if self.verdict == "impossible" else None if self.goal == "dead" else "certificate"
        if opposite and self.data.get(opposite) is not None:
            raise invalid("both")
        if starts and (starts.open_fields or not question.cases()):
            seats = as_position(starts, self.rules).seats
            raise invalid("odd_start", cause=start_fault(starts, seats, self.rules))
        return self._confirm_yes(budget) if self.verdict == "possible" else self._confirm_no(budget)

    def _confirm_no(self, budget: Budget) -> Message:
        question, within = self.question, self.question.within
        if self.data.get("certificate") is None and within is not None and not question.goal:
            self.evidence = question, None
            if (fewest := confirmed_bound(question, within + 1, budget)) <= within:
                raise unconfirmed("length_left", why=message("check.only_within", moves=within), moves=fewest)
            if type(bound := self.data.get("lower_bound")) is int and bound <= fewest:
                self.confirmed.add("lower_bound")
            return message("check.good_within", moves=within)
        if self.data.get("certificate") is None and self.goal:
            raise unconfirmed("no_certificate")
        why = self.confirm_certificate(question, budget)
        return message("check.good_no_game") if self.goal else why

    def _confirm_dead(self, position: Position, budget: Budget) -> Message:
        has_odd_tokens = any(piece_faults(position.pattern(), position.seats, self.rules))
        if has_odd_tokens or not self.data.get("certificate"):
            raise unconfirmed("no_certificate")
        if False not in start_endings(position, self.rules) or not moving.legal_moves(position, self.rules):
            raise invalid("not_playing")
        certificate = Certificate.from_json(part(self.data, "certificate", dict))
        self.evidence = whether_anybody_wins(position, self.rules), certificate
        check_death(position, self.rules, certificate, budget)
        self.confirmed.add("certificate")
        return message("check.good_dead")

    def _confirm_yes(self, budget: Budget) -> Message:
        question, saved = self.question, part(self.data, "game", dict)
        game = saved_game(
            saved, self.rules, resumed=bool(question.start), of_a_match=question.is_about_matches
        )
        require_answer(question, game)
        last_board = "position" if self.goal else "completed"
        if self.data.get(last_board, str(game.end)) != str(game.end):
            raise invalid("completed_differs", part=last_board)
        self.confirmed |= {"game", "completed"}
        if self.goal:
            self.shown = game.end.pattern()
            self._confirm_goal(game, budget)
        key = "check.good_find" if self.goal else "check.good_game" + "_where" * bool(question.condition)
        why = message(key, moves=len(game.moves), where=excerpt(question.where or "", 200))
        return self._confirm_length(len(game.moves), why, budget)

    def _confirm_goal(self, game: Game, budget: Budget) -> None:
        if self.goal == "loop":
            if self.data.get("loop_start") not in (None, loop_start(game)):
                raise invalid("no_loop")
            self.confirmed.add("loop_start")
        elif self.goal == "dead" and self.data.get("certificate"):
            self._confirm_dead(game.end, budget)
        elif self.goal == "dead":
            require_dead(game, None, budget)

    def _confirm_length(self, length: int, why: Message, budget: Budget) -> Message:
        question, bound = self.question, optional(self.data, "lower_bound", int) or 0
        if bound > length:
            raise invalid("bound_too_high", bound=bound, moves=length)
        fewest, claimed = 0, length if self.data.get("shortest") else bound
        if question.goal or question.is_about_matches:
            claimed = 0  # no formula says that a round is dead, or that it loops
        elif claimed > 0:
            self.evidence = replace(question, within=claimed - 1), None
            fewest = confirmed_bound(question, claimed, budget)
        self.confirmed |= {key for key, n in (("shortest", length), ("lower_bound", bound)) if n <= fewest}
        return why if fewest >= claimed else message("check.length_left", why=why, moves=fewest)


def _asserts(value: object) -> bool:
    return value is not None and value is not False and value not in ([], {}, "")
