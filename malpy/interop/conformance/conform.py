"""Tests an engine in any language against the model, over the engine protocol."""

import os
import shlex
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from malpy.interop.conformance import questions
from malpy.interop.conformance.interview import Failure, Interview
from malpy.interop.conformance.match_blame import match_mismatch
from malpy.interop.conformance.mismatch import Mismatch
from malpy.interop.conformance.other_settings import settings_played
from malpy.interop.conformance.shrink import position_mismatch
from malpy.interop.protocol import MatchQuestion
from malpy.interop.vectors.vectors import LARGEST_SEED
from malpy.model.rules import Rules
from malpy.model.settings import spelled
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.support.arguments import as_count, as_seconds, wrong_type
from malpy.support.budget import Budget, Progress
from malpy.support.errors import InputError
from malpy.support.messages import Language, Message, message
from malpy.support.workers import Worker

GAMES = 25
MOST_GAMES = 2_000  # every answer is kept as evidence, so this bounds the memory
TIMEOUT = 10.0
BUDGET = 120.0
_QUESTIONS_AFTER_A_MISTAKE = 1_000


class EngineStatus(StrEnum):
    CONFORMS = "conforms"
    MISMATCH = "mismatch"
    BROKEN = "broken"  # it did not keep to the protocol
    UNKNOWN = "unknown"  # time ran out


@dataclass(frozen=True)
class Conformance:
    """`plays` is another rule set under which all of the engine's answers are right.

    `matches` is whether the engine said that it can be asked about matches.
    """

    status: EngineStatus
    rules: Rules
    seed: int
    questions: int
    wrong: int = 0
    mismatch: Mismatch | None = None
    plays: Rules | None = None
    failure: Failure | None = None
    matches: bool = False
    seconds: float = field(default=0.0, compare=False)

    @property
    def other_settings(self) -> tuple[str, ...]:
        """Where `plays` differs from the rules asked for, as typed after `--set`."""
        differences = self.plays.differences(self.rules) if self.plays else {}
        return tuple(f"{name}={spelled(value)}" for name, value in differences.items())

    def summary(self) -> Message:
        return message(f"conform.{self.status}", questions=self.questions, wrong=self.wrong)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        data: dict[str, object] = {
            "status": self.status,
            "rules": self.rules.to_json(),
            "seed": self.seed,
            "questions": self.questions,
            "wrong": self.wrong,
            "matches": self.matches,
            "mismatch": self.mismatch and self.mismatch.to_json(lang),
            "plays": list(self.other_settings),
            "failure": self.failure and self.failure.to_json(lang),
        }
        if self.failure and self.status is EngineStatus.BROKEN:
            data["error"] = self.failure.said.text(lang)
        return data

    def _repr_svg_(self) -> str | None:
        return self.mismatch.svg() if self.mismatch else None


def conform(
    command: str | Sequence[str | os.PathLike[str]],
    rules: RulesLike = "standard",
    *,
    games: int = GAMES,
    seed: int = 0,
    timeout: float = TIMEOUT,
    budget: float = BUDGET,
    progress: Progress | None = None,
) -> Conformance:
    """Ask the engine about vectors, random games and matches.

    `timeout` is for one answer, `budget` for all. A `str` is split into words as a shell would, but no shell
    runs it.
    """
    words, rules = _words(command), load_rules(rules)
    games, seed = as_count("games", games, 0, MOST_GAMES), as_count("seed", seed, 0, LARGEST_SEED)
    timeout, whole = as_seconds(timeout), Budget(as_seconds(budget), progress)
    with Worker(capture=True) as worker:
        interview = Interview(worker, tuple(words), rules, timeout, whole)
        _examine(interview, seed, games)
        asked, failure = len(interview.exchanges), interview.failure
        wrong = [exchange for exchange in interview.exchanges if not exchange.agrees]
        status, mismatch, plays = EngineStatus.CONFORMS, None, None
        if wrong:
            explain = match_mismatch if isinstance(wrong[0].question, MatchQuestion) else position_mismatch
            status, mismatch = EngineStatus.MISMATCH, explain(wrong, interview)
            plays = settings_played(interview, seed)
        elif failure:
            status = EngineStatus.UNKNOWN if failure.timed_out else EngineStatus.BROKEN
        interview.end()
    return Conformance(
        status, rules, seed, asked, len(wrong), mismatch, plays, failure, interview.knows_matches, whole.spent
    )


def _words(command: str | Sequence[str | os.PathLike[str]]) -> list[str]:
    try:
        words = _split(command) if isinstance(command, str) else [os.fspath(word) for word in command]
    except TypeError:
        raise wrong_type("command", "str, list[str]", command) from None
    except ValueError:
        words = []
    if not words or not words[0] or any("\0" in word for word in words):
        raise InputError(message("conform.no_command"))
    return words


def _split(command: str) -> list[str]:
    """Where a backslash separates folders, it escapes nothing."""
    return shlex.split(command.replace("\\", "\\\\") if os.sep == "\\" else command)


def _examine(interview: Interview, seed: int, games: int) -> None:
    """A mistake in a single move would spoil every match too, so matches come last."""
    rules = interview.rules
    on_vectors = list(interview.answers(questions.about_positions(rules, seed)))
    if not all(exchange.agrees for exchange in on_vectors):
        return
    on_games = interview.answers(questions.about_random_rounds(rules, seed, games))
    if not all(exchange.agrees for exchange in on_games):
        # It goes on for a while: the pattern of mistakes tells which rule is misread.
        deque(islice(on_games, _QUESTIONS_AFTER_A_MISTAKE), maxlen=0)
    elif interview.knows_matches:
        deque(interview.answers(questions.about_matches_and_placements(rules, seed, games)), maxlen=0)
