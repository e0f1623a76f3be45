"""Puts questions to an engine, and keeps what it said beside what the model says."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from malpy.interop.conformance.engine import Engine
from malpy.interop.vectors.match_questions import MatchQuestion, MatchResult
from malpy.interop.vectors.protocol import Answer, EngineQuestion, ProtocolError, quoted
from malpy.model.rules import Rules
from malpy.support.budget import OutOfBudgetError
from malpy.support.messages import Language, Message, message

_Question = TypeVar("_Question", EngineQuestion, MatchQuestion)
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Exchange(Generic[_Question, _Answer]):
    question: _Question
    expected: _Answer
    got: _Answer

    @property
    def agrees(self) -> bool:
        return self.got == self.expected


RoundExchange = Exchange[EngineQuestion, Answer]
MatchExchange = Exchange[MatchQuestion, MatchResult | None]


@dataclass(frozen=True)
class Failure:
    """Why the test could not go on: what happened, on which request, and the end of its standard error."""

    said: Message
    asked: Mapping[str, object]
    stderr: tuple[str, ...]
    timed_out: bool

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {"text": self.said.text(lang), "asked": dict(self.asked), "stderr": list(self.stderr)}


class Interview:
    """No question is put twice, and none after a failure."""

    def __init__(self, engine: Engine, rules: Rules, on_answer: Callable[[int], None]) -> None:
        self.rules = rules
        self.failure: Failure | None = None
        self.knows_matches = False
        self._engine = engine
        self._on_answer = on_answer
        self._exchanges: dict[str, Exchange[Any, Any]] = {}

    @property
    def exchanges(self) -> list[Exchange[Any, Any]]:
        return list(self._exchanges.values())

    def begin(self) -> None:
        request = {"ask": "rules", "rules": self.rules.to_json()}
        with self._noting_failure(request):
            reply = self._engine.ask(request)
            if reply.get("ok") is not True:
                raise ProtocolError(message("engine.refuses_rules", reply=quoted(reply)))
            self.knows_matches = reply.get("matches") is True

    def ask(self, question: _Question) -> Exchange[_Question, Any] | None:
        """None if the engine has failed, now or earlier, and had not answered this before."""
        request = question.to_json()
        key = str(request)
        if known := self._exchanges.get(key):
            return replace(known, question=question)  # another game may have led to the same position
        if self.failure:
            return None
        with self._noting_failure(request):
            got = question.read(self._engine.ask(request))
            self._exchanges[key] = Exchange(question, question.answer(self.rules), got)
            self._on_answer(len(self._exchanges))
        return self._exchanges.get(key)

    def answers(self, questions: Iterable[_Question]) -> Iterator[Exchange[_Question, Any]]:
        """Until the questions end or the engine fails."""
        for question in questions:
            if (exchange := self.ask(question)) is None:
                return
            yield exchange

    @contextmanager
    def _noting_failure(self, request: Mapping[str, object]) -> Iterator[None]:
        try:
            yield
        except (ProtocolError, OutOfBudgetError) as error:
            timed_out = isinstance(error, OutOfBudgetError)
            self.failure = Failure(error.message, request, self._engine.last_words(), timed_out)
