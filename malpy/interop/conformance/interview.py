"""Puts questions to an engine, and keeps what it said beside what the model says."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, Generic, NamedTuple, TypeVar

from malpy.interop.conformance import pipes
from malpy.interop.conformance.replies import ProtocolError
from malpy.interop.protocol import Json, Question
from malpy.model.rules import Rules
from malpy.support.budget import Budget, OutOfBudgetError
from malpy.support.messages import Language, Message, excerpt, message
from malpy.support.workers import Worker, WorkerLostError

_Question = TypeVar("_Question", bound=Question, covariant=True)
_Asked = TypeVar("_Asked", bound=Question)

_BATCH = 50  # questions for one job of the worker, which costs more than an answer does
_SECONDS_TO_REPORT = 10  # for the worker, once the engine's time is up
_STDERR_LINES, _FRAMES_KEPT = 12, 3


class Exchange(NamedTuple, Generic[_Question]):
    question: _Question
    expected: Json
    got: Json

    @property
    def agrees(self) -> bool:
        return self.got == self.expected


@dataclass(frozen=True)
class Failure:
    """Why the test could not go on: what happened, on which request, and the end of its standard error."""

    said: Message
    asked: Json
    stderr: tuple[str, ...]
    timed_out: bool

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {"text": self.said.text(lang), "asked": self.asked, "stderr": list(self.stderr)}


class Interview:
    """The worker runs the engine. No question is put twice, and none after a failure."""

    def __init__(
        self, worker: Worker, command: tuple[str, ...], rules: Rules, timeout: float, budget: Budget
    ) -> None:
        self._worker, self._command, self._timeout, self._budget = worker, command, timeout, budget
        self.rules = rules
        self.failure: Failure | None = None
        self._exchanges: dict[str, Exchange[Any]] = {}
        replies = self._replies([{"ask": "rules", "rules": rules.to_json()}])
        self.knows_matches = any(reply["matches"] for reply in replies)

    @property
    def exchanges(self) -> list[Exchange[Any]]:
        return list(self._exchanges.values())

    def answers(self, questions: Iterable[_Asked]) -> Iterator[Exchange[_Asked]]:
        """Until the questions end or the engine fails."""
        waiting = ((str(request := question.to_json()), request, question) for question in questions)
        while not self.failure and (batch := list(islice(waiting, _BATCH))):
            new = {key: (request, question) for key, request, question in batch if key not in self._exchanges}
            replies = self._replies([request for request, _ in new.values()]) if new else []
            for (key, (_, question)), got in zip(new.items(), replies, strict=False):
                self._exchanges[key] = Exchange(question, question.answer(self.rules), got)
            if self.failure and self.failure.said.key in ("engine.unasked", "engine.malformed"):
                self._forget_late_mistakes()
            self._budget.report(len(self._exchanges))
            # Another game may have led to the same position, so the question is the caller's own.
            yield from (self._exchanges[k]._replace(question=q) for k, _, q in batch if k in self._exchanges)

    def _forget_late_mistakes(self) -> None:
        """One line too many shifts the answers after it, and may be noticed only a little later."""
        for key, exchange in list(self._exchanges.items())[-_BATCH:]:
            if not exchange.agrees:
                del self._exchanges[key]

    def end(self) -> None:
        """Closes the engine's standard input, and gives it a moment to finish."""
        if not self.failure:
            self._worker.submit(pipes.let_go, self._command).wait(2 * pipes.LAST_WORDS_SECONDS)

    def _replies(self, requests: Sequence[Json]) -> list[Json]:
        """Fewer than the requests, if the engine fails."""
        job = self._worker.submit(pipes.ask_in_turn, self._command, requests, self._timeout, self._budget)
        try:
            if not job.wait(min(self._timeout * len(requests), self._budget.left) + _SECONDS_TO_REPORT):
                raise ProtocolError(message("engine.never_reads"))  # only a write can hold the worker up
            job.result()
        except (ProtocolError, OutOfBudgetError, WorkerLostError) as error:
            self._worker.stop()
            asked = requests[min(len(list(job.yielded())), len(requests) - 1)]
            timed_out = not isinstance(error, ProtocolError)
            self.failure = Failure(error.message, asked, _last_words(self._worker.output), timed_out)
        return list(job.yielded())


def _last_words(stderr: str) -> tuple[str, ...]:
    lines = filter(str.strip, stderr.replace("\t", "    ").splitlines())
    # Node, Java and .NET print the error first, so a deep stack would push it out.
    runs = groupby(lines, key=lambda line: line.lstrip().startswith("at "))
    kept = [line for are_frames, run in runs for line in islice(run, _FRAMES_KEPT if are_frames else None)]
    return tuple(excerpt(line, 200) for line in kept[-_STDERR_LINES:])
